package judge

import (
	"strings"
	"testing"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

func TestADerivedLimitComesFromPyPyWhereItIsInstalled(t *testing.T) {
	catalog, err := Catalog("")
	if err != nil {
		t.Fatal(err)
	}
	both := []job.Language{{ID: "python3"}, {ID: "pypy3"}}
	for _, c := range []struct {
		installed []job.Language
		named     string
		derived   bool
		want      string
	}{
		{both, "", true, "pypy3 python3"}, {both, "", false, "python3 pypy3"}, {both, "python3", true, "python3"},
		{both[:1], "", true, "python3"}, {both, "python2", true, ""},
	} {
		work := job.Job{Language: c.named, Files: []job.File{{Name: "a.py"}}}
		if got := strings.Join(SolutionLanguages(catalog, c.installed, work, c.derived), " "); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}

func TestAgreesHoldsEveryTestToTheExpectation(t *testing.T) {
	const ac, wa, tle, re = spec.Accepted, spec.WrongAnswer, spec.TimeLimit, spec.RuntimeError
	type verdicts = []spec.Verdict
	tooSlow := spec.Solution{Required: verdicts{tle}, Permitted: verdicts{ac, wa, tle}}
	partial := spec.Solution{Partial: true, Permitted: verdicts{ac, wa}}
	for i, c := range []struct {
		solution spec.Solution
		overall  spec.Verdict
		tests    verdicts
		score    spec.Score
		agrees   bool
	}{
		{spec.Solution{Permitted: verdicts{ac}}, ac, verdicts{ac}, spec.FullScore, true},
		{spec.Solution{Permitted: verdicts{ac}}, spec.CompileError, nil, 0, false},
		{tooSlow, wa, verdicts{ac, wa, tle}, 0, true},
		{tooSlow, wa, verdicts{ac, wa}, 0, false},
		{tooSlow, re, verdicts{re, tle}, 0, false},
		{tooSlow, ac, verdicts{ac}, spec.FullScore, false},
		{partial, wa, verdicts{ac, wa}, spec.Point, true},
		{partial, wa, verdicts{wa}, 0, false},
		{partial, ac, verdicts{ac}, 0, true},
		{partial, ac, verdicts{ac}, spec.FullScore, false},
	} {
		result := job.Result{Verdict: c.overall, Score: c.score}
		for _, verdict := range c.tests {
			result.Tests = append(result.Tests, job.TestResult{Verdict: verdict})
		}
		if Agrees(spec.Revision{}, c.solution, result) != c.agrees {
			t.Errorf("case %d: %q", i, Disagreement(spec.Revision{}, c.solution, result))
		}
	}
}

func TestADisagreementNamesTheVerdictsThatWereRequired(t *testing.T) {
	t.Parallel()
	wrong := spec.Solution{Required: []spec.Verdict{spec.WrongAnswer, spec.OutputLimit}, Permitted: []spec.Verdict{spec.Accepted}}
	if got := Disagreement(spec.Revision{}, wrong, job.Result{Verdict: spec.Accepted}); got != "No test got any of WA, OLE." {
		t.Errorf("got %q", got)
	}
}
