package quiz

import (
	"math"
	"testing"

	"podium/internal/model/spec"
)

func TestAnAnswerEarnsItsShare(t *testing.T) {
	t.Parallel()
	choices := func(several spec.Marking, percents ...float64) spec.Question {
		question := spec.Question{Several: several, PartPercent: 40}
		for i, percent := range percents {
			question.Choices = append(question.Choices, spec.Choice{ID: string(rune('a' + i)), Percent: percent})
		}
		return question
	}
	blanks := func(all ...spec.Blank) spec.Question { return spec.Question{Blanks: all} }
	takes := func(text string) []spec.BlankAnswer {
		return []spec.BlankAnswer{{Text: text, Tolerance: 0.01, Percent: 100}}
	}
	pi, pattern := spec.Blank{Number: true, Answers: takes("3.14")}, spec.Blank{Wildcards: true, Answers: takes(`a*b\*`)}
	for name, c := range map[string]struct {
		question spec.Question
		given    []string
		want     float64
	}{
		"a half-right choice":   {choices("", 100, 50), []string{"b"}, 0.5},
		"never below nothing":   {choices("", 100, -50), []string{"b"}, 0},
		"thirds make a whole":   {choices(spec.MarkSum, 33.3, 33.3, 33.3), []string{"a", "b", "c"}, 1},
		"one of two":            {choices(spec.MarkEven, 100, 100, 0), []string{"a"}, 0.5},
		"ticking everything":    {choices(spec.MarkEven, 100, 100, 0), []string{"a", "b", "c"}, 0},
		"some of the whole":     {choices(spec.MarkWhole, 100, 100, 0), []string{"a"}, 0.4},
		"a wrong one among all": {choices(spec.MarkWhole, 100, 100, 0), []string{"a", "c"}, 0},
		"nothing of the whole":  {choices(spec.MarkWhole, 100, 100, 0), nil, 0},
		"the tolerance's edge":  {blanks(pi), []string{"3,15"}, 1},
		"past the tolerance":    {blanks(pi), []string{"3.1501"}, 0},
		"not a number":          {blanks(pi), []string{"NaN"}, 0},
		"case, width, spaces":   {blanks(spec.Blank{Answers: takes("big O")}), []string{" ＢＩＧ  o"}, 1},
		"case that counts":      {blanks(spec.Blank{MatchCase: true, Answers: takes("None")}), []string{"none"}, 0},
		"a wildcard":            {blanks(pattern), []string{"axb*b*"}, 1},
		"an escaped star":       {blanks(pattern), []string{"axbx"}, 0},
		"a star is only a star": {blanks(spec.Blank{Answers: takes("a*")}), []string{"ab"}, 0},
		"weighed blanks":        {blanks(spec.Blank{Weight: 3, Answers: takes("x")}, pi), []string{"x"}, 0.75},
	} {
		if got := credit(c.question, c.given); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
