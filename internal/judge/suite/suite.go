// Package suite lays a student's files into a teacher's project, and runs the project's tests in the sandbox. It knows
// no verdict and no queue.
//
// # Theory of operation
//
// The student's code runs in the tests' own process, so nothing that this process prints or writes can be believed for
// that alone. Each job therefore has a secret. A driver of Podium's, which the framework calls before and after every
// test, puts the secret on its lines, and only those count. Where no driver can be hooked in, each test gets a process
// of its own, which says the secret once the framework has returned. A teacher's own script gets a report of a secret
// name. Code that searches its own process can find any of these.
//
// A process that dies costs only the test that it was in. It is started again, and passes over the tests that are done.
package suite

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

//go:embed drivers
var drivers embed.FS

const (
	// kitDir is where the sandbox shows the drivers and the built test programs, read-only.
	kitDir = "/podium"
	// builtDir is the folder of the project in which a build leaves its test programs.
	builtDir = ".podium"

	buildTime   = 3 * time.Minute
	buildMemory = 2 << 30
	buildDisk   = 1 << 30
	// budgetFactor is how many time limits the tests that never end may take together.
	budgetFactor = 10
)

// Bench is what a judge lends to one job.
type Bench struct {
	Box *sandbox.Box
	// Dir is an empty folder, which the judge removes afterwards.
	Dir   string
	Tools *Toolbox
	// Cached returns a folder that build fills, once for all jobs with the same language and key.
	Cached func(ctx context.Context, languageID string, key any, build func(dir string) error) (string, error)
	// Hasten adds to a compiler's command what the judge keeps to speed that language up.
	Hasten func(ctx context.Context, languageID string, command *sandbox.Command) error
}

// Work is one hand-in for a suite.
type Work struct {
	spec.SuiteSettings
	// Project holds the teacher's files, and HandIn the student's under their paths in it.
	Project, HandIn []job.File
	Limits          sandbox.Limits
}

// Line is one test.
type Line struct {
	report.Line
	// Died, unless nil, is how the process ended in the middle of it.
	Died *sandbox.Outcome
}

// Result is all that the tests have said.
type Result struct {
	Lines []Line
	// Total, unless nil, is a score that the report gives for the whole.
	Total *spec.Score
	// Message and Died explain why a test has no line. Log is for the teacher alone.
	Message, Log string
	Died         *sandbox.Outcome
	// Warnings is what the compiler said.
	Warnings string
	Memory   int64
	// Longest is the most of the time limit that one test has needed.
	Longest time.Duration
}

// BuildError says that the files do not compile.
type BuildError struct{ Message string }

func (e *BuildError) Error() string { return e.Message }

var frameworks = map[spec.Framework]func(*run, context.Context) error{
	spec.Pytest: (*run).python, spec.Unittest: (*run).python, spec.SQL: (*run).sql,
	spec.JUnit4: (*run).junit, spec.JUnit5: (*run).junit,
	spec.GoTest: (*run).goTest, spec.RustTest: (*run).rust, spec.NodeTest: (*run).node, spec.Makefile: (*run).makefile,
	spec.OwnCommand: (*run).ownCommand, spec.Gradescope: (*run).gradescope,
}

// run is one call of Run.
type run struct {
	Bench
	Work
	result Result
	secret string
	// seed is the folder of which each process gets a copy, and kit the one that it sees as kitDir.
	seed, kit string
	// environment is the folder of dependencies, or empty.
	environment string
	// wasted is the time of the runs that passed a limit.
	wasted time.Duration
}

// Run builds and runs a suite. An error other than a *BuildError is a fault of the judge.
func Run(ctx context.Context, bench Bench, work Work) (Result, error) {
	r := &run{Bench: bench, Work: work, secret: rand.Text(), environment: bench.Tools.environmentOf(work.Environment)}
	r.seed, r.kit = filepath.Join(bench.Dir, "seed"), filepath.Join(bench.Dir, "kit")
	if err := errors.Join(workdir.MakeFolder(r.seed), workdir.MakeFolder(r.kit)); err != nil {
		return Result{}, err
	}
	err := frameworks[work.Framework](r, ctx)
	return r.result, err
}

// teachers returns the files of the project that fit, and that the student's have not replaced.
func (r *run) teachers(fits func(job.File) bool) []job.File {
	return slices.DeleteFunc(slices.Clone(r.Project), func(file job.File) bool {
		return !fits(file) || slices.ContainsFunc(r.HandIn, func(own job.File) bool { return own.Name == file.Name })
	})
}

// merged returns the project with the student's files in it.
func (r *run) merged() []job.File {
	return append(r.teachers(func(job.File) bool { return true }), r.HandIn...)
}

func endingIn(extensions ...string) func(job.File) bool {
	return func(file job.File) bool { return slices.Contains(extensions, path.Ext(file.Name)) }
}

// arguments returns the paths of the files that fit, in a form that no tool takes for an option.
func arguments(files []job.File, fits func(job.File) bool) (paths []string) {
	for _, file := range files {
		if fits(file) {
			paths = append(paths, "./"+file.Name)
		}
	}
	return paths
}

