package virtual

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the virtual runs of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM virtual_runs WHERE contest_id = ?", gone.ID)
}
