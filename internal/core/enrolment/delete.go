package enrolment

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the awards, penalties and former members of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM adjustments WHERE entrant_id IN (SELECT id FROM " + contest.EntrantRows + " e WHERE contest_id = ?)",
		"DELETE FROM former_members WHERE contest_id = ?",
	}, gone.ID)
}
