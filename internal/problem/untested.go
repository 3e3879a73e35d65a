package problem

import (
	"context"

	"podium/internal/account"
	"podium/internal/db"
	"podium/internal/name"
	"podium/internal/spec"
)

// CreateUntested adds a private problem that is known only from a contest's record. It has no tests,
// so it is not ready, and submissions to it wait.
func (s *Service) CreateUntested(ctx context.Context, owner *account.User, slug, title string, timeMS int64, fullScore spec.Score) (*Problem, error) {
	problem := &Problem{Slug: slug, Title: title, Kind: spec.Batch, OwnerID: owner.ID, CreatedAt: db.Now()}
	// A record gives only the time limit. The others are the ICPC's usual ones.
	limits := spec.Limits{TimeMS: timeMS, MemoryKB: 2048 << 10, OutputKB: 8 << 10, SourceKB: 128}
	revision := spec.Revision{Kind: spec.Batch, Limits: limits, Checker: spec.Checker{Convention: spec.Tokens}}
	if fullScore != spec.FullScore {
		revision.Subtasks = []spec.Subtask{{Name: "all", Points: fullScore, Aggregate: spec.Sum}}
	}
	if err := problem.check(); err != nil {
		return nil, err
	}
	return problem, s.db.Tx(ctx, func(ctx context.Context) (err error) {
		problem.ID, err = s.db.Insert(ctx, `INSERT INTO problems (slug, slug_key, title, kind, owner_id, is_public, revision_id, is_ready, details, created_at)
			VALUES (?, ?, '', '', ?, FALSE, 0, FALSE, '', ?)`, slug, name.Key(slug), owner.ID, problem.CreatedAt)
		if err != nil {
			return s.explainDuplicate(err, problem)
		}
		problem.RevisionID, err = s.db.Insert(ctx, "INSERT INTO problem_revisions (problem_id, document, created_at) VALUES (?, ?, ?)",
			problem.ID, db.AsJSON(revision), db.Now())
		if err != nil {
			return err
		}
		return s.save(ctx, problem, nil)
	})
}
