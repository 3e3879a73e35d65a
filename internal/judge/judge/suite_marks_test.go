package judge

import (
	"fmt"
	"testing"

	"podium/internal/judge/report"
	"podium/internal/judge/suite"
	"podium/internal/model/spec"
)

func marksOf(t *testing.T, content string) *suiteMarks {
	read, err := report.Read([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	result := suite.Result{Total: read.Total}
	for _, line := range read.Lines {
		result.Lines = append(result.Lines, suite.Line{Line: line})
	}
	return newSuiteMarks(result)
}

func TestAReportIsHeldToTheSolutionsList(t *testing.T) {
	const two = `"tests": [{"name": "a", "score": 2, "max_score": 2}, {"name": "b", "score": 3, "max_score": 3}]`
	for _, c := range []struct{ why, solution, sent, want string }{
		{"an unreported test has failed", "ok 1 a\nok 2 b", "ok 1 b\nok 2 c", "a WA 0, b AC 50, "},
		{"a printed line undoes no failure", "ok 1 a", "ok 1 a\nnot ok 1 a", "a WA 0, "},
		{"a name may be listed twice", "ok 1 a\nok 2 a", "ok 1 a\nnot ok 2 a", "a AC 50, a (2) WA 0, "},
		{"no test gives more than it is worth", "{" + two + "}", `{"tests": [{"name": "a", "score": 9, "max_score": 2}]}`, "a AC 2, b WA 0, "},
		{"a lower total is a deduction", "{" + two + "}", `{"score": 1, ` + two + "}", "a AC 1, b AC 0, "},
		{"a total of its own is a line", `{"score": 10, ` + two + "}", `{"score": 7, ` + two + "}", "a AC 0, b AC 0, Score WA 7, "},
		{"a score needs no maximum", `{"tests": [{"name": "a", "score": 2}]}`, `{"tests": [{"name": "a", "score": 0}]}`, "a WA 0, "},
		{"a total needs no tests", `{"score": 10}`, `{"score": 10}`, "Score AC 10, "},
	} {
		listed := spec.Revision{Suite: &spec.Suite{}}.WithList(marksOf(t, c.solution).found()).Tests
		marks, got := marksOf(t, c.sent), ""
		marks.fit(listed)
		for _, test := range listed {
			tried := marks.of(test)
			got += fmt.Sprintf("%s %s %g, ", test.Name, tried.verdict, tried.share*test.Points.Points())
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
}

func TestATeachersPointsScaleAScoreThatHasNoMaximum(t *testing.T) {
	t.Parallel()
	for _, form := range []string{`{"score": %d}`, `{"tests": [{"name": "a", "score": %d}]}`} {
		listed := spec.Revision{Suite: &spec.Suite{}}.WithList(marksOf(t, fmt.Sprintf(form, 10)).found()).Tests
		for _, points := range []spec.Score{5 * spec.Point, 40 * spec.Point} {
			listed[0].Points = points
			for score, want := range map[int]string{10: "AC 1", 5: "WA 0.5"} {
				marks := marksOf(t, fmt.Sprintf(form, score))
				marks.fit(listed)
				if tried := marks.of(listed[0]); fmt.Sprint(tried.verdict, " ", tried.share) != want {
					t.Errorf("%s with %d, worth %s: got %s %g, want %s", form, score, points, tried.verdict, tried.share, want)
				}
			}
		}
	}
}
