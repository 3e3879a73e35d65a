package lms

import (
	"context"
	"slices"

	"podium/internal/store/personal"
)

// Personal says what the learning platforms' rows hold of people. A platform keeps the grades that it has been sent.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "lms_roles", User: "user_id", Unique: "course_id, user_id", Export: "course_id, role", Erase: personal.Delete},
			{Table: "lms_grades", User: "user_id", Unique: "contest_id, user_id", Export: "contest_id, points, out_of", Erase: personal.Delete},
		},
		// A launch that waits for a choice belongs to no account yet, so all of them go. Their teachers only have to click again.
		Erase: func(ctx context.Context, _ *personal.Person) error {
			return s.db.Exec(ctx, "DELETE FROM lti_tickets WHERE document LIKE ?", `%"launch":%`)
		},
		Merge: s.mergePeople,
	}
}

// mergePeople has the kept account's grades sent. Its marks and its id at the platform may both be new, and no ledger says so.
func (s *Service) mergePeople(ctx context.Context, pair personal.Pair) error {
	for _, contestID := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(pair.From.Contests, pair.Into.Contests)))) {
		if known, err := s.columnOf(ctx, contestID); err != nil {
			return err
		} else if known == nil {
			continue
		}
		// A message for a student who has no grade there is dropped when its turn comes.
		if err := s.queue(ctx, contestID, pair.Into.UserID); err != nil {
			return err
		}
		if err := s.askForReview(ctx, "contest_id", contestID); err != nil {
			return err
		}
	}
	return nil
}
