package editor

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// Questions is a quiz as its editor reads and saves it.
type Questions struct {
	spec.Quiz
	Revision int64 `json:"revision,omitempty" doc:"That which was read. If the problem has a later one, nothing is saved."`
}

var errNotQuiz = fault.Conflict("not_quiz", "This problem is not a quiz.")

// Questions returns a quiz with its key.
func (e *Editor) Questions(ctx context.Context) (Questions, error) {
	if !e.Problem.Kind.Traits().AsksQuestions() {
		return Questions{}, errNotQuiz
	}
	questions := Questions{Quiz: spec.Quiz{Questions: []spec.Question{}}, Revision: e.Problem.RevisionID}
	revision, err := e.Revision(ctx)
	if err == nil && revision.Quiz != nil {
		questions.Quiz = *revision.Quiz
	}
	return questions, err
}

// SetQuestions replaces a quiz's questions and key.
func (e *Editor) SetQuestions(ctx context.Context, next Questions) error {
	next.Questions = append([]spec.Question{}, next.Questions...)
	next.GiveIDs()
	return e.update(ctx, func(target *problem.Problem, revision *spec.Revision) error {
		if !revision.Kind.Traits().AsksQuestions() {
			return errNotQuiz
		}
		if next.Revision != 0 && next.Revision != target.RevisionID {
			return fault.Conflict("changed_meanwhile", "Someone else has changed this meanwhile (%s), so nothing was saved.", "questions")
		}
		revision.Quiz = &next.Quiz
		return nil
	})
}
