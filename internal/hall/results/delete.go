package results

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the final tables of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM final_tables WHERE contest_id = ?", gone.ID)
}
