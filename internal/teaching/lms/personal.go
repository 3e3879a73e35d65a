package lms

import (
	"context"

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
	}
}
