package contest

import (
	"context"
	"time"

	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// StartNow brings the start forward to this moment. The contest keeps its length, so its other times come earlier too.
func (s *Service) StartNow(ctx context.Context, seat *Seat) (*Contest, error) {
	return s.update(ctx, seat, func(e *Edit) error {
		if e.Clock(nil).Phase(e.Now) != score.Upcoming {
			return fault.Conflict("already_started", "The contest has already started.")
		}
		early := e.Now.Sub(e.StartsAt)
		moved := func(at *time.Time) *time.Time {
			if at == nil {
				return nil
			}
			return new(at.Add(early))
		}
		e.StartsAt, e.FreezesAt, e.DueAt, e.EndsAt = e.Now, moved(e.FreezesAt), moved(e.DueAt), e.EndsAt.Add(early)
		return nil
	})
}

// FreezeNow freezes the board from this moment. A freeze that has begun stays as it is, or it would uncover results.
func (s *Service) FreezeNow(ctx context.Context, seat *Seat) (*Contest, error) {
	return s.updateRunning(ctx, seat, func(e *Edit) {
		if e.FreezesAt == nil || e.FreezesAt.After(e.Now) || !e.UnfrozenAt.IsZero() {
			e.FreezesAt = new(e.Now)
		}
	})
}

// EndNow brings the end forward to this moment. A freeze that was still to come never does.
func (s *Service) EndNow(ctx context.Context, seat *Seat) (*Contest, error) {
	return s.updateRunning(ctx, seat, func(e *Edit) {
		e.EndsAt = e.Now
		if e.FreezesAt != nil && e.FreezesAt.After(e.Now) {
			e.FreezesAt = nil
		}
		if e.DueAt != nil && e.DueAt.After(e.Now) {
			e.DueAt = new(e.Now)
		}
	})
}

func (s *Service) updateRunning(ctx context.Context, seat *Seat, apply func(*Edit)) (*Contest, error) {
	return s.update(ctx, seat, func(e *Edit) error {
		if e.Clock(nil).Phase(e.Now) != score.Running {
			return fault.Conflict("not_running", "That can be done only while the clock runs.")
		}
		apply(e)
		return nil
	})
}
