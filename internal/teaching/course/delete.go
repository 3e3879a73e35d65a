package course

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Delete removes a course with its homework, exams and board. Accounts stay, and so does homework that was
// taken out of it before.
func (s *Service) Delete(ctx context.Context, seat *Seat) error {
	return s.change(ctx, seat.ID, func(ctx context.Context, gone *Course) error {
		members, err := s.Members(ctx, gone.ID)
		if err != nil {
			return err
		}
		held, err := s.contests.ContentsOf(ctx, gone.ContestIDs...)
		if err != nil {
			return err
		}
		err = fault.Caution(ctx, "deletes_course",
			"%s will be deleted for good, with its grades and its forum. Members: %d. Homework and exams: %d. Submissions: %d. "+
				"Its problems stay in the library, and all accounts stay.", gone.Title, len(members), len(gone.ContestIDs), held.Submissions)
		if err != nil {
			return err
		}
		for _, id := range gone.ContestIDs {
			if err := s.contests.DeleteByID(ctx, seat.User, id); err != nil {
				return err
			}
		}
		if err := s.Deleting.Run(ctx, gone); err != nil {
			return err
		}
		if err := s.deleteRows(ctx, gone, members); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{
			Code: "course_deleted", Description: locale.Say("Deleted the course %s (%s). Members: %s.", gone.Slug, gone.Title, len(members)),
		})
	})
}

func (s *Service) deleteRows(ctx context.Context, gone *Course, members []Member) error {
	s.ids.Forget(ctx, name.Key(gone.Slug))
	s.courses.Forget(ctx, key(gone.ID))
	for _, member := range members {
		s.roles.Forget(ctx, key(member.UserID))
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM course_contests WHERE course_id = ?", "DELETE FROM course_members WHERE course_id = ?", "DELETE FROM courses WHERE id = ?",
	}, gone.ID)
}

// ForgetContest takes homework that is being deleted out of its course, or of the one that it was once in.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	var courseID int64
	if found, err := s.db.Find(ctx, &courseID, "SELECT course_id FROM course_contests WHERE contest_id = ?", gone.ID); !found {
		return err
	}
	s.courses.Forget(ctx, key(courseID))
	return s.db.Exec(ctx, "DELETE FROM course_contests WHERE contest_id = ?", gone.ID)
}
