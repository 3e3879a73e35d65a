//go:build linux

package judge

import (
	"os"
	"testing"
	"time"

	"podium/internal/model/spec"
)

func (f *fixture) checked(convention spec.Convention, checker ...string) spec.Revision {
	problem := f.problem("in", "ans")
	problem.Checker = spec.Checker{Convention: convention, Program: f.source(checker...)}
	problem.Subtasks = []spec.Subtask{{Name: "all", Points: 10 * spec.Point, Aggregate: spec.Sum}}
	problem.Tests[0].Subtask, problem.Tests[0].Points, problem.Tests[0].CheckerArgs = "all", 10*spec.Point, []string{"extra"}
	return problem
}

func TestEachConventionIsCalledAndHeardItsOwnWay(t *testing.T) {
	f := open(t)
	const ac, wa = spec.Accepted, spec.WrongAnswer
	for _, c := range []struct {
		convention spec.Convention
		script     string
		verdict    spec.Verdict
		points     float64
	}{
		{spec.Kattis, `[ "$(cat $1 $2 -) $4" = "inansout extra" ] && touch "$3"file && exit 42`, ac, 10},
		{spec.Kattis, `exit 43`, wa, 0},
		{spec.Kattis, `echo 2.5 > $3/score.txt; exit 42`, ac, 2.5},
		{spec.Kattis, `echo 99 > $3/score.txt; exit 42`, ac, 10},
		{spec.Kattis, `echo 0.3 > $3/score_multiplier.txt; exit 42`, ac, 3},
		{spec.Testlib, `[ "$(cat $1 $2 $3)" = inoutans ]`, ac, 10},
		{spec.Testlib, `exit 1`, wa, 0},
		{spec.Testlib, `exit 2`, wa, 0},
		{spec.Testlib, `echo points 0.25 of it >&2; exit 7`, wa, 2.5},
		{spec.Testlib, `echo points 100 >&2; exit 7`, ac, 10},
		{spec.Testlib, `echo "partially correct (3) close" >&2; exit 3`, wa, 0.3},
		{spec.Testlib, `echo "partially correct (0) far" >&2; exit 0`, wa, 0},
		{spec.HUSTOJ, `[ "$(cat $1 $2 $3)" = inansout ]`, ac, 10},
		{spec.HUSTOJ, `exit 255`, wa, 0},
	} {
		t.Run(c.script, func(t *testing.T) {
			if result := f.expect(t, c.verdict,
				submit(f.checked(c.convention, "run", c.script), "sh", "printf out")); result.Score != spec.RoundScore(
				c.points,
			) {
				t.Errorf("scored %s, want %g", result.Score, c.points)
			}
		})
	}
}

func TestABrokenCheckerIsAFaultAndNeverAWrongAnswer(t *testing.T) {
	f := open(t)
	f.need(t, "python3")
	f.juryTime = time.Second
	for cause, problem := range map[string]spec.Revision{
		"status 0":         f.checked(spec.Kattis, "run", "exit 0"),
		`"many"`:           f.checked(spec.Kattis, "run", "echo many > $3/score.txt; exit 42"),
		"wall time":        f.checked(spec.Kattis, "run", "sleep 600"),
		"jury is wrong":    f.checked(spec.Testlib, "run", "echo FAIL the jury is wrong >&2; exit 3"),
		"crashed":          f.checked(spec.Testlib, "check.py", "1 / 0"),
		"SIGSEGV":          f.checked(spec.HUSTOJ, "check.sh", "kill -SEGV $$"),
		"does not compile": f.checked(spec.Kattis, "check.py", "(("),
	} {
		f.expectFault(t, cause, submit(problem, "sh", ":"))
	}
	// It is not asked about a submission that failed by itself.
	f.expect(t, spec.RuntimeError, submit(f.checked(spec.Kattis, "run", "exit 0"), "sh", "exit 1"))
}

