package problem

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// revisionsPerPage is small, since each is read whole to tell what it changed.
const revisionsPerPage = 25

// Change is one revision in a problem's history.
type Change struct {
	ID        int64     `json:"id"`
	Number    int       `json:"number" doc:"Counts the problem's revisions from 1."`
	Current   bool      `json:"current"`
	CreatedAt time.Time `json:"created_at"`
	Tests     int       `json:"tests"`
	TimeMS    int64     `json:"time_ms"`
	Parts     []string  `json:"parts" doc:"What differs from the one before: kind, limits, tests, subtasks, checker, interactor, files, harness, questions."`
}

// History returns a problem's revisions, newest first.
func (s *Service) History(ctx context.Context, problem *Problem, page db.Page) (changes []Change, next int64, err error) {
	page.Limit = min(cmp.Or(page.Limit, revisionsPerPage), revisionsPerPage)
	var stored []struct {
		ID        int64   `db:"id"`
		CreatedAt db.Time `db:"created_at"`
	}
	err = s.db.Select(ctx, &stored, "SELECT id, created_at FROM problem_revisions WHERE problem_id = ? AND id < ? ORDER BY id DESC",
		problem.ID, page.Below())
	if err != nil {
		return nil, 0, err
	}
	changes = make([]Change, min(len(stored), page.Fetch()))
	for i := range changes {
		revision, err := s.Revision(ctx, stored[i].ID)
		if err != nil {
			return nil, 0, err
		}
		before := revision
		if i+1 < len(stored) {
			if before, err = s.Revision(ctx, stored[i+1].ID); err != nil {
				return nil, 0, err
			}
		}
		changes[i] = Change{
			ID: stored[i].ID, Number: len(stored) - i, Current: stored[i].ID == problem.RevisionID, CreatedAt: stored[i].CreatedAt.Time,
			Tests: len(revision.Tests), TimeMS: revision.Limits.TimeMS, Parts: differences(before, revision),
		}
	}
	changes, next = db.Cut(page, changes, func(change Change) int64 { return change.ID })
	return changes, next, nil
}

func differences(a, b *spec.Revision) []string {
	parts := []string{}
	for _, part := range []struct {
		name string
		a, b any
	}{
		{"kind", a.Kind, b.Kind}, {"limits", []any{a.Limits, a.Passes}, []any{b.Limits, b.Passes}}, {"tests", a.Tests, b.Tests},
		{"subtasks", []any{a.Subtasks, a.Precision, a.Grader}, []any{b.Subtasks, b.Precision, b.Grader}},
		{"checker", a.Checker, b.Checker}, {"interactor", a.Interactor, b.Interactor},
		{"files", [2]string{a.InputFile, a.OutputFile}, [2]string{b.InputFile, b.OutputFile}}, {"harness", a.Harness, b.Harness},
		{"questions", a.Quiz, b.Quiz}, {"project", a.Suite, b.Suite},
	} {
		if !reflect.DeepEqual(part.a, part.b) {
			parts = append(parts, part.name)
		}
	}
	return parts
}

// OwnRevision is Revision for an id that a user gave, which must be one of the problem's.
func (s *Service) OwnRevision(ctx context.Context, problemID, id int64) (*spec.Revision, error) {
	if found, err := s.db.Find(ctx, new(int64), "SELECT id FROM problem_revisions WHERE id = ? AND problem_id = ?", id, problemID); !found {
		return nil, cmp.Or(err, fault.NotFound("revision_not_found", "The problem has no revision %d.", id))
	}
	return s.Revision(ctx, id)
}
