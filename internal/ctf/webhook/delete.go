package webhook

import (
	"context"
	"strconv"

	"podium/internal/core/contest"
)

// ForgetContest deletes the webhooks of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	s.hooks.Forget(ctx, strconv.FormatInt(gone.ID, 10))
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM webhook_deliveries WHERE webhook_id IN (SELECT id FROM webhooks WHERE contest_id = ?)",
		"DELETE FROM webhooks WHERE contest_id = ?",
	}, gone.ID)
}