func TestACheckerIsBuiltOnceAndStartedAfresh(t *testing.T) {
	f := open(t, func(config *Config) { config.CacheDir = t.TempDir() })
	problem := f.problem("1", "", "2", "")
	problem.Checker = spec.Checker{Convention: spec.Kattis, Program: f.source("build",
		`echo "[ -e /tmp/seen ] && exit 43; touch /tmp/seen; echo $(head -c9 /dev/urandom | od -An) >&2; exit 42" > run; chmod +x run`)}
	first, second := f.expect(t, spec.Accepted, submit(problem, "sh", ":")), f.expect(t, spec.Accepted, submit(problem, "sh", ":"))
	if stamp := first.Tests[0].JuryMessage; stamp == "" || stamp != second.Tests[1].JuryMessage {
		t.Errorf("the builds are %q and %q", stamp, second.Tests[1].JuryMessage)
	}
}

func TestAMissingTestlibSaysWhereToGetIt(t *testing.T) {
	f := open(t)
	f.need(t, "cpp")
	problem := f.checked(spec.Testlib, "check.cpp", "#include <testlib.h>\nint main() { return OK; }")
	supplied, err := WithTestlib(problem, f.put("#define OK 0"), f.blobs)
	check(t, err)
	f.expect(t, spec.Accepted, submit(supplied, "sh", ":"))
	f.expectFault(t, "github.com/MikeMirzayanov/testlib", submit(problem, "sh", ":"))
}

func TestACheckerInOldCppStillCompiles(t *testing.T) {
	f := open(t)
	f.need(t, "cpp")
	f.expect(t, spec.Accepted, submit(f.checked(spec.HUSTOJ, "spj.cc",
		"#include <string>\nusing namespace std;\nint size, data;\nint main() throw(int) { return size + strlen(\"\"); }"), "sh", ":"))
}

func TestAMissingTestFileIsAFault(t *testing.T) {
	f := open(t)
	problem := f.problem("1", "", "2", "")
	check(t, os.Remove(f.blobs.Path(problem.Tests[1].Input.Hash)))
	f.expectFault(t, "test 2", submit(problem, "sh", ":"))
}

func TestVerifySaysWhenASolutionAgreesOnlyInADialect(t *testing.T) {
	f := open(t)
	f.need(t, "python3")
	f.need(t, "pypy3")
	solution := spec.Solution{Program: *f.source("a.py", "import __pypy__"), Permitted: []spec.Verdict{spec.Accepted}}
	named := solution
	named.Program.Language = "python3"
	all, _, err := f.Verify(t.Context(), spec.Package{Revision: f.problem("", ""), Solutions: []spec.Solution{solution, named}}, f.blobs,
		func(Verified) {})
	if err != nil || !all[0].Agrees || all[0].Language != "pypy3" || all[0].Note == "" || all[1].Agrees {
		t.Errorf("got %+v and %v", all, err)
	}
}

func TestVerifyDerivesTheLimitAndHoldsSolutionsToIt(t *testing.T) {
	f := open(t)
	ac, tle := []spec.Verdict{spec.Accepted}, []spec.Verdict{spec.TimeLimit}
	pkg := spec.Package{Revision: f.problem("", "ok"), TimeRule: spec.TimeRule{Multiplier: 2, StepMS: 300}, Solutions: []spec.Solution{
		{Program: *f.source("slow.sh", "while :; do :; done"), Required: tle, Permitted: tle},
		{Program: *f.source("right.sh", "echo ok"), Permitted: ac},
		{Program: *f.source("wrong.sh", "echo no"), Permitted: ac},
		{Program: *f.source("other.erl", ""), Permitted: ac},
	}}
	pkg.Revision.Limits.TimeMS = 0
	all, timeMS, err := f.Verify(t.Context(), pkg, f.blobs, func(Verified) {})
	check(t, err)
	if timeMS != 300 || !all[0].Agrees || !all[1].Agrees || all[2].Agrees || all[2].Skipped != "" || all[3].Skipped == "" {
		t.Errorf("got %d ms and %+v", timeMS, all)
	}
	for _, want := range []int64{300, FallbackTimeMS} {
		if got, err := f.TimeLimit(t.Context(), pkg, f.blobs); err != nil || got != want {
			t.Errorf("got %d ms and %v, want %d", got, err, want)
		}
		pkg.Solutions = nil
	}
}
