package grading

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/people/inbox"
)

// ForgetContest deletes the rubrics, the graders' turns, the adjustments and the release of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	if err := s.inbox.Withdraw(ctx, inbox.GradesReleased, gone.ID); err != nil {
		return err
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM grade_releases WHERE contest_id = ?",
		"DELETE FROM rubric_items WHERE contest_id = ?",
		"DELETE FROM personal_adjustments WHERE contest_id = ?",
		"DELETE FROM grading_turns WHERE contest_id = ?",
	}, gone.ID)
}

// ForgetSubmissions deletes the grades, comments and regrade requests of submissions that are being deleted.
func (s *Service) ForgetSubmissions(ctx context.Context, ids []int64) error {
	if err := s.inbox.Withdraw(ctx, inbox.RegradeAnswered, ids...); err != nil {
		return err
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM grades WHERE submission_id IN (?)",
		"DELETE FROM line_comments WHERE submission_id IN (?)",
		"DELETE FROM regrade_requests WHERE submission_id IN (?)",
	}, ids)
}
