package archive

import (
	"context"

	"podium/internal/core/problem"
)

// ForgetSubmissions lets go of submissions that are being deleted, and has their authors' tallies counted again.
func (s *Service) ForgetSubmissions(ctx context.Context, ids []int64) error {
	var tallies []tally
	err := s.db.Select(ctx, &tallies, "SELECT DISTINCT user_id, problem_id FROM archive_submissions WHERE submission_id IN (?)", ids)
	if err != nil {
		return err
	}
	for _, one := range tallies {
		s.outdate(ctx, one.ProblemID, one.UserID)
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM archive_submissions WHERE submission_id IN (?)",
		"DELETE FROM archive_errors WHERE submission_id IN (?)",
	}, ids)
}

// ForgetProblem unlists a problem that is being deleted.
func (s *Service) ForgetProblem(ctx context.Context, gone *problem.Problem) error {
	s.cards.Forget(ctx, "")
	s.judgeErrors.Forget(ctx, "")
	return s.db.Exec(ctx, "DELETE FROM archive_problems WHERE problem_id = ?", gone.ID)
}
