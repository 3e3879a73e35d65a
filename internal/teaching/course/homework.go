package course

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// MaxHomework bounds the homework and exams of one course.
const MaxHomework = 500

// Homework returns a course's homework and exams in the order in which they are due, usually
// without a query.
func (s *Service) Homework(ctx context.Context, course *Course) (all []*contest.Contest, err error) {
	all = make([]*contest.Contest, len(course.ContestIDs))
	for i, id := range course.ContestIDs {
		if all[i], err = s.contests.ByID(ctx, id); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(all, func(a, b *contest.Contest) int { return cmp.Compare(a.Clock(nil).Deadline(), b.Clock(nil).Deadline()) })
	return all, nil
}

// Assign makes a contest under the homework rules, with the course's members in it. Without a slug
// it is numbered after the course's, without a start it opens now, and without an end it ends when due.
func (s *Service) Assign(ctx context.Context, seat *Seat, settings contest.Settings) (assigned *contest.Contest, err error) {
	if settings.EndsAt.IsZero() && settings.DueAt == nil {
		return nil, fault.Invalid("invalid_schedule", "Homework needs a due time or an end.")
	}
	if settings.StartsAt.IsZero() {
		settings.StartsAt = time.Now()
	}
	settings.Rules = cmp.Or(settings.Rules, event.Homework)
	err = s.change(ctx, seat.ID, func(ctx context.Context, course *Course) error {
		if len(course.ContestIDs) >= MaxHomework {
			return fault.Conflict("too_much_homework", "A course can have at most %d pieces of homework.", MaxHomework)
		}
		if settings.Slug == "" {
			if settings.Slug, err = s.freeSlug(ctx, course); err != nil {
				return err
			}
		}
		class, err := s.class(ctx, course)
		if err != nil {
			return err
		}
		if assigned, err = s.contests.Create(ctx, seat.User, settings); err != nil {
			return err
		}
		s.courses.Forget(ctx, key(course.ID))
		if err := s.db.Exec(ctx, "INSERT INTO course_contests (contest_id, course_id) VALUES (?, ?)", assigned.ID, course.ID); err != nil {
			return err
		}
		assigned, err = s.enrolment.SeatClass(ctx, assigned.ID, course.ID, seat.User, class)
		return err
	})
	return assigned, err
}

// Unassign takes homework out of a course. It stays, with all that was sent to it, as a private
// contest of its jury.
func (s *Service) Unassign(ctx context.Context, seat *Seat, slug string) error {
	return s.change(ctx, seat.ID, func(ctx context.Context, course *Course) error {
		homework, err := s.contests.BySlug(ctx, slug)
		if err != nil || homework.CourseID != course.ID {
			return cmp.Or(err, contest.NotFound(slug))
		}
		class, err := s.class(ctx, course)
		if err != nil {
			return err
		}
		for i := range class {
			class[i].Student = false
		}
		if _, err := s.enrolment.SeatClass(ctx, homework.ID, 0, seat.User, class); err != nil {
			return err
		}
		s.courses.Forget(ctx, key(course.ID))
		if err := s.db.Exec(ctx, "UPDATE course_contests SET is_removed = TRUE WHERE contest_id = ?", homework.ID); err != nil {
			return err
		}
		return s.audit.Record(ctx, homework.ID, seat.User, audit.Action{
			Code: "homework_removed", Description: locale.Say("Took %s out of the course %s.", homework.Slug, course.Slug),
		})
	})
}

// demoteInRemoved gives former staff their new places on the juries of homework that has left the course.
func (s *Service) demoteInRemoved(ctx context.Context, course *Course, by *account.User, former []enrolment.Classmate) error {
	if len(former) == 0 {
		return nil
	}
	for _, id := range course.removedIDs {
		_, err := s.contests.Change(ctx, id, by, func(ctx context.Context, e *contest.Edit) error {
			for _, mate := range former {
				if e.Jury[mate.User.ID] == "" {
					continue
				}
				if err := e.SetJuror(ctx, mate.User, mate.Jury); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) class(ctx context.Context, course *Course) ([]enrolment.Classmate, error) {
	members, err := s.Members(ctx, course.ID)
	class := make([]enrolment.Classmate, len(members))
	for i, member := range members {
		class[i] = placement{&account.User{ID: member.UserID, Name: member.Name}, member}.classmate()
	}
	return class, err
}

func (s *Service) freeSlug(ctx context.Context, course *Course) (string, error) {
	for number := len(course.ContestIDs) + 1; ; number++ {
		slug := fmt.Sprintf("%.56s-%d", course.Slug, number)
		if _, err := s.contests.BySlug(ctx, slug); fault.Is(err, fault.KindNotFound) {
			return slug, nil
		} else if err != nil {
			return "", err
		}
	}
}
