//go:build linux

package judge

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

func (f *fixture) script(text string) *spec.Program {
	return &spec.Program{Language: "sh", Files: f.source("script.sh", text).Files}
}

func (f *fixture) expectTrial(t *testing.T, work job.Job, input, output string) {
	t.Helper()
	work.Revision.Tests, work.Revision.Subtasks, work.Trial = nil, nil, &job.Trial{Input: []byte(input)}
	if got := f.expect(t, spec.Accepted, work).Tests[0]; got.Output != output {
		t.Errorf("the trial printed %q and %q, not %q", got.Output, got.Errors, output)
	}
}

func TestOnlyTheCheckersFolderLastsFromOnePassToTheNext(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("encode 7\n", "")
	revision.Kind, revision.Checker = spec.MultiPass, spec.Checker{Convention: spec.Kattis, Program: f.script(`
		read step number <"$1"; read said
		[ $step = decode ] && { [ "$said" = "$(cat "$3/kept")" ] && exit 42; exit 43; }
		echo $number >"$3/kept"; echo decode $said >"$3/nextpass.in"; exit 42`)}
	f.expect(t, spec.Accepted, submit(revision, "sh", `read step n; [ $step = encode ] && echo $((n + 1)) || echo $((n - 1))`))
	remembers := submit(revision, "sh", `read step n; cat note /tmp/note; echo $n >note; echo $n >/tmp/note; echo 0`)
	if said := f.expect(t, spec.WrongAnswer, remembers).Tests[0].JuryMessage; !strings.HasPrefix(said, "In pass 2") {
		t.Errorf("the jury was told %q", said)
	}
	revision.Passes = 1
	f.expectFault(t, "limit of 1 passes", submit(revision, "sh", "echo 1"))

	revision.Kind, revision.Passes, revision.Checker = spec.InteractiveMultiPass, 3, spec.Checker{}
	revision.Interactor = &spec.Interactor{Convention: spec.Testlib, Program: *f.script(`
		echo $HYDRO_MULTI_PASS; read said; [ $said = $HYDRO_MULTI_PASS ] || exit 1; [ $said = 3 ] || : >nextpass.in`)}
	f.expect(t, spec.Accepted, submit(revision, "sh", "read n; echo $n"))
	f.expect(t, spec.WrongAnswer, submit(revision, "sh", "read n; echo $((n > 2 ? 0 : n))"))
}

func TestAManagerTalksToProcessesThatShareNothing(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("7\n", "")
	revision.Kind, revision.Limits.TimeMS, revision.Tests[0].Subtask, revision.Tests[0].Points = spec.Communication, 1000, "a", 10*spec.Point
	revision.Subtasks = []spec.Subtask{{Name: "a", Points: 10 * spec.Point, Aggregate: spec.Min}}
	revision.Interactor = &spec.Interactor{Convention: spec.CMS, Processes: 2, Program: *f.script(`
		read n; exec 3>"$2" 4<"$1" 5>"$4" 6<"$3"
		echo $n >&3; read coded <&4; echo $coded >&5; read back <&6
		case $back in $n) echo 1; echo translate:success >&2;; half) echo 0.5;; *) echo 0; echo "got $back" >&2;; esac`)}
	const right = `read n; [ $1 = 0 ] && echo $((n * 2)) || echo $((n / 2))`
	if said := f.expect(t, spec.Accepted, submit(revision, "sh", right)).Tests[0].EntrantMessage; said != "The output is right." {
		t.Errorf("the entrant was told %q", said)
	}
	if score := f.expect(t, spec.WrongAnswer, submit(revision, "sh", "read n; echo half")).Score; score != 5*spec.Point {
		t.Errorf("half a test gave %s", score)
	}
	f.expect(t, spec.WrongAnswer, submit(revision, "sh", `read n; [ $1 = 0 ] && echo $n >/tmp/n; [ $1 = 1 ] && cat /tmp/n input.txt; echo 0`))
	f.expect(t, spec.TimeLimit, submit(revision, "sh", `[ $1 = 0 ] && read n || while :; do :; done`))

	f.expectTrial(t, submit(revision, "sh", right), "4\n", "8\n")

	// With named pipes a process may end without ever opening them, while the manager waits for that.
	revision.Interactor.FIFOs = true
	f.expect(t, spec.Accepted, submit(revision, "sh", `exec <$1 >$2; shift 2; `+right))
	f.expectTrial(t, submit(revision, "sh", `exec <$1 >$2; shift 2; `+right), "4\n", "8\n")
	f.expect(t, spec.WrongAnswer, submit(revision, "sh", ":"))
	f.expect(t, spec.RuntimeError, submit(revision, "sh", "exit 3"))
	revision.Interactor.Program = *f.script("echo many")
	f.expectFault(t, "not a number", submit(revision, "sh", `exec <$1 >$2`))
}

