package printing

import (
	"context"
	"strconv"

	"podium/internal/core/contest"
)

// ForgetContest deletes the printouts and the rules of printing of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.rules.Delete(ctx, strconv.FormatInt(gone.ID, 10)); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM printouts WHERE contest_id = ?", gone.ID)
}
