package contest

import (
	"context"
	"slices"
	"time"

	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Pause stops a running contest's clock, and its submissions, until Resume.
func (s *Service) Pause(ctx context.Context, seat *Seat, reason string) (*Contest, error) {
	return s.changePauses(ctx, seat, reason, func(e *Edit, pauses []event.Pause) ([]event.Pause, error) {
		if e.Clock(nil).Phase(e.Now) != score.Running {
			return nil, fault.Conflict("not_running", "Only a running contest can be paused.")
		}
		e.Record("contest_paused", reason, locale.Say("Paused the contest."))
		return append(pauses, event.Pause{From: e.Now}), nil
	})
}

// Resume ends the pause. The freeze and the end come later by its length.
func (s *Service) Resume(ctx context.Context, seat *Seat, reason string) (*Contest, error) {
	return s.changePauses(ctx, seat, reason, func(e *Edit, pauses []event.Pause) ([]event.Pause, error) {
		if len(pauses) == 0 || pauses[len(pauses)-1].Until != nil {
			return nil, fault.Conflict("not_paused", "The contest is not paused.")
		}
		pauses[len(pauses)-1].Until = &e.Now
		e.Record("contest_resumed", reason, locale.Say("Resumed the contest."))
		return pauses, nil
	})
}

// RemoveInterval takes an interval out of contest time, as if the contest had been paused for it.
func (s *Service) RemoveInterval(ctx context.Context, seat *Seat, from, until time.Time, reason string) (*Contest, error) {
	if err := checkTimes(&from, &until); err != nil {
		return nil, err
	}
	return s.changePauses(ctx, seat, reason, func(e *Edit, pauses []event.Pause) ([]event.Pause, error) {
		pauses = append(pauses, event.Pause{From: stored(from), Until: new(stored(until))})
		slices.SortFunc(pauses, func(a, b event.Pause) int { return a.From.Compare(b.From) })
		e.Record("interval_removed", reason,
			locale.Say("Removed the interval from %s to %s.", stored(from).Format(time.RFC3339), stored(until).Format(time.RFC3339)))
		return pauses, nil
	})
}

// RestoreInterval puts a pause, counted from 1, back into contest time.
func (s *Service) RestoreInterval(ctx context.Context, seat *Seat, number int64, reason string) (*Contest, error) {
	return s.changePauses(ctx, seat, reason, func(e *Edit, pauses []event.Pause) ([]event.Pause, error) {
		if number < 1 || number > int64(len(pauses)) {
			return nil, fault.NotFound("pause_not_found", "The contest has no pause %d.", number)
		}
		e.Record("interval_restored", reason, locale.Say("Restored the interval from %s.", pauses[number-1].From.Format(time.RFC3339)))
		return slices.Delete(pauses, int(number-1), int(number)), nil
	})
}

func (s *Service) changePauses(
	ctx context.Context, seat *Seat, reason string, work func(*Edit, []event.Pause) ([]event.Pause, error),
) (*Contest, error) {
	if err := audit.RequireReason(reason); err != nil {
		return nil, err
	}
	return s.Change(ctx, seat.ID, seat.User, func(ctx context.Context, e *Edit) error {
		before := e.Pauses
		after, err := work(e, slices.Clone(before))
		if err != nil {
			return err
		}
		moved := score.WithPauses(e.Scoring(), after)
		e.Pauses, e.FreezesAt, e.DueAt, e.EndsAt = moved.Pauses, moved.FreezesAt, moved.DueAt, moved.EndsAt
		return s.shiftOwnEnds(ctx, e, before)
	})
}

// shiftOwnEnds gives entrants who have an end of their own the same time back as everyone else.
func (s *Service) shiftOwnEnds(ctx context.Context, e *Edit, before []event.Pause) error {
	entrants, err := s.AllEntrants(ctx, e.ID)
	if err != nil {
		return err
	}
	for _, entrant := range entrants {
		isTimed := entrant.Timer.EndsAt != nil && !entrant.Timer.Finished
		if isTimed {
			entrant.Timer.EndsAt = new(score.Shift(*entrant.Timer.EndsAt, before, e.Pauses))
		}
		if entrant.EndsAt != nil {
			entrant.EndsAt = new(score.Shift(*entrant.EndsAt, before, e.Pauses))
		}
		if isTimed || entrant.EndsAt != nil {
			if err := e.SaveEntrant(ctx, entrant); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unfreeze shows the public all that the freeze hides, also before the end. A repeat does nothing.
func (s *Service) Unfreeze(ctx context.Context, seat *Seat) (*Contest, error) {
	return s.Change(ctx, seat.ID, seat.User, func(_ context.Context, e *Edit) error {
		if e.UnfrozenAt.IsZero() {
			e.UnfrozenAt = e.Now
			e.Append(event.Unfreeze(e.Now))
			e.Record("board_unfrozen", "", locale.Say("Unfroze the board."))
		}
		return nil
	})
}

// MarkFinal records that an ended contest's results are final, unless they already are. Under the
// contest's lock it calls settle, which refuses or stores the table. Podium itself passes no user.
func (s *Service) MarkFinal(
	ctx context.Context, id int64, by *account.User, settle func(context.Context, *Contest) error,
) (*Contest, error) {
	return s.Change(ctx, id, by, func(ctx context.Context, e *Edit) error {
		if !e.FinalizedAt.IsZero() {
			return nil
		}
		if e.Clock(nil).Phase(e.Now) != score.Ended {
			return fault.Conflict("not_ended", "The results cannot be final before the contest has ended.")
		}
		if err := settle(ctx, e.Contest); err != nil {
			return err
		}
		// The timer may not have recorded the end yet, and that must come first.
		e.takeSteps()
		e.FinalizedAt = e.Now
		e.Append(event.Finalize(e.Now))
		e.Record("results_finalized", "", locale.Say("Made the results final."))
		return nil
	})
}
