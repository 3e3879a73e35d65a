package grading

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/teaching/course"
)

// Assignment is one homework as it stands for one member of its course.
type Assignment struct {
	Course   string      `json:"course" doc:"The course's title."`
	Slug     string      `json:"slug"`
	Title    string      `json:"title"`
	Exam     bool        `json:"exam,omitempty"`
	Weight   spec.Score  `json:"weight"`
	Phase    score.Phase `json:"phase"`
	StartsAt time.Time   `json:"starts_at"`
	// DueAt and EndsAt are the caller's own, and zero while a pause holds them off.
	DueAt    time.Time `json:"due_at,omitzero"`
	EndsAt   time.Time `json:"ends_at,omitzero"`
	Overdue  bool      `json:"overdue,omitempty" doc:"The late period has begun."`
	Extended bool      `json:"extended,omitempty"`

	Points spec.Score `json:"points" doc:"What the caller has earned, with released grades and shown tests only."`
	OutOf  spec.Score `json:"out_of"`
	Tasks  int        `json:"tasks"`
	Tried  int        `json:"tried" doc:"The tasks that the caller has submitted to."`
}

func momentOf(micros int64) time.Time {
	if micros == score.Never {
		return time.Time{}
	}
	return time.UnixMicro(micros).UTC()
}

// Assignments returns a course's homework as it stands for the caller, and their weighted total so far.
func (s *Service) Assignments(ctx context.Context, member *course.Seat) ([]Assignment, spec.Score, error) {
	all, err := s.assignments(ctx, member, true)
	var total weightedTotal
	for _, one := range all {
		total.add(one.Points, one.OutOf, one.Weight)
	}
	return all, total.percent(), err
}

// Due returns what the user has entered, and has not ended, in the courses of which the user is a student, the soonest first.
func (s *Service) Due(ctx context.Context, user *account.User) (due []Assignment, err error) {
	seats, err := s.courses.Of(ctx, user)
	for _, member := range seats {
		if member.Role != course.Student {
			continue
		}
		open, err := s.assignments(ctx, member, false)
		if err != nil {
			return nil, err
		}
		due = append(due, open...)
	}
	slices.SortStableFunc(due, func(a, b Assignment) int { return a.DueAt.Compare(b.DueAt) })
	return due, err
}

func (s *Service) assignments(ctx context.Context, member *course.Seat, withEnded bool) (all []Assignment, err error) {
	adjustments, err := s.OwnAdjustments(ctx, member.User)
	if err != nil {
		return nil, err
	}
	homework, err := s.courses.Homework(ctx, member.Course)
	for _, host := range homework {
		seat, err := s.contests.Seat(ctx, host, member.User)
		if err != nil {
			return nil, err
		}
		one := scheduleOf(seat)
		if (one.Phase == score.Ended || seat.Entrant == nil) && !withEnded {
			continue
		}
		one.Course = member.Title
		if err := s.boards.Read(ctx, host.ID, func(b *board.Board) { one.addPoints(b, seat, adjustments[host.ID]) }); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, err
}

// addPoints is the one rule of what a student may know of their mark.
func (a *Assignment) addPoints(b *board.Board, seat *contest.Seat, released PersonalAdjustment) {
	row, _ := b.OwnRow(seat.EntrantID(), time.Now())
	a.Tasks, a.Tried = len(b.Tasks(board.Public)), len(row.Cells)
	// As in the grade book, which has the points of a task that is held back, and none of one who is banned or hidden.
	a.Points, a.OutOf = released.applied(b.OwnTotal(seat.EntrantID(), time.Now())), worth(b.MarkedTasks())
}

func scheduleOf(seat *contest.Seat) Assignment {
	clock, now := seat.Clock(seat.Entrant), time.Now()
	return Assignment{
		Slug: seat.Slug, Title: seat.Title, Exam: seat.Exam, Weight: seat.Weighs(), Phase: clock.Phase(now),
		StartsAt: momentOf(clock.Start), DueAt: momentOf(clock.Deadline()), EndsAt: momentOf(clock.End),
		Overdue: clock.Late(now) && clock.InTime(now), Extended: seat.Entrant != nil && seat.Entrant.ExtraMinutes > 0,
	}
}
