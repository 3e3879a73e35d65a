package enrolment

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// When an exam may be sat and for how long are two things. The first is the entrant's end, which an extension moves. The
// second is the entrant's Timer. Work counts until the sooner of the two, so neither needs to know when the other changes.

// timerEnd returns when an entrant's timer runs out, which pauses put off. It is nil where none runs.
func timerEnd(host *contest.Contest, entrant *contest.Entrant) *time.Time {
	if host.TimerMinutes == 0 || !entrant.Timer.Started {
		return nil
	}
	length := time.Duration(host.TimerMinutes+entrant.TimerExtra()) * time.Minute
	return new(score.Shift(score.Shift(*entrant.StartsAt, host.Pauses, nil).Add(length), nil, host.Pauses))
}

// StartTimer starts the caller's personal timer. A repeat does nothing.
func (s *Service) StartTimer(ctx context.Context, seat *contest.Seat) (entrant *contest.Entrant, err error) {
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		if entrant, err = s.contests.CurrentEntrant(ctx, seat); err != nil || entrant.StartsAt != nil {
			return err
		}
		if e.TimerMinutes == 0 {
			return fault.Conflict("no_timer", "This contest has no personal timer.")
		}
		if e.Clock(entrant).Phase(e.Now) != score.Running {
			return fault.Conflict("not_running", "The timer can only be started while the contest runs.")
		}
		if err := s.contests.Opening.Run(ctx, seat); err != nil {
			return err
		}
		entrant.StartsAt, entrant.Timer.Started = &e.Now, true
		entrant.Timer.EndsAt = timerEnd(e.Contest, entrant)
		e.Record("timer_started", "", locale.Say("%s started the timer.", entrant.Name))
		if err := e.NoteOpened(ctx, seat.User.ID); err != nil {
			return err
		}
		return e.SaveEntrant(ctx, entrant)
	})
	return entrant, err
}

// MayFinish reports whether the caller's time in an exam, or under a personal timer, is running.
func MayFinish(seat *contest.Seat, now time.Time) bool {
	return (seat.Exam || seat.TimerMinutes > 0) && seat.Entrant != nil && !seat.AwaitsStart() &&
		seat.Clock(seat.Entrant).Phase(now) == score.Running
}

// Finish ends the caller's time now. A repeat does nothing.
func (s *Service) Finish(ctx context.Context, seat *contest.Seat) (entrant *contest.Entrant, err error) {
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		if entrant, err = s.contests.CurrentEntrant(ctx, seat); err != nil || entrant.Timer.Finished {
			return err
		}
		if !MayFinish(&contest.Seat{Contest: e.Contest, User: seat.User, Entrant: entrant}, e.Now) {
			return fault.Conflict("not_sitting", "Only an exam or a timer that is running can be finished.")
		}
		entrant.Timer.EndsAt, entrant.Timer.Finished = &e.Now, true
		e.Record("finished_early", "", locale.Say("%s finished early.", entrant.Name))
		return e.SaveEntrant(ctx, entrant)
	})
	return entrant, err
}

// FollowTimer gives a contest's new timer to those who have started and not finished early. A shorter one takes away no
// time that has passed.
func (s *Service) FollowTimer(ctx context.Context, e *contest.Edit) error {
	entrants, err := s.contests.AllEntrants(ctx, e.ID)
	for _, entrant := range entrants {
		if !entrant.Timer.Started || entrant.Timer.Finished {
			continue
		}
		end, used := timerEnd(e.Contest, entrant), e.Now
		if old := entrant.Timer.EndsAt; old != nil && old.Before(used) {
			used = *old
		}
		if end != nil && end.Before(used) {
			end = &used
		}
		entrant.Timer.EndsAt = end
		if err := e.SaveEntrant(ctx, entrant); err != nil {
			return err
		}
	}
	return err
}

// followJury brings an entrant's timer into line with what the jury has changed.
func followJury(host *contest.Contest, entrant *contest.Entrant, old *contest.EntrantDetails) {
	same := func(a, b *time.Time) bool { return a == b || a != nil && b != nil && a.Equal(*b) }
	switch {
	// Without a start they can begin again, and an end that the jury gives takes the timer's place.
	case entrant.StartsAt == nil && old.StartsAt != nil, entrant.EndsAt != nil && !same(entrant.EndsAt, old.EndsAt):
		entrant.Timer = contest.Timer{}
	case entrant.TimerExtra() != old.TimerExtra(), !same(entrant.StartsAt, old.StartsAt),
		entrant.Timer.Finished && entrant.ExtraMinutes > old.ExtraMinutes:
		entrant.Timer.EndsAt, entrant.Timer.Finished = timerEnd(host, entrant), false
	}
}
