package grading

import (
	"context"

	"podium/internal/core/submission"
	"podium/internal/people/account"
	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// Personal says what the grading holds of people. Marks stay, and so does what an erased grader has written to others.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "grades", Submission: "submission_id", Erase: "remark = ''"},
			{Table: "grades", User: "user_id", Export: "graded_at, contest_id"},
			{Table: "line_comments", Submission: "submission_id", Erase: personal.Delete},
			{Table: "line_comments", User: "user_id"},
			{Table: "regrade_requests", Submission: "submission_id", Erase: personal.Delete},
			{Table: "regrade_requests", User: "user_id", Export: "asked_at, submission_id, text, answer", Erase: personal.Delete},
			{Table: "grading_turns", User: "user_id", Unique: "contest_id, user_id", Erase: personal.Delete},
			{Table: "personal_adjustments", User: "user_id", Unique: "contest_id, user_id", Erase: personal.Delete},
			{Table: "personal_adjustments", User: "user_id", Only: isReleased, Export: "contest_id, points, reason"},
		},
		Export: s.exportFeedback,
	}
}

const isReleased = "contest_id IN (SELECT contest_id FROM grade_releases)"

func (s *Service) exportFeedback(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
	for _, id := range person.Submissions {
		feedback, err := s.Feedback(ctx, &account.User{ID: person.UserID}, id)
		if err == nil && (feedback.Grade != nil || len(feedback.Comments) > 0) {
			err = archive.JSON(submission.ExportFolder(id)+"feedback.json", feedback)
		}
		if err != nil && !fault.Is(err, fault.KindNotFound) {
			return err
		}
	}
	return nil
}
