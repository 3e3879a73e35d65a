package clarification

import (
	"context"

	"podium/internal/core/contest"
)

// ForgetContest deletes the messages of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM clarifications WHERE contest_id = ?", gone.ID)
}