func TestTheSecondStepKnowsOnlyWhatTheFirstHasSent(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("7\n", "7\n")
	revision.Kind, revision.SourceStem = spec.TwoSteps, "steps"
	manager := `. /program/steps.sh; if [ $1 = 0 ]; then read n; encode $n >$2; else read n <$2; decode $n; fi`
	revision.Harness = map[string]spec.Harness{"sh": {Files: f.source("manager.sh", manager).Files}}
	f.expect(t, spec.Accepted, submit(revision, "sh", `encode() { echo $(($1 + 1)); }; decode() { echo $(($1 - 1)); }`))
	f.expect(t, spec.WrongAnswer, submit(revision, "sh", `encode() { echo 0; }; decode() { cat; }`))
	f.expect(t, spec.RuntimeError, submit(revision, "sh", `exit 1`))
	bare := f.expect(t, spec.CompileError, submit(revision, "binary", "#!/bin/sh\ncat"))
	if !strings.Contains(bare.CompilerMessage, "no grader") {
		t.Errorf("a language without the manager was told %q", bare.CompilerMessage)
	}

	const arithmetic = `encode() { echo $(($1 + 1)); }; decode() { echo $(($1 * 2)); }`
	f.expectTrial(t, submit(revision, "sh", arithmetic), "4\n", "10\n")
	revision.Generators = map[string]spec.Program{"model": *f.script(arithmetic)}
	revision.Tests[0].Answer, revision.Tests[0].Recipe = spec.Blob{}, &spec.Recipe{Solution: "model"}
	made, err := f.Generate(t.Context(), revision, f.blobs, func(int) {})
	check(t, err)
	if made.Tests[0].Answer != f.put("16\n") {
		t.Error("the answer was not made in two steps")
	}
}

func TestScoresAreThoseOfCMS(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("0.5", "", "0.25", "", "3", "", "4", "", "5", "", "0.3333", "")
	revision.Checker, revision.Precision = spec.Checker{Convention: spec.CMS, Program: f.script(`cat "$3"`)}, new(1)
	revision.Subtasks = []spec.Subtask{
		{Name: "product", Points: 10 * spec.Point, Aggregate: spec.Product},
		{Name: "within", Points: 20 * spec.Point, Aggregate: spec.Threshold, Threshold: 4},
		{Name: "past", Points: 30 * spec.Point, Aggregate: spec.Threshold, Threshold: 4},
		{Name: "least", Points: 40 * spec.Point, Aggregate: spec.Min},
	}
	for i, name := range []string{"product", "product", "within", "within", "past", "least"} {
		revision.Tests[i].Subtask = name
		revision.ShareOut(name)
	}
	if got := fmt.Sprint(f.expect(t, spec.WrongAnswer, submit(revision, "sh", "cat")).Subtasks); got != "[1.2 20 0 13.3]" {
		t.Errorf("the subtasks gave %s", got)
	}
}

