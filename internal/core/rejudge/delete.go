package rejudge

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
)

// ForgetSubmissions deletes the new results of submissions that are being deleted.
func (s *Service) ForgetSubmissions(ctx context.Context, ids []int64) error {
	return s.db.Exec(ctx, "DELETE FROM rejudge_items WHERE submission_id IN (?)", ids)
}

// ForgetContest deletes the rejudges of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM rejudge_items WHERE rejudge_id IN (SELECT id FROM rejudges WHERE contest_id = ?)",
		"DELETE FROM rejudges WHERE contest_id = ?",
	}, gone.ID)
}

// ForgetProblem deletes the rejudges of a problem that is being deleted.
func (s *Service) ForgetProblem(ctx context.Context, gone *problem.Problem) error {
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM rejudge_items WHERE rejudge_id IN (SELECT id FROM rejudges WHERE problem_id = ?)",
		"DELETE FROM rejudges WHERE problem_id = ?",
	}, gone.ID)
}
