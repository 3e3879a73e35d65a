package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/text/locale"
)

const (
	compileMemory        = 2 << 30
	compileDisk          = 256 << 20
	compilerMessageBytes = 32 << 10
	// Building a language's cache compiles much of its standard library.
	cacheBuildTime = 10 * time.Minute
	cacheBuildDisk = 1 << 30
)

// compileError says that source code is at fault, and not the judge.
type compileError struct{ message string }

func (e *compileError) Error() string { return e.message }

func refused(why locale.Phrase) error { return &compileError{why.String()} }

// build is one compilation.
type build struct {
	language *language
	command  []string
	// files starts with the one where the program starts.
	files []job.File
	time  time.Duration
	box   *sandbox.Box
	// into is the folder that gets the program.
	into    string
	defines []string
}

// compile returns the compiler's warnings, or a *compileError.
func (s *session) compile(ctx context.Context, b build) (string, error) {
	l := b.language
	if err := checkEncodings(l, b.files); err != nil {
		return "", err
	}
	if len(b.command) == 0 {
		return "", workdir.WriteFiles(b.into, b.files)
	}
	seed, err := workdir.MakeTemp(s.dir)
	if err == nil {
		err = workdir.WriteFiles(seed, b.files)
	}
	if err != nil {
		return "", err
	}
	names := values{main: asArgument(b.files[0].Name)}
	// A compiled program is not shown its sources, which may hold the setter's hidden code.
	sources := map[string]bool{}
	for _, file := range b.files {
		if l.owns(file.Name) {
			names.sources = append(names.sources, asArgument(file.Name))
			sources[file.Name] = !l.uses("{main}")
		}
	}
	command := sandbox.Command{
		Args: l.expand(b.command, names), Env: l.environment(compileMemory >> 10), Seed: seed,
		Limits: sandbox.Limits{CPU: b.time, Wall: b.time, Memory: compileMemory, Disk: compileDisk},
	}
	for i := 0; i < len(b.defines) && l.Define != ""; i++ {
		command.Args = append(command.Args, l.Define+b.defines[i])
	}
	if slices.Equal(b.command, l.Compile) {
		if err := s.attachCache(ctx, b, &command); err != nil {
			return "", err
		}
	}
	var copyErr error
	command.Inspect = func(products fs.FS) error {
		copyErr = workdir.CopyProducts(products, b.into, sources, compileDisk)
		return nil
	}
	outcome, err := b.box.Run(ctx, command)
	if err != nil {
		return "", err
	}
	message := excerpt(outcome.Stderr, compilerMessageBytes)
	switch {
	case outcome.Exceeded == sandbox.CPULimit || outcome.Exceeded == sandbox.WallLimit:
		return "", &compileError{locale.Say("Compiling took more than %g seconds.", b.time.Seconds()).String() + "\n" + message}
	case outcome.Exceeded != "" || !outcome.Succeeded() && message == "":
		return "", &compileError{locale.Say("The compiler failed: %s", howItEnded(outcome)).String() + "\n" + message}
	case !outcome.Succeeded():
		return "", &compileError{explainEncodings(l, b.files, message)}
	case errors.Is(copyErr, workdir.ErrTooMuch):
		return "", refused(locale.Say("The program is larger than %d MB.", compileDisk>>20))
	}
	return message, copyErr
}

// asArgument keeps a file's name from being read as an option or as a file of options.
func asArgument(name string) string {
	if strings.ContainsAny(name[:1], "-@+") {
		return "./" + name
	}
	return name
}

// attachCache shows the compiler its language's cache, read-only, building it first if need be.
func (s *session) attachCache(ctx context.Context, b build, command *sandbox.Command) error {
	l, rules := b.language, b.language.Cache
	if rules == nil || rules.When != nil && slices.ContainsFunc(b.files, func(file job.File) bool {
		return l.owns(file.Name) && !rules.When.Match(file.Content)
	}) {
		return nil
	}
	key := cacheKey("language", l.fingerprint(), l.version, l.Env, rules.Files, rules.Build)
	if _, failed := s.unbuildable.Load(key); failed {
		return nil
	}
	dir, err := s.cache.folder(ctx, key, func(dir string) error { return s.buildCache(ctx, l, dir) })
	if err != nil && (rules.Required || ctx.Err() != nil) {
		return fmt.Errorf("preparing %s: %w", l.Name, err)
	}
	if err != nil {
		slog.Warn("compiling goes on without the language's cache", "language", l.ID, "error", err)
		s.unbuildable.Store(key, true)
		return nil
	}
	command.Mounts = append(command.Mounts, sandbox.Mount{Host: dir, Inside: cacheDir})
	command.Args = append(command.Args, l.expand(rules.Flags, values{})...)
	return nil
}

func (s *session) buildCache(ctx context.Context, l *language, into string) error {
	seed, err := workdir.MakeTemp(s.dir)
	if err != nil {
		return err
	}
	for name, content := range l.Cache.Files {
		if err := workdir.WriteFiles(seed, []job.File{{Name: name, Content: []byte(content)}}); err != nil {
			return err
		}
	}
	outcome, err := s.slot.jury.Run(ctx, sandbox.Command{
		Args: l.expand(l.Cache.Build, values{}), Env: l.environment(compileMemory >> 10), Seed: seed,
		Limits:  sandbox.Limits{CPU: cacheBuildTime, Wall: cacheBuildTime, Memory: compileMemory + cacheBuildDisk, Disk: cacheBuildDisk},
		Inspect: func(products fs.FS) error { return workdir.CopyProducts(products, into, nil, cacheBuildDisk) },
	})
	if err == nil && !outcome.Succeeded() {
		return fmt.Errorf("%s %s", howItEnded(outcome), excerpt(outcome.Stderr, job.ExcerptBytes))
	}
	return err
}

// load returns the program that a build left in a folder. files are those that it was built from.
func load(l *language, dir string, files []job.File) (*program, error) {
	p := &program{language: l, dir: dir, main: files[0].Name}
	if name, native := strings.CutPrefix(l.Run[0], "{dir}/"); native {
		p.staticBytes = staticBytes(filepath.Join(dir, name))
	}
	if !l.uses("{class}") {
		return p, nil
	}
	var err error
	if p.class, err = findMainClass(os.DirFS(dir), files); err == nil && p.class == "" {
		return nil, refused(locale.Say("No class has a method \"public static void main(String[] args)\"."))
	}
	return p, err
}

// startFirst moves the file where a program of several files starts to the front. That is the one
// with the earliest of the stems, or else the first source.
func startFirst(l *language, files []job.File, stems ...string) {
	rank := func(file job.File) int {
		if !l.owns(file.Name) {
			return len(stems) + 1
		}
		if at := slices.Index(stems, strings.ToLower(stem(file.Name))); at >= 0 {
			return at
		}
		return len(stems)
	}
	slices.SortStableFunc(files, func(a, b job.File) int { return cmp.Compare(rank(a), rank(b)) })
}
