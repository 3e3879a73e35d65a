//go:build linux

package judge

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// golf is a toy kind: a submission passes a test if it is no longer than the test's input.
type golf struct{ runs *int }

func (golf) prepare(context.Context, *session) error { return nil }
func (golf) dependsOnName() bool                     { return false }
func (g golf) run(_ context.Context, s *session, test testCase) (attempt, error) {
	*g.runs++
	if int64(len(s.job.Files[0].Content)) > test.Input.Size {
		return attempt{ruling: rejected("too long")}, nil
	}
	return attempt{ruling: accepted}, nil
}

func registerGolf(t *testing.T) (runs *int) {
	runs = new(int)
	kinds["golf"] = func() kind { return golf{runs} }
	t.Cleanup(func() { delete(kinds, "golf") })
	return runs
}

func namesOf(result job.Result) string {
	var names []string
	for _, test := range result.Tests {
		names = append(names, test.Name)
	}
	return strings.Join(names, " ")
}

func TestANewKindGetsOrderRepeatsAndStoppingForFree(t *testing.T) {
	runs, f := registerGolf(t), open(t)
	work := submit(f.problem("long", "", "long", "", "x", "", "longer", ""), "", "abc")
	work.Revision.Kind = "golf"
	if result := f.expect(t, spec.WrongAnswer, work); namesOf(result) != "1 2 3 4" || *runs != 3 || result.Score != 0 {
		t.Errorf("ran %d times: %+v", *runs, result)
	}
	work.StopAtFailure = true
	if result := f.expect(t, spec.WrongAnswer, work); namesOf(result) != "1 2 3" {
		t.Errorf("got %+v", result)
	}
	work.Seek = []spec.Verdict{spec.TimeLimit}
	if result := f.expect(t, spec.WrongAnswer, work); namesOf(result) != "1 2 3 4" {
		t.Errorf("got %+v", result)
	}
	work.Files = files("", "a")
	if result := f.expect(t, spec.Accepted, work); result.Score != spec.FullScore {
		t.Errorf("got %+v", result)
	}
}

func TestSubtasksAggregateSkipAndDepend(t *testing.T) {
	registerGolf(t)
	f := open(t)
	const point = spec.Point
	problem := f.problem()
	problem.Kind = "golf"
	for _, s := range []struct {
		spec.Subtask
		tests string
		each  spec.Score
	}{
		{spec.Subtask{Name: "a", Points: 10 * point, Aggregate: spec.Min}, "++", 10 * point},
		{spec.Subtask{Name: "b", Points: 20 * point, Aggregate: spec.Min}, "+-+", 20 * point},
		{spec.Subtask{Name: "c", Points: 15 * point, Aggregate: spec.Sum, Requires: []string{"a"}}, "+-+", 5 * point},
		{spec.Subtask{Name: "d", Points: 7 * point, Aggregate: spec.Max}, "-+", 7 * point},
		{spec.Subtask{Name: "e", Points: 30 * point, Aggregate: spec.Sum, Requires: []string{"b"}}, "+", 30 * point},
		{spec.Subtask{Name: "f", Points: 18 * point, Aggregate: spec.Sum, Requires: []string{"e"}}, "+", 18 * point},
	} {
		problem.Subtasks = append(problem.Subtasks, s.Subtask)
		for _, sign := range s.tests {
			input := map[rune]string{'+': "long", '-': ""}[sign]
			problem.Tests = append(problem.Tests, spec.Test{Name: s.Name + string(sign), Input: f.put(input), Subtask: s.Name, Points: s.each})
		}
	}
	work := submit(problem, "", "x")
	for _, ran := range []string{"a+ a+ b+ b- c+ c- c+ d- d+", "a+ a+ b+ b- b+ c+ c- c+ d- d+ e+ f+"} {
		result := f.expect(t, spec.WrongAnswer, work)
		if want := []spec.Score{
			10 * point,
			0,
			10 * point,
			7 * point,
			0,
			0,
		}; !slices.Equal(result.Subtasks, want) || result.Score != 27*point ||
			namesOf(result) != ran {
			t.Errorf("scored %v in the tests %s", result.Subtasks, namesOf(result))
		}
		// Running the skipped tests as well must not change the score.
		work.Seek = []spec.Verdict{spec.TimeLimit}
	}
}