func driver(name string) job.File {
	content, _ := drivers.ReadFile("drivers/" + name) // The names are constants.
	return job.File{Name: name, Content: content}
}

// withSecret returns a driver that is compiled with the secret in it.
func (r *run) withSecret(name string) []byte {
	return []byte(strings.ReplaceAll(string(driver(name).Content), "@SECRET@", r.secret))
}

// command runs in a fresh copy of the seed, with both its streams as one.
func (r *run) command(limits sandbox.Limits, args ...string) sandbox.Command {
	command := sandbox.Command{
		Args: append([]string{"/bin/sh", "-c", `exec "$@" 2>&1`, "tests"}, args...), Env: r.Tools.variables(r.environment),
		Limits: limits, Seed: r.seed, Mounts: []sandbox.Mount{{Host: r.kit, Inside: kitDir}},
	}
	if r.environment != "" {
		command.Mounts = append(command.Mounts, sandbox.Mount{Host: r.environment, Inside: r.environment})
	}
	command.Limits.Disk += buildDisk
	return command
}

func (r *run) buildCommand(args ...string) sandbox.Command {
	return r.command(sandbox.Limits{CPU: buildTime, Wall: buildTime, Memory: buildMemory}, args...)
}

// runInto runs a command, and keeps what it leaves in a folder.
func (r *run) runInto(ctx context.Context, command sandbox.Command, dir string) (sandbox.Outcome, error) {
	var copyErr error
	command.Inspect = func(products fs.FS) error {
		copyErr = workdir.CopyProducts(products, dir, nil, buildDisk)
		return nil
	}
	outcome, err := r.Box.Run(ctx, command)
	if errors.Is(copyErr, workdir.ErrTooMuch) {
		outcome.Exceeded, copyErr = sandbox.DiskLimit, nil
	}
	return outcome, errors.Join(err, copyErr)
}

// build compiles files. What it leaves becomes the seed, but for its test programs, which go into the kit and whose
// paths it returns. It fails only if none was built, so that one broken program costs no other its tests.
func (r *run) build(ctx context.Context, files []job.File, command sandbox.Command) (programs []string, _ error) {
	if err := workdir.WriteFiles(r.seed, files); err != nil {
		return nil, err
	}
	r.seed = filepath.Join(r.Dir, "built")
	outcome, err := r.runInto(ctx, command, r.seed)
	if err != nil {
		return nil, err
	}
	message := strings.ReplaceAll(string(outcome.Stderr), r.secret, "")
	if outcome.Exceeded != "" {
		return nil, &BuildError{locale.Say("Building the tests passed a limit on time, memory or disk.").String() + "\n" + message}
	}
	entries, _ := os.ReadDir(filepath.Join(r.seed, builtDir)) // A build that failed leaves no such folder.
	if len(entries) == 0 {
		return nil, &BuildError{strings.TrimSpace(message + "\n" + locale.Say("The build made no program with tests in it.").String())}
	}
	for _, entry := range entries {
		programs = append(programs, path.Join(kitDir, builtDir, entry.Name()))
	}
	r.result.Warnings = message
	return programs, os.Rename(filepath.Join(r.seed, builtDir), filepath.Join(r.kit, builtDir))
}

// layScripts makes the seed for a language that reads its tests only as it comes to them. By then the student's code
// has run, so the teacher's scripts are shown read-only.
func (r *run) layScripts(isScript func(job.File) bool) (mounts []sandbox.Mount, _ error) {
	// A request to the sandbox has room for no more.
	const most = 200
	scripts, originals := r.teachers(isScript), filepath.Join(r.Dir, "originals")
	scripts = scripts[:min(len(scripts), most)]
	if err := errors.Join(workdir.WriteFiles(r.seed, r.merged()), workdir.WriteFiles(originals, scripts)); err != nil {
		return nil, err
	}
	for _, script := range scripts {
		if err := os.Remove(filepath.Join(r.seed, script.Name)); err != nil {
			return nil, err
		}
		mounts = append(mounts, sandbox.Mount{Host: filepath.Join(originals, script.Name), Inside: path.Join(sandbox.WorkDir, script.Name)})
	}
	return mounts, nil
}

// count notes what a process has used, and reports whether there is time for another.
func (r *run) count(outcome sandbox.Outcome) bool {
	r.result.Memory = max(r.result.Memory, outcome.Memory)
	if outcome.Exceeded != "" {
		r.wasted += r.Limits.CPU
	}
	if r.wasted < budgetFactor*r.Limits.CPU {
		return true
	}
	r.result.Died = &outcome
	r.result.Message = locale.Say("It was not run, since too many tests before it had passed a limit.").String()
	return false
}

func (r *run) add(line Line) {
	if len(r.result.Lines) < spec.MaxTests {
		r.result.Lines = append(r.result.Lines, line)
	}
	if line.Died == nil {
		r.result.Longest = max(r.result.Longest, line.Time)
	}
}
