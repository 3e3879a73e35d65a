package enrolment

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// OwnGroup is a student's group, as its members see it.
type OwnGroup struct {
	Name      string   `json:"name,omitempty" doc:"Left out for one who works alone."`
	Members   []string `json:"members,omitempty" doc:"Their names on the roster."`
	Code      string   `json:"code,omitempty" doc:"With which classmates join, while they can."`
	MayChange bool     `json:"may_change" doc:"The caller can found, join or leave a group."`
}

// OwnGroup returns the caller's group in a course's homework.
func (s *Service) OwnGroup(ctx context.Context, seat *contest.Seat) (own OwnGroup, err error) {
	if seat.CourseID == 0 || seat.Entrant == nil {
		return own, contest.ErrNotEntered
	}
	refusal := s.checkMayRegroup(ctx, seat.Contest, seat.Entrant)
	if refusal != nil && fault.As(refusal) == nil {
		return own, refusal
	}
	own.MayChange = refusal == nil
	if !seat.Entrant.IsWorkGroup() {
		return own, nil
	}
	students, err := s.Students(ctx, seat.Contest)
	own.Name = seat.Entrant.Name
	for _, student := range students {
		if student.In.ID == seat.Entrant.ID {
			own.Members = append(own.Members, student.Name)
		}
	}
	if own.MayChange && len(own.Members) < seat.TeamSize {
		own.Code = seat.Entrant.Invitation
	}
	return own, err
}

// checkMayRegroup refuses to let a student come to an entrant or go from it wherever that could shed a mark, a timer or spent
// attempts, or carry a group's work away.
func (s *Service) checkMayRegroup(ctx context.Context, host *contest.Contest, entrant *contest.Entrant) error {
	if host.TeamSize == 1 || host.Exam || host.TimerMinutes > 0 || entrant.IsWorkGroup() && entrant.Listed || entrant.Cheated ||
		entrant.Banned || host.Clock(entrant).Phase(time.Now()) == score.Ended {
		return fault.Forbidden("groups_fixed", "Only your teacher can change this group.")
	}
	if !entrant.IsWorkGroup() && !slices.ContainsFunc(host.Tasks, func(task *contest.Task) bool { return task.Attempts > 0 }) {
		return nil
	}
	if handedIn, err := s.hasCompeted(ctx, entrant.ID); !handedIn {
		return err
	}
	return fault.Conflict("groups_fixed", "%s has handed something in, so only your teacher can change the group.", entrant.Name)
}

// GroupWish is a student's wish to found a group, or to join one.
type GroupWish struct {
	Name string `json:"name,omitempty" doc:"Of a group to found."`
	Code string `json:"code,omitempty" doc:"Of a group to join, instead."`
}

// JoinGroup puts the caller into a new group, or into the one that has the code.
func (s *Service) JoinGroup(ctx context.Context, seat *contest.Seat, wish GroupWish) error {
	return s.regroup(ctx, seat, func(ctx context.Context, r *room, _ *Student) (*contest.Entrant, error) {
		if wish.Code != "" {
			return r.groupWithRoom(ctx, wish.Code)
		}
		group := newWorkGroup(wish.Name)
		if err := name.RequiredLine(locale.Say("A group's name"), &group.Name); err != nil {
			return nil, err
		}
		if err := checkNameIsFree(ctx, r.edit, group); err != nil {
			return nil, err
		}
		return group, r.edit.SaveEntrant(ctx, group)
	})
}

// LeaveGroup lets the caller work alone again. A repeat does nothing.
func (s *Service) LeaveGroup(ctx context.Context, seat *contest.Seat) error {
	return s.regroup(ctx, seat, func(_ context.Context, _ *room, student *Student) (*contest.Entrant, error) { return student.Own, nil })
}

// regroup moves the caller to where choose says. The limit on their changes also bounds guessing at codes.
func (s *Service) regroup(
	ctx context.Context, seat *contest.Seat, choose func(context.Context, *room, *Student) (*contest.Entrant, error),
) error {
	if err := s.countOwnChange(seat.User.ID); err != nil {
		return err
	}
	caller := ctx
	return s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		r, err := s.openRoom(ctx, e)
		if err != nil {
			return err
		}
		student := r.students[name.Key(seat.User.Name)]
		if student == nil || seat.Observes() {
			return contest.ErrNotEntered
		}
		if err := s.checkMayRegroup(ctx, e.Contest, student.In); err != nil {
			return err
		}
		to, err := choose(ctx, r, student)
		if err != nil {
			return err
		}
		if err := r.move(ctx, student, to); err != nil {
			return err
		}
		return r.close(ctx, caller)
	})
}

func (r *room) groupWithRoom(ctx context.Context, code string) (*contest.Entrant, error) {
	group, err := r.contests.TeamByInvitation(ctx, r.edit.ID, code)
	if group == nil || !group.IsWorkGroup() {
		return nil, cmp.Or(err, fault.Forbidden("wrong_invitation", "No group here has that code. Ask one of its members for it."))
	}
	members := 0
	for _, student := range r.students {
		if student.In.ID == group.ID {
			members++
		}
	}
	if members >= r.edit.TeamSize {
		return nil, fault.Conflict("team_full", "%s is full: a group has at most %d members.", group.Name, r.edit.TeamSize)
	}
	return group, r.checkMayRegroup(ctx, r.edit.Contest, group)
}