func TestInteractiveVerdictsGoByWhoEndedFirst(t *testing.T) {
	f := open(t)
	problem := f.problem("21\n", "")
	problem.Kind, problem.Limits.TimeMS = spec.Interactive, 300
	problem.Interactor = &spec.Interactor{Convention: spec.Kattis, Program: *f.source("run", `
		read n < "$1"; echo $n; read reply
		[ "$reply" = crash ] && exit 1
		[ "$reply" = $((2 * n)) ] && { echo bye; exit 42; }
		echo "got $reply" > "$3/teammessage.txt"; exit 43`)}
	for script, want := range map[string]spec.Verdict{
		`read n; echo $((2 * n))`:                spec.Accepted,
		`read n; echo 42; cat; seq 100000`:       spec.Accepted,
		`cat /test/input 2>/dev/null || echo 42`: spec.Accepted,
		`echo 1; cat >/dev/null; exit 3`:         spec.WrongAnswer,
		`echo 1; sleep 600`:                      spec.WrongAnswer,
		`exit 0`:                                 spec.WrongAnswer,
		`exit 3`:                                 spec.RuntimeError,
		`echo 42; cat; exit 3`:                   spec.RuntimeError,
		`echo 42; cat; while :; do :; done`:      spec.TimeLimit,
		`read n; read never`:                     spec.TimeLimit,
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			f.expect(t, want, submit(problem, "sh", script))
		})
	}
	if result := f.expect(t, spec.WrongAnswer, submit(problem, "sh", "echo 5")); result.Tests[0].EntrantMessage != "got 5" {
		t.Errorf("got %+v", result)
	}
	f.expectFault(t, "status 1", submit(problem, "sh", "echo crash; sleep 600"))
}

func TestATestlibInteractorWritesForTheChecker(t *testing.T) {
	f := open(t)
	problem := f.problem("question", "right\n")
	problem.Kind = spec.Interactive
	problem.Interactor = &spec.Interactor{Convention: spec.Testlib, Program: *f.source("run", `read reply || exit 2; echo $reply > "$2"`)}
	f.expect(t, spec.Accepted, submit(problem, "sh", "echo anything"))
	problem.Checker = spec.Checker{Convention: spec.Testlib, Program: f.source("run", `cmp -s "$2" "$3"`)}
	for script, want := range map[string]spec.Verdict{"echo right": spec.Accepted, "echo wrong": spec.WrongAnswer, ":": spec.WrongAnswer} {
		f.expect(t, want, submit(problem, "sh", script))
	}
}

func TestOutputsAreMatchedToTestsByName(t *testing.T) {
	f := open(t)
	problem := f.problem("", "same", "", "same", "", "c", "", "d", "", "d")
	problem.Kind = spec.OutputOnly
	for i, name := range []string{"secret/a", "secret/b", "secret/c.1", "one/d", "two/d"} {
		problem.Tests[i].Name = name
	}
	result := f.expect(t, spec.WrongAnswer, job.Job{Revision: problem, Files: files(
		"mine/a.in", "", "mine/A.OUT", "same", "b.txt", "other", "c.1.ans", "c", "zip/one/d.out", "d", "d.out", "d")})
	var got []string
	for _, test := range result.Tests {
		got = append(got, test.Verdict.String())
	}
	if strings.Join(got, " ") != "AC WA AC AC WA" || !strings.Contains(result.Tests[4].EntrantMessage, "two/d.out") {
		t.Errorf("got %+v", result.Tests)
	}
}

func TestCheckOnlyTriesTheCheckerOnAGivenOutput(t *testing.T) {
	f := open(t)
	problem := f.problem("1", "answer\n")
	problem.Limits.TimeMS = 0
	problem.Checker = spec.Checker{Convention: spec.HUSTOJ, Program: f.source("run", `cmp -s "$2" "$3"`)}
	f.expect(t, spec.Accepted, job.Job{Revision: problem, CheckOnly: true, Files: files("", "answer\n")})
	f.expect(t, spec.WrongAnswer, job.Job{Revision: problem, CheckOnly: true, Files: files("", "other\n")})
}

