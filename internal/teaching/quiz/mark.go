package quiz

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/width"

	"podium/internal/model/spec"
)

// mark returns the result of a handed-in sheet under a revision's key. A question counts if the sheet was asked it
// and the quiz still has it.
func mark(revision *spec.Revision, sheet Answers) (spec.Verdict, spec.Score) {
	var earned, outOf float64
	for _, question := range questionsOf(revision) {
		if given, asked := sheet[question.ID]; asked {
			earned, outOf = earned+question.Points.Points()*credit(question, given), outOf+question.Points.Points()
		}
	}
	switch {
	case outOf == 0:
		return spec.WrongAnswer, 0
	case earned == outOf:
		return spec.Accepted, revision.MaxScore()
	}
	return spec.WrongAnswer, spec.RoundScore(revision.MaxScore().Points() * earned / outOf)
}

// credit returns the share of a question's points that an answer earns, from 0 to 1.
func credit(question spec.Question, given []string) float64 {
	if len(question.Blanks) == 0 {
		// Files write three equal shares as 33.3 or 33.33333, which are meant to make a whole.
		if share := choiceCredit(question, given); share < 0.998 {
			return max(share, 0)
		}
		return 1
	}
	var earned, outOf float64
	for i, blank := range question.Blanks {
		weight := cmp.Or(blank.Weight, 1)
		earned, outOf = earned+weight*blankCredit(blank, at(given, i)), outOf+weight
	}
	return earned / outOf
}

// at returns what was typed into a blank, which may have been added since.
func at(given []string, i int) string {
	if i < len(given) {
		return given[i]
	}
	return ""
}

func choiceCredit(question spec.Question, given []string) float64 {
	var sum, right, wrong, takenRight, takenWrong float64
	for _, choice := range question.Choices {
		var taken float64
		if slices.Contains(given, choice.ID) {
			taken = 1
		}
		sum += taken * choice.Percent / 100
		if choice.Percent > 0 {
			right, takenRight = right+1, takenRight+taken
		} else {
			wrong, takenWrong = wrong+1, takenWrong+taken
		}
	}
	switch {
	case question.Several == spec.MarkEven:
		return takenRight/right - takenWrong/max(wrong, 1)
	case question.Several != spec.MarkWhole:
		return sum
	case takenWrong > 0 || takenRight == 0:
		return 0
	case takenRight < right:
		return question.PartPercent / 100
	}
	return 1
}

func blankCredit(blank spec.Blank, typed string) float64 {
	for _, answer := range blank.Answers {
		if strings.TrimSpace(typed) != "" && fits(blank, answer, typed) {
			return max(answer.Percent, 0) / 100
		}
	}
	return 0
}

func fits(blank spec.Blank, answer spec.BlankAnswer, typed string) bool {
	switch {
	case len(blank.Options) > 0:
		return typed == answer.Text
	case blank.Number:
		got, isNumber := spec.ParseNumber(width.Fold.String(typed))
		want, _ := spec.ParseNumber(answer.Text)
		// The margin keeps 3.15 within 0.01 of 3.14, which binary fractions would not.
		return isNumber && math.Abs(got-want) <= answer.Tolerance+1e-15*max(math.Abs(want), answer.Tolerance)
	case blank.Wildcards:
		return fitsPattern(comparableText(blank, answer.Text), comparableText(blank, typed))
	}
	return comparableText(blank, answer.Text) == comparableText(blank, typed)
}

// comparableText evens out spaces, the full-width forms that East Asian keyboards type and, unless it counts, case.
func comparableText(blank spec.Blank, text string) string {
	text = strings.Join(strings.Fields(width.Fold.String(text)), " ")
	if blank.MatchCase {
		return text
	}
	return cases.Fold().String(text)
}

// fitsPattern matches a pattern in which * is any text, and \* a star.
func fitsPattern(pattern, text string) bool {
	parts := strings.Split(strings.ReplaceAll(pattern, `\*`, "\x00"), "*")
	for i, part := range parts {
		part = strings.ReplaceAll(part, "\x00", "*")
		before, after, found := strings.Cut(text, part)
		switch {
		case !found || i == 0 && before != "":
			return false
		case i == len(parts)-1:
			return after == "" || i > 0 && strings.HasSuffix(text, part)
		}
		text = after
	}
	return false
}
