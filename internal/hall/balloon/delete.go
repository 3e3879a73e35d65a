package balloon

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the balloons of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM balloons WHERE contest_id = ?", gone.ID)
}
