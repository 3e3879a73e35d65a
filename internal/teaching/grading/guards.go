package grading

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// cautionIfTooLate tells a grader that a grade would count for nothing as things stand.
func (s *Service) cautionIfTooLate(ctx, caller context.Context, seat *contest.Seat, graded *submission.Submission) error {
	entrant, err := s.contests.Entrant(ctx, seat.ID, graded.EntrantID)
	if err != nil || seat.Clock(entrant).InTime(graded.ReceivedAt.Time) {
		return err
	}
	return fault.Caution(caller, "graded_too_late",
		"This came after the end, so its grade counts only if %s is given more time.", entrant.Name)
}

// KeepGradesInScale refuses to lower a problem's full score beneath a grade that has been given.
func (s *Service) KeepGradesInScale(ctx context.Context, lowered contest.LoweredScore) error {
	var highest int64
	err := s.db.Get(ctx, &highest, "SELECT COALESCE(MAX(g.score), 0) FROM grades g JOIN "+submission.Rows+
		" s ON s.id = g.submission_id WHERE s.problem_id = ?", lowered.ProblemID)
	if err == nil && spec.Score(highest) > lowered.To {
		return gradeAboveFull(spec.Score(highest), lowered.To)
	}
	return err
}

func gradeAboveFull(grade, full spec.Score) error {
	return fault.Conflict("grades_above_full",
		"A grade of %s has been given, so the full score cannot go down to %s. Change such grades first, or the task's points instead.",
		grade, full)
}