func TestAPackagesOwnGraderGivesTheScore(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("a", "a", "b", "b", "c", "x", "d", "d")
	revision.Subtasks = []spec.Subtask{{Name: "all", Points: 100 * spec.Point, Aggregate: spec.Sum}}
	for i := range revision.Tests {
		revision.Tests[i].Subtask, revision.Tests[i].Points = "all", 3*spec.Point
	}
	revision.Grader = &spec.Grader{
		Program: *f.script(`product=$1; while read verdict score; do product=$((product * ${score%.*})); done; echo AC $product`),
		Root: spec.GraderGroup{Own: true, Flags: []string{"2"}, Parts: []spec.GraderGroup{
			{Test: "1"},
			{Stops: true, RejectScore: 1, Parts: []spec.GraderGroup{{Test: "2"}, {Test: "3"}, {Test: "4"}}},
		}},
	}
	if score := f.expect(t, spec.WrongAnswer, submit(revision, "sh", "cat")).Score; score != 2*3*(3+1)*spec.Point {
		t.Errorf("the score is %s", score)
	}
	revision.Tests[2].Answer, revision.Grader.Program = f.put("c"), *f.script("echo WA 7")
	if score := f.expect(t, spec.WrongAnswer, submit(revision, "sh", "cat")).Score; score != 0 {
		t.Errorf("what the grader rejects has the score %s", score)
	}
}

func TestATestsOwnArgumentsAndFilesReachTheSubmission(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("", "one", "", "one")
	revision.Tests[0].Args, revision.Tests[0].Files = []string{"in/a b"}, f.source("in/a b", "one").Files
	work := submit(revision, "sh", `cat "${1:-in/a b}"; :`)
	if tests := f.expect(t, spec.WrongAnswer, work).Tests; tests[0].Verdict != spec.Accepted {
		t.Errorf("the first test got %+v", tests[0])
	}
}

func TestGeneratorsMakeTestsAndValidatorsCheckThem(t *testing.T) {
	t.Parallel()
	f := open(t)
	revision := f.problem("banana\n", "")
	revision.Generators = map[string]spec.Program{
		"gen":    *f.script(`[ $1 = file ] && echo 5 >case.in && echo own >case.ans; [ $1 != fail ] && echo $1`),
		"double": {Language: "sh", Files: f.source("double.sh", "read n; echo $((2 * n))").Files},
	}
	for _, arg := range []string{"4", "file"} {
		recipe := &spec.Recipe{Generator: "gen", Args: []string{arg}, InputFile: "case.in", AnswerFile: "case.ans", Solution: "double"}
		revision.Tests = append(revision.Tests, spec.Test{Name: arg, Recipe: recipe})
	}
	made, err := f.Generate(t.Context(), revision, f.blobs, func(int) {})
	check(t, err)
	check(t, made.Validate())
	for i, want := range [][2]string{{"4\n", "8\n"}, {"5\n", "own\n"}} {
		if test := made.Tests[i+1]; test.Input != f.put(want[0]) || test.Answer != f.put(want[1]) {
			t.Errorf("the test %s is not %q", test.Name, want)
		}
	}
	f.expectFault(t, "nothing can be judged", submit(revision, "sh", "exit 1"))
	revision.Tests[1].Recipe.Args = []string{"fail"}
	f.expectFault(t, "In test 4: gen failed", job.Job{Revision: revision})

	result := f.expect(t, spec.WrongAnswer, job.Job{Revision: made, Validators: []spec.Validator{
		{Path: "broken", Program: *f.source("a.unknown", "")},
		{Path: "digits", Convention: spec.Kattis, Program: *f.script(`grep -q '^[0-9]' && exit 42; echo no digit >&2; exit 43`)},
		{
			Path:       "small",
			Convention: spec.CMS,
			Program:    *f.script(`[ -z "$2" ] || [ $(cat $1) -le $2 ]`),
			Args:       map[string][]string{"file": {"4"}},
		},
	}})
	got := fmt.Sprint(result.Tests[0].JuryMessage, result.Tests[1].Verdict, result.Tests[2].Verdict)
	if got != "digits: The program exited with status 43.\nno digitAC WA" ||
		!strings.HasPrefix(result.CompilerMessage, "broken cannot be run") {
		t.Errorf("got %q and %q", got, result.CompilerMessage)
	}
}
