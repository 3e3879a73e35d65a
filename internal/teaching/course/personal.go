package course

import (
	"context"

	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// Personal says what the courses hold of people. An erased person leaves them, but a course must keep a teacher.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "course_members", User: "user_id", Unique: "course_id, user_id", Erase: personal.Delete},
		},
		Find: func(ctx context.Context, person *personal.Person) error {
			places, err := s.placesOf(ctx, person)
			for _, place := range places {
				person.Names = append(person.Names, place.DisplayName)
			}
			return err
		},
		Export: func(ctx context.Context, person *personal.Person, archive *personal.Archive) error {
			places, err := s.placesOf(ctx, person)
			if len(places) == 0 {
				return err
			}
			return archive.JSON("courses.json", places)
		},
		Erase: s.refuseLastTeacher,
		Merge: s.mergePeople,
	}
}

// place is what a person is in one course.
type place struct {
	CourseID    int64  `json:"course_id" db:"course_id"`
	Slug        string `json:"slug" db:"slug_key"`
	Role        Role   `json:"role" db:"role"`
	DisplayName string `json:"display_name" db:"display_name"`
	Section     string `json:"section,omitempty" db:"section"`
}

func (s *Service) placesOf(ctx context.Context, person *personal.Person) (places []place, err error) {
	err = s.db.Select(ctx, &places, `SELECT m.course_id, c.slug_key, m.role, m.display_name, m.section
		FROM course_members m JOIN courses c ON c.id = m.course_id WHERE m.user_id = ? ORDER BY m.course_id`, person.UserID)
	return places, err
}

func (s *Service) refuseLastTeacher(ctx context.Context, person *personal.Person) error {
	places, err := s.placesOf(ctx, person)
	for _, place := range places {
		if err := s.Lock(ctx, place.CourseID); err != nil {
			return err
		}
		if othersTeach, err := s.othersTeach(ctx, place.CourseID, person.UserID); err != nil {
			return err
		} else if !othersTeach {
			return fault.Conflict("last_teacher", "%s is the only teacher of the course %s. Appoint another, or delete the course.",
				person.UserName, place.Slug)
		}
	}
	s.roles.Forget(ctx, key(person.UserID))
	return err
}

// mergePeople refuses two accounts that stand differently in a course, since each role has its own places in the homework.
func (s *Service) mergePeople(ctx context.Context, pair personal.Pair) error {
	places, err := s.placesOf(ctx, pair.From)
	for _, place := range places {
		if err := s.Lock(ctx, place.CourseID); err != nil {
			return err
		}
		differ, err := s.db.Find(ctx, new(int64), "SELECT user_id FROM course_members WHERE course_id = ? AND user_id = ? AND role <> ?",
			place.CourseID, pair.Into.UserID, string(place.Role))
		if differ {
			return fault.Conflict("roles_differ", "The two accounts have different roles in the course %s. Give them the same first.", place.Slug)
		} else if err != nil {
			return err
		}
	}
	s.roles.Forget(ctx, key(pair.Into.UserID))
	return err
}