func TestATrialReturnsTheStartOfItsOutput(t *testing.T) {
	f := open(t)
	work := submit(f.problem("test", "answer"), "sh", `cat; printf '\0\377'; echo note >&2; seq 100000`)
	work.Trial = &job.Trial{Input: []byte("mine")}
	result := f.expect(t, spec.Accepted, work)
	if test := result.Tests[0]; len(result.Tests) != 1 || result.Score != 0 || len(test.Output) != job.TrialOutputBytes ||
		!strings.HasPrefix(test.Output, "mine\uFFFD\uFFFD1\n") || test.Errors != "note\n" {
		t.Errorf("got %d bytes, %.40q and %q", len(test.Output), test.Output, test.Errors)
	}
	work.Files = files("", "exit 1")
	f.expect(t, spec.RuntimeError, work)
}

func TestAHarnessIsBuiltInAndStaysHidden(t *testing.T) {
	f := open(t)
	f.need(t, "c")
	f.need(t, "python3")
	problem := f.problem("", "7")
	problem.Harness = map[string]spec.Harness{
		"c": {
			Files: f.source("main.c", "#include <stdio.h>\n#include \"task.h\"\nint main() { printf(\"%d\", solve()); }", "task.h",
				"int solve(void);").Files,
		},
		"python3": {Files: f.source("main.py", "import solution\nprint(solution.solve())").Files},
	}
	f.expect(t, spec.Accepted,
		submit(problem, "c", "#include <unistd.h>\nint solve(void) { return access(\"/program/main.c\", F_OK) ? 7 : 0; }"))
	f.expect(t, spec.Accepted,
		job.Job{Revision: problem, Files: files("mine.c", "int solve(void) { return 7; }", "task.h", "#error replaced")})
	f.expect(t, spec.Accepted, submit(problem, "python3", "def solve(): return 7"))
	if _, err := f.language("pypy3"); err == nil {
		f.expect(t, spec.Accepted, submit(problem, "pypy3", "def solve(): return 7"))
	}

	problem.Harness = map[string]spec.Harness{
		"c":       {Before: "#include <stdio.h>", After: "int main() { printf(\"%d\", solve(31337)); }"},
		"python3": {After: "print(solve(31337))"},
	}
	f.expect(t, spec.Accepted, submit(problem, "c", "int solve(int n) { return 7; } // no line break"))
	if message := f.expect(t, spec.CompileError,
		submit(problem, "c", "int solve(void) { return 7; }")).CompilerMessage; strings.Contains(message, "31337") ||
		!strings.Contains(message, "too many arguments") {
		t.Errorf("the compiler says: %s", message)
	}
	if errors := f.expect(t, spec.RuntimeError, submit(problem, "python3", "pass")).Tests[0].Errors; strings.Contains(errors, "31337") ||
		!strings.Contains(errors, "NameError") {
		t.Errorf("the traceback says: %s", errors)
	}
}

func TestTheTimeFactorStretchesTheLimit(t *testing.T) {
	f := open(t)
	work := submit(f.problem("", ""), "sh", "while :; do :; done")
	work.Revision.Limits.TimeMS, work.TimeFactor = 50, 6
	if result := f.expect(t, spec.TimeLimit, work); result.TimeMS < 300 {
		t.Errorf("it was stopped after %d ms", result.TimeMS)
	}
}

func TestACancelledJobFreesItsSlot(t *testing.T) {
	f := open(t, func(config *Config) { config.Slots = 1 })
	problem := f.problem("", "")
	problem.Limits.TimeMS = 600_000
	for _, wait := range []time.Duration{0, time.Millisecond, 100 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		if _, err := f.Run(ctx, submit(problem, "sh", "sleep 600"), f.blobs); err == nil {
			t.Error("a cancelled job gave a result")
		}
		cancel()
		f.expect(t, spec.Accepted, submit(problem, "sh", ":"))
	}
	time.AfterFunc(100*time.Millisecond, func() { f.Close() })
	f.expectFault(t, "closed", submit(problem, "sh", "sleep 600"))
}
