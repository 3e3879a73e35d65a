package suite

import (
	"context"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/judge/sandbox"
	"podium/internal/judge/workdir"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var (
	javaTest    = regexp.MustCompile(`@(org\.junit\.[\w.]*)?(Test|ParameterizedTest|RepeatedTest|TestFactory)\b|extends\s+\w*Test(Case|s)?\b`)
	javaPackage = regexp.MustCompile(`(?m)^\s*package\s+([\w.]+)\s*;`)
	// quickJVM suits a process that lives for a second.
	quickJVM = []string{"-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-Xshare:auto"}
)

const driversDir = "/drivers"

func (r *run) junit(ctx context.Context) error {
	ownJars := r.teachers(endingIn(".jar"))
	jars := r.Tools.jars(r.Framework, r.environment, arguments(ownJars, endingIn(".jar")))
	class := map[spec.Framework]string{spec.JUnit4: "Junit4Tests", spec.JUnit5: "Junit5Tests"}[r.Framework]
	compiled, err := r.junitDriver(ctx, class, jars, ownJars)
	if err != nil {
		return err
	}
	classes := path.Join(builtDir, "classes")
	// A failed compiler may have written some classes.
	build := r.buildCommand("/bin/sh", "-c", `"$@" || rm -rf `+builtDir, "build")
	build.Args = slices.Concat(build.Args, r.javac(jars, classes), r.Flags, arguments(r.merged(), endingIn(".java")))
	if err := r.Hasten(ctx, "java", &build); err != nil {
		return err
	}
	if _, err := r.build(ctx, r.merged(), build); err != nil {
		return err
	}
	// The student's classes come last, so that none stands in for one of JUnit's.
	classPath := slices.Concat(
		[]string{driversDir},
		jars,
		[]string{path.Join(kitDir, classes), ".", "src/test/resources", "src/main/resources"},
	)
	limits := r.Limits
	limits.Memory += 192 << 20
	args := slices.Concat([]string{path.Join(path.Dir(r.Tools.programs["java"]), "java")}, quickJVM[:2], []string{
		"-XX:ActiveProcessorCount=1", fmt.Sprintf("-Xmx%dk", r.Limits.Memory>>10), "-Xss16m", "-ea", "-Dfile.encoding=UTF-8",
		"-cp", strings.Join(classPath, ":"), "podium." + class,
	})
	for _, file := range r.teachers(func(file job.File) bool { return path.Ext(file.Name) == ".java" && javaTest.Match(file.Content) }) {
		name := strings.TrimSuffix(path.Base(file.Name), ".java")
		if declared := javaPackage.FindSubmatch(file.Content); declared != nil {
			name = string(declared[1]) + "." + name
		}
		args = append(args, name)
	}
	command := r.command(limits, args...)
	command.Mounts = append(command.Mounts, sandbox.Mount{Host: compiled, Inside: driversDir})
	return r.stream(ctx, "", command, asItIs)
}

func (r *run) javac(jars []string, into string) []string {
	args := []string{r.Tools.programs["java"], "-J-Xss64m", "-J-Xmx1g"}
	for _, flag := range quickJVM {
		args = append(args, "-J"+flag)
	}
	return append(args, "-encoding", "UTF-8", "-proc:none", "-cp", strings.Join(jars, ":"), "-d", into)
}

// junitDriver compiles the driver against the suite's own JUnit, once for all jobs.
func (r *run) junitDriver(ctx context.Context, class string, jars []string, ownJars []job.File) (string, error) {
	sources := []job.File{driver("Channel.java"), driver(class + ".java")}
	return r.Cached(ctx, "java", []any{sources, jars}, func(dir string) error {
		seed, err := workdir.MakeTemp(r.Dir)
		if err == nil {
			err = workdir.WriteFiles(seed, append(ownJars, sources...))
		}
		if err != nil {
			return err
		}
		command := r.buildCommand(append(r.javac(jars, "."), arguments(sources, endingIn(".java"))...)...)
		command.Seed = seed
		outcome, err := r.runInto(ctx, command, dir)
		if err == nil && !outcome.Succeeded() {
			return fault.Invalid("junit_incomplete",
				"The suite's jars are not the whole of its JUnit. JUnit 5 needs junit-platform-console-standalone, and JUnit 4 needs Hamcrest. %s",
				shortened(string(outcome.Stderr)))
		}
		for i := 0; i < len(ownJars) && err == nil; i++ {
			err = os.Remove(path.Join(dir, ownJars[i].Name))
		}
		return err
	})
}
