package grading

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Question is a new problem of the kind manual.
type Question struct {
	Title     string     `json:"title"`
	Statement string     `json:"statement,omitempty" doc:"Markdown."`
	Points    spec.Score `json:"points,omitempty" doc:"What it is graded out of; 100 by default."`
	Label     string     `json:"label,omitempty" doc:"The next free letter by default."`
}

// Ask writes a private problem that is graded by hand, and places it in a contest.
func (s *Service) Ask(ctx context.Context, seat *contest.Seat, question Question, language string) (task *contest.Task, err error) {
	if question.Points < 0 {
		return nil, fault.Invalid("invalid_score", "The score must be from 0 to %s.", spec.MaxScore)
	}
	if err := name.Prose(locale.Say("The statement"), question.Statement, name.MaxProse); err != nil {
		return nil, err
	}
	pack := spec.Package{Title: question.Title, Statements: []spec.Statement{{Language: language, Markdown: question.Statement}}}
	// Nothing is run, so of the limits and the checker that every revision has, only the size matters.
	pack.Revision = spec.Revision{
		Kind:     spec.Manual,
		Limits:   spec.Limits{TimeMS: 1, MemoryKB: 1, OutputKB: 1, SourceKB: spec.Manual.Traits().SourceKB},
		Checker:  spec.Checker{Convention: spec.Lines},
		Subtasks: []spec.Subtask{{Name: "answer", Points: cmp.Or(question.Points, spec.FullScore), Aggregate: spec.Sum}},
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.ledger.Append(ctx, seat.ID); err != nil {
			return err
		}
		if pack.Slug, err = s.problems.FreeSlug(ctx, name.Slug(question.Title)); err != nil {
			return err
		}
		created, err := s.problems.Create(ctx, seat.User, pack)
		if err == nil {
			task, err = s.contests.AddTask(ctx, seat, created, contest.TaskSettings{Label: question.Label})
		}
		return err
	})
	return task, err
}
