package problem

import (
	"context"

	"podium/internal/model/spec"
	"podium/internal/people/account"
)

// CreateUntested adds a private problem that is known only from a contest's record. It has no tests,
// so it is not ready, and submissions to it wait.
func (s *Service) CreateUntested(
	ctx context.Context, owner *account.User, slug, title string, timeMS int64, fullScore spec.Score,
) (*Problem, error) {
	// A record gives only the time limit. The others are the ICPC's usual ones.
	limits := spec.Limits{TimeMS: timeMS, MemoryKB: 2048 << 10, OutputKB: 8 << 10, SourceKB: 128}
	revision := spec.Revision{Kind: spec.Batch, Limits: limits, Checker: spec.Checker{Convention: spec.Tokens}}
	if fullScore != spec.FullScore {
		revision.Subtasks = []spec.Subtask{{Name: "all", Points: fullScore, Aggregate: spec.Sum}}
	}
	return s.Create(ctx, owner, spec.Package{Slug: slug, Title: title, Revision: revision})
}
