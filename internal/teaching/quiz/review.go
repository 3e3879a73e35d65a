package quiz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/score"
)

// Review is a handed-in sheet beside its questions.
type Review struct {
	Questions []Reviewed `json:"questions"`
	// Score is nil unless the caller may see the key.
	Score *spec.Score `json:"score,omitempty" doc:"Under the present key, for those who may see that."`
}

// Reviewed is one question of a Review.
type Reviewed struct {
	Asked
	Given []string `json:"given"`
	Key   *Key     `json:"key,omitempty"`
}

// Key says what was right, and what an answer has earned.
type Key struct {
	Earned      spec.Score `json:"earned"`
	Right       []string   `json:"right" doc:"The ids of the right choices, or the best answer to each blank."`
	Explanation string     `json:"explanation,omitempty" doc:"Markdown."`
}

// Typed returns what a list of answers has for a blank.
func (Asked) Typed(answers []string, blank int) string { return at(answers, blank) }

// Review returns the sheet of a submission that the user may see, or nil if it has none.
func (s *Service) Review(ctx context.Context, user *account.User, id int64) (*Review, error) {
	sent, err := s.submissions.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	view, err := s.submissions.View(ctx, user, sent)
	if err != nil {
		return nil, err
	}
	target, err := s.contests.ProblemIn(ctx, sent.ContestID, sent.ProblemID)
	if err != nil || !target.Kind.Traits().AsksQuestions() {
		return nil, err
	}
	if sent.ContestID == 0 && !target.EditableBy(user) {
		target = target.AsLent()
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return nil, err
	}
	sheet, err := s.sheetOf(ctx, id)
	if errors.Is(err, errNoSheet) || len(questionsOf(revision)) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	showsKey, err := s.showsKey(ctx, user, sent, view, revision.Quiz.Results)
	if err != nil {
		return nil, err
	}
	return review(revision, seedOf(sent.TaskID, sent.EntrantID, sent.UserID), sheet, showsKey), nil
}

func review(revision *spec.Revision, sitter seed, sheet Answers, showsKey bool) *Review {
	whole := &Review{Questions: []Reviewed{}}
	for _, question := range questionsOf(revision) {
		given, asked := sheet[question.ID]
		if !asked {
			continue
		}
		one := Reviewed{Asked: sitter.ask(question), Given: given}
		if showsKey {
			one.Key = &Key{spec.RoundScore(question.Points.Points() * credit(question, given)), rightAnswers(question), question.Explanation}
		}
		whole.Questions = append(whole.Questions, one)
	}
	if _, earned := mark(revision, sheet); showsKey {
		whole.Score = &earned
	}
	return whole
}

// showsKey is the one rule of who sees a key outside the editor. An entrant waits for the release and for the end of
// their own time, until which they could still hand the key in.
func (s *Service) showsKey(
	ctx context.Context, user *account.User, sent *submission.Submission, view submission.View, results spec.Showing,
) (bool, error) {
	switch {
	case view.ReadsSecrets:
		return true, nil
	case view.Withheld:
		return false, nil
	case sent.ContestID == 0 || results == spec.AllAtOnce:
		return results == spec.AllAtOnce, nil
	}
	seat, err := s.contests.SeatByID(ctx, sent.ContestID, user)
	if err != nil {
		return false, err
	}
	// Anyone can set a public quiz in a contest of their own, so a release there opens nothing.
	if task := seat.TaskByID(sent.TaskID); task == nil || task.Borrowed || seat.Clock(seat.Entrant).Phase(time.Now()) != score.Ended {
		return false, nil
	}
	return s.released(ctx, seat.ID)
}

func rightAnswers(question spec.Question) (right []string) {
	for _, choice := range question.Choices {
		if choice.Percent > 0 {
			right = append(right, choice.ID)
		}
	}
	for _, blank := range question.Blanks {
		best := slices.MaxFunc(blank.Answers, func(a, b spec.BlankAnswer) int { return cmp.Compare(a.Percent, b.Percent) })
		if blank.Number && best.Tolerance > 0 {
			best.Text += fmt.Sprintf(" ± %.10g", best.Tolerance)
		}
		right = append(right, best.Text)
	}
	return right
}
