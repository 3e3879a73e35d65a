package judge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"podium/internal/model/job"
)

// Where the sandbox shows what the judge gives it.
const (
	programDir = "/program"
	cacheDir   = "/cache"
)

const probeTimeout = time.Minute

var defaultNeeds = []string{"bin", "lib", "lib64", "libexec", "include"}

// language is a declaration whose tools were found.
type language struct {
	*declaration
	// places gives "{gcc}" and "{gcc.home}" their values, as pairs for a strings.Replacer.
	places []string
	// visible is what the sandbox must show for the tools to work.
	visible []string
	bins    []string
	// paths are the tools themselves.
	paths   []string
	version string
}

// fingerprint changes when a tool is replaced, as an upgrade may do while the judge runs.
func (l *language) fingerprint() string {
	stamps := ""
	for _, path := range l.paths {
		if info, err := os.Stat(path); err == nil {
			stamps += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamps
}

// findLanguage looks for a language's tools. Its error says why the language is not offered.
func findLanguage(ctx context.Context, d *declaration, cache *diskCache) (*language, error) {
	l := &language{declaration: d}
	for _, tool := range d.Tools {
		path, err := tool.find(ctx)
		if err != nil {
			return nil, err
		}
		home := filepath.Dir(filepath.Dir(path))
		l.places = append(l.places, "{"+tool.Name+"}", path, "{"+tool.Name+".home}", home)
		l.bins = append(l.bins, filepath.Dir(path))
		l.visible = append(append(l.visible, path), tool.needs(home)...)
		l.paths = append(l.paths, path)
	}
	var err error
	if d.VersionJar != "" {
		l.version, err = jarVersion(l.expand([]string{d.VersionJar}, values{})[0])
		l.version = d.Name + " " + l.version
	}
	if err != nil || len(d.Version) == 0 {
		return l, err
	}
	command := l.expand(d.Version, values{})
	l.version, err = cache.text(ctx, cacheKey("version", l.fingerprint(), command), func() (string, error) {
		output, err := probe(ctx, command, (*exec.Cmd).CombinedOutput)
		for line := range strings.Lines(output) {
			// A JVM starts by echoing any options that the environment gives it.
			if !strings.HasPrefix(line, "Picked up ") {
				return strings.TrimSpace(line), err
			}
		}
		return "", err
	})
	return l, err
}

// located remembers what shims said, since one takes a tenth of a second to answer.
var located sync.Map

// find returns the real program behind a tool's name. A version manager's shim would not work in
// the sandbox, which hides the home folder that it reads.
func (t tool) find(ctx context.Context) (string, error) {
	path, err := exec.LookPath(t.Name)
	for _, dir := range slices.Backward(t.Search) {
		if preferred, missing := exec.LookPath(filepath.Join(dir, t.Name)); missing == nil {
			path, err = preferred, nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s is not on the PATH", t.Name)
	}
	resolved, err := filepath.EvalSymlinks(path)
	// A system's own program is no shim, unless it stands in for others under their names.
	plain := filepath.Dir(resolved) == "/usr/bin" && strings.HasPrefix(filepath.Base(resolved), t.Name)
	if err != nil || len(t.Locate) == 0 || plain {
		return resolved, err
	}
	command := append([]string{path}, t.Locate...)
	ask, _ := located.LoadOrStore(cacheKey(command), sync.OnceValues(func() (string, error) {
		return probe(context.WithoutCancel(ctx), command, (*exec.Cmd).Output)
	}))
	answer, err := ask.(func() (string, error))()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filepath.Join(answer, t.Located))
}

// needs names parts of the tool's home, never all of it: the home may well be a user's.
func (t tool) needs(home string) []string {
	patterns := t.Needs
	if len(patterns) == 0 {
		patterns = defaultNeeds
	}
	var paths []string
	for _, pattern := range patterns {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(home, pattern)
		}
		matches, _ := filepath.Glob(pattern) // A malformed pattern matches nothing.
		paths = append(paths, matches...)
	}
	return paths
}

// probe runs one of the operator's tools, outside the sandbox and on no submission.
func probe(ctx context.Context, args []string, output func(*exec.Cmd) ([]byte, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Dir = "/"
	text, err := output(command)
	if err != nil {
		return "", fmt.Errorf("%s does not run (%w)", args[0], err)
	}
	return strings.TrimSpace(string(text)), nil
}

// values fill a command's placeholders.
type values struct {
	sources     []string
	main, class string
	memoryKB    int64
}

func (l *language) expand(template []string, v values) []string {
	memoryMB := max(1, v.memoryKB>>10)
	// The JVM refuses a stack above 1 GB.
	stackMB := min(memoryMB, 1024)
	// The JVM's old generation alone holds the limit, so that the shape of the data does not matter.
	youngMB := min(max(memoryMB/8, 8), 64)
	replacer := strings.NewReplacer(slices.Concat(l.places, []string{
		"{dir}", programDir, "{cache}", cacheDir, "{main}", v.main, "{class}", v.class,
		"{memory}", strconv.FormatInt(memoryMB, 10), "{stack}", strconv.FormatInt(stackMB, 10),
		"{young}", strconv.FormatInt(youngMB, 10), "{heap}", strconv.FormatInt(memoryMB+youngMB, 10),
		// A runtime that guards the process's own stack must stop short of its end.
		"{stack_kb}", strconv.FormatInt(stackMB<<10*7/8, 10),
	})...)
	var args []string
	for _, word := range template {
		if word == "{sources}" {
			args = append(args, v.sources...)
		} else {
			args = append(args, replacer.Replace(word))
		}
	}
	return args
}

func (l *language) environment(memoryKB int64) []string {
	return append([]string{
		"PATH=" + strings.Join(slices.Concat(l.bins, []string{"/usr/local/bin", "/usr/bin", "/bin"}), ":"),
		"HOME=/tmp", "LANG=C.UTF-8",
	}, l.expand(l.Env, values{memoryKB: memoryKB})...)
}

// uses reports whether the language's run command has the placeholder.
func (l *language) uses(placeholder string) bool {
	return slices.ContainsFunc(l.Run, func(word string) bool { return strings.Contains(word, placeholder) })
}

// describe leaves out the host's paths.
func (l *language) describe() job.Language {
	pairs := []string{"{dir}/", "./", "{dir}", ".", "{sources}", l.File, "{main}", l.File, "{class}", "Main"}
	for _, tool := range l.Tools {
		pairs = append(pairs, "{"+tool.Name+"}", tool.Name, "{"+tool.Name+".home}/bin/", "", "{"+tool.Name+".home}/", "")
	}
	readable := strings.NewReplacer(pairs...).Replace
	return job.Language{
		ID: l.ID, Name: l.Name, Extensions: l.Extensions, Version: l.version, TimeFactor: l.TimeFactor,
		Compile: readable(cmp.Or(l.Shown, strings.Join(l.Compile, " "))), Run: readable(strings.Join(l.Run, " ")),
	}
}
