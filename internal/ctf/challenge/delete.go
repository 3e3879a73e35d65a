package challenge

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the bought hints of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx,
		"DELETE FROM hint_purchases WHERE entrant_id IN (SELECT id FROM "+contest.EntrantRows+" e WHERE contest_id = ?)", gone.ID)
}
