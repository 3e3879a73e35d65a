package flagcheck

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the key and the shared flags of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM flag_keys WHERE contest_id = ?",
		"DELETE FROM shared_flags WHERE contest_id = ?",
	}, gone.ID)
}
