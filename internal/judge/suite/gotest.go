package suite

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
)

var (
	goTestName = regexp.MustCompile(`^Test($|[^\p{Ll}])`)
	// goNoise is what the driver's own subtests add to a name, and the lines that only say what runs.
	goNoise = regexp.MustCompile(`TestPodium/|/#00|^\s*(=== |--- PASS).*\n`)
)

const goCacheDir = "/cache"

// goPackage is the tests of a folder that are in one package: its own, or the one that tests it from outside.
type goPackage struct{ dir, name string }

func (r *run) goTest(ctx context.Context) error {
	cache, err := r.goCache(ctx)
	if err != nil {
		return err
	}
	files, tests := r.merged(), r.goTests()
	if !slices.ContainsFunc(files, func(file job.File) bool { return file.Name == "go.mod" }) {
		files = append(files, job.File{Name: "go.mod", Content: []byte("module homework\n\ngo 1.22\n")})
	}
	folders := map[string]bool{}
	for tested, names := range tests {
		list := ""
		for _, name := range names {
			list += fmt.Sprintf("{%q, %[1]s}, ", name)
		}
		source := strings.NewReplacer("@PACKAGE@", tested.name, "@TESTS@", list).Replace(string(r.withSecret("go_tests.txt")))
		files = append(files, job.File{Name: path.Join(tested.dir, "podium_"+tested.name+"_test.go"), Content: []byte(source)})
		folders[tested.dir] = true
	}
	dirs := slices.Sorted(maps.Keys(folders))
	// The go command writes to its cache, so it gets one of links to the shared files.
	script := "cp -rs " + goCacheDir + " /tmp/cache\n"
	for i, dir := range dirs {
		script += fmt.Sprintf(`"$0" test -c -vet=off -o %s/%d "$@" %s`+"\n", builtDir, i, quoted("./"+dir))
	}
	build := r.goCommand(script+"find . -name 'podium_*_test.go' -delete", "/tmp/cache")
	build.Mounts = append(build.Mounts, sandbox.Mount{Host: cache, Inside: goCacheDir})
	programs, err := r.build(ctx, files, build)
	for i := 0; i < len(programs) && err == nil; i++ {
		number, _ := strconv.Atoi(path.Base(programs[i])) // The script has named it.
		command := r.command(
			r.Limits,
			"/bin/sh",
			"-c",
			`cd "$0" && exec "$@"`,
			"./"+dirs[number],
			programs[i],
			"-test.v",
			"-test.run=^TestPodium$",
		)
		command.Env = append(command.Env, "GOMAXPROCS=2")
		err = r.stream(ctx, prefixAmong(len(dirs), dirs[number]), command, func(line string) string { return goNoise.ReplaceAllString(line, "") })
	}
	return err
}

func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// goTests leaves out a file with a build constraint, whose tests may not be compiled.
func (r *run) goTests() map[goPackage][]string {
	tests := map[goPackage][]string{}
	for _, file := range r.teachers(func(file job.File) bool { return r.Framework.NamesTestFile(file.Name) }) {
		// The compiler will say what is wrong with a file that does not parse.
		parsed, _ := parser.ParseFile(token.NewFileSet(), file.Name, file.Content, parser.SkipObjectResolution)
		if strings.Contains("\n"+string(file.Content), "\n//go:build ") || strings.HasPrefix(file.Name, "vendor/") {
			continue
		}
		tested := goPackage{path.Dir(file.Name), parsed.Name.Name}
		for _, declared := range parsed.Decls {
			test, isFunction := declared.(*ast.FuncDecl)
			if isFunction && test.Recv == nil && test.Name.Name != "TestMain" && goTestName.MatchString(test.Name.Name) {
				tests[tested] = append(tests[tested], test.Name.Name)
			}
		}
	}
	return tests
}

// goCommand runs a script that has the go command as $0 and the teacher's flags as its arguments.
func (r *run) goCommand(script, cache string) sandbox.Command {
	command := r.buildCommand(append([]string{"/bin/sh", "-c", script, r.Tools.programs["go"]}, r.Flags...)...)
	command.Env = append(command.Env, "GOCACHE="+cache, "GOPATH=/tmp/path", "GOTOOLCHAIN=local", "GOPROXY=off", "GOMAXPROCS=2")
	if !slices.Contains(r.Flags, "-race") {
		command.Env = append(command.Env, "CGO_ENABLED=0")
	}
	return command
}

// goCache holds the parts of the standard library that tests commonly use, compiled with the teacher's flags.
func (r *run) goCache(ctx context.Context) (string, error) {
	const script = `cd /tmp && "$0" build "$@" testing testing/internal/testdeps testing/quick testing/iotest ` +
		`container/... encoding/json log maps math/... regexp slices sort text/... unicode/... ` +
		`&& rm -f "$GOCACHE/trim.txt" "$GOCACHE/README"`
	return r.Cached(ctx, "go", []any{script, r.Flags}, func(dir string) (err error) {
		command := r.goCommand(script, sandbox.WorkDir)
		command.Limits.CPU, command.Limits.Wall = 4*buildTime, 4*buildTime
		if command.Seed, err = workdir.MakeTemp(r.Dir); err != nil {
			return err
		}
		outcome, err := r.runInto(ctx, command, dir)
		if err == nil && !outcome.Succeeded() {
			return fmt.Errorf("compiling Go's library with the suite's flags: %s", shortened(string(outcome.Stderr)))
		}
		return err
	})
}
