package quiz

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// commonestTyped is how many different answers to one blank are listed.
const commonestTyped = 10

// Statistics counts the answers in each entrant's last hand-in.
type Statistics struct {
	Entrants  int             `json:"entrants"`
	Questions []QuestionTally `json:"questions"`
}

// QuestionTally is how one question was answered.
type QuestionTally struct {
	ID          string  `json:"id"`
	Text        string  `json:"text" doc:"Markdown."`
	Asked       int     `json:"asked"`
	Skipped     int     `json:"skipped"`
	MeanPercent int     `json:"mean_percent"`
	Answers     []Tally `json:"answers" doc:"Every choice, or the commonest answers to each blank."`
}

// Tally is how often one answer was given.
type Tally struct {
	Blank int    `json:"blank,omitempty" doc:"Counts the blanks from 1. It is left out for a choice, whose text is Markdown."`
	Text  string `json:"text"`
	Count int    `json:"count"`
	Right bool   `json:"right,omitempty" doc:"It earns something."`
}

// Statistics returns the answers to a task, for the jury. Since they show the key, a borrowed quiz has none.
func (s *Service) Statistics(ctx context.Context, seat *contest.Seat, label string) (*Statistics, error) {
	task, placed, err := s.tasks.Open(ctx, seat, label)
	switch {
	case err != nil:
		return nil, err
	case !placed.Kind.Traits().AsksQuestions():
		return nil, fault.Conflict("not_quiz", "This problem is not a quiz.")
	case !seat.Entrusted(task, placed):
		return nil, fault.Forbidden("key_not_lent", "This quiz is borrowed, so its key and its statistics stay with its owner.")
	}
	revision, err := s.problems.Revision(ctx, placed.RevisionID)
	if err != nil {
		return nil, err
	}
	all, err := s.handIns(ctx, seat.ID, task.ID)
	last := map[int64]Answers{}
	for _, one := range all {
		last[one.EntrantID] = one.sheet
	}
	statistics := &Statistics{Entrants: len(last), Questions: []QuestionTally{}}
	for _, question := range questionsOf(revision) {
		var answers [][]string
		for _, sheet := range last {
			if given, asked := sheet[question.ID]; asked {
				answers = append(answers, given)
			}
		}
		statistics.Questions = append(statistics.Questions, tally(question, answers))
	}
	return statistics, err
}

func tally(question spec.Question, answers [][]string) QuestionTally {
	whole := QuestionTally{ID: question.ID, Text: question.Text, Asked: len(answers), Answers: []Tally{}}
	var earned float64
	for _, given := range answers {
		earned += credit(question, given)
		if strings.TrimSpace(strings.Join(given, "")) == "" {
			whole.Skipped++
		}
	}
	whole.MeanPercent = int(math.Round(100 * earned / float64(max(len(answers), 1))))
	for _, choice := range question.Choices {
		one := Tally{Text: choice.Text, Right: choice.Percent > 0}
		for _, given := range answers {
			if slices.Contains(given, choice.ID) {
				one.Count++
			}
		}
		whole.Answers = append(whole.Answers, one)
	}
	for i, blank := range question.Blanks {
		counts := map[string]int{}
		for _, given := range answers {
			counts[strings.TrimSpace(at(given, i))]++
		}
		delete(counts, "")
		typed := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
		for _, text := range typed[:min(len(typed), commonestTyped)] {
			whole.Answers = append(whole.Answers, Tally{i + 1, text, counts[text], blankCredit(blank, text) > 0})
		}
	}
	return whole
}
