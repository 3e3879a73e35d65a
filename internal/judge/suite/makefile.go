package suite

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/text/fault"
)

// library is a framework for C or C++.
type library struct {
	// header is what its tests include, and symbol what its programs hold.
	header *regexp.Regexp
	symbol string
	// singly is nil for the one that the driver hooks into.
	singly *singly
}

var libraries = []library{
	{regexp.MustCompile(`#\s*include\s*[<"].*\bg(test|mock)\.h`), "InitGoogle", &googleTests},
	{regexp.MustCompile(`#\s*include\s*[<"].*\bcatch\w*\.hpp`), "N5Catch", &catchTests},
	{regexp.MustCompile(`#\s*include\s*[<"].*\bunity\.h`), "UnityBegin", nil},
}

var (
	testTarget = regexp.MustCompile(`(?m)^(test|tests|check)\s*:([^=]|$)`)
	colours    = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// unityPlace is the file, line and name with which Unity starts its verdict.
	unityPlace = regexp.MustCompile(`^(\S+:\d+):\w+:FAIL:? ?`)
)

// makefile runs the teacher's own make, with compilers on its PATH that link the driver into each program and keep
// those with tests in them. The tests then run apart from the build, each under its own limits.
func (r *run) makefile(ctx context.Context) error {
	at := slices.IndexFunc(libraries, func(l library) bool {
		return len(r.teachers(func(file job.File) bool { return l.header.Match(file.Content) })) > 0
	})
	if at < 0 {
		return fault.Invalid("no_test_library",
			"No file of the suite includes Unity, GoogleTest or Catch2. For other tests, give a command that writes a report.")
	}
	var kit []job.File
	for _, name := range []string{"cc", "gcc", "clang", "c++", "g++", "clang++"} {
		kit = append(kit, job.File{Name: "bin/" + name, Content: driver("compiler.sh").Content})
	}
	if err := workdir.WriteFiles(r.kit, append(kit, driver("build.sh"))); err != nil {
		return err
	}
	build := r.buildCommand(slices.Concat([]string{"/bin/sh", path.Join(kitDir, "build.sh")}, r.Flags, r.makeTarget())...)
	build.Env = append(build.Env, "PODIUM_SYMBOL="+libraries[at].symbol)
	programs, err := r.build(ctx, append(r.merged(), job.File{Name: ".podium.c", Content: r.withSecret("native_tests.c")}), build)
	for i := 0; i < len(programs) && err == nil; i++ {
		command := func(args ...string) sandbox.Command {
			command := r.command(r.Limits, append([]string{programs[i]}, args...)...)
			command.Env, command.MayTrace = append(command.Env, "PODIUM_TESTS="+libraries[at].symbol), true
			return command
		}
		if libraries[at].singly != nil {
			err = r.oneByOne(ctx, "", *libraries[at].singly, command)
		} else {
			err = r.streamUnity(ctx, command())
		}
	}
	return err
}

// makeTarget returns the Makefile's target for its tests, unless it has none or the teacher's flags name one.
func (r *run) makeTarget() []string {
	if slices.ContainsFunc(r.Flags, func(flag string) bool { return !strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") }) {
		return nil
	}
	for _, file := range r.merged() {
		if found := testTarget.FindSubmatch(file.Content); strings.EqualFold(file.Name, "makefile") && found != nil {
			return []string{string(found[1])}
		}
	}
	return nil
}

func (r *run) streamUnity(ctx context.Context, command sandbox.Command) error {
	return r.stream(ctx, "", command, func(line string) string {
		return unityPlace.ReplaceAllString(colours.ReplaceAllString(line, ""), "$1: ")
	})
}

var googleTests = singly{
	list: func(output func(...string) string) (names []string) {
		group := ""
		for line := range strings.Lines(output("--gtest_list_tests")) {
			switch words := strings.Fields(line); {
			case len(words) == 0:
			case strings.HasSuffix(words[0], ".") && line[0] != ' ':
				group = words[0]
			case group != "" && line[0] == ' ':
				names = append(names, group+words[0])
			}
		}
		return names
	},
	only: func(name string) []string { return []string{"--gtest_filter=" + name} },
	read: func(output string) (report.Status, string) {
		switch {
		case strings.Contains(output, "[  FAILED  ]"):
			return report.Failed, without(output, "[", "Running main()", "Note: Google Test", " 1 FAILED TEST", "\n")
		case strings.Contains(output, "[  PASSED  ] 0 tests"):
			return report.Skipped, ""
		}
		return report.Passed, ""
	},
}

var catchTests = singly{
	list: func(output func(...string) string) (names []string) {
		listed := output("--list-test-names-only")
		if strings.Contains(listed, "Unrecognised token") {
			listed = output("--list-tests", "--verbosity", "quiet")
		}
		// The secret comes last, on a line of its own.
		lines := strings.Split(listed, "\n")
		return slices.DeleteFunc(lines[:len(lines)-1], func(line string) bool { return line == "" })
	},
	only: func(name string) []string {
		return []string{strings.NewReplacer(`\`, `\\`, ",", `\,`, "[", `\[`, "]", `\]`, "*", `\*`, `"`, `\"`).Replace(name)}
	},
	read: func(output string) (report.Status, string) {
		if _, failure, failed := strings.Cut(output, "\n....."); failed || strings.Contains(output, "No test") {
			return report.Failed, without(strings.TrimLeft(failure, "."), "=====", "-----", ".....", "test cases:", "assertions:", "\n")
		}
		return report.Passed, ""
	},
}
