package contest

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/store/db"
)

type timedStep struct {
	// name is what State.Reached knows the step by.
	name string
	step event.Step
	// at is in Unix microseconds, or score.Never.
	at int64
}

func (c *Contest) timedSteps() []timedStep {
	clock := c.Clock(nil)
	steps := []timedStep{{"start", event.StepStart, clock.Start}}
	for _, task := range c.Tasks {
		if task.ReleasesAt != nil && !task.Held {
			steps = append(steps, timedStep{"release " + key(task.ID), event.StepRelease, max(clock.Start, task.ReleasesAt.UnixMicro())})
		}
	}
	steps = append(steps, timedStep{"freeze", event.StepFreeze, clock.Freeze}, timedStep{"end", event.StepEnd, clock.End})
	if c.SealedUntil != nil {
		steps = append(steps, timedStep{"last end", event.StepEnd, c.SealedUntil.UnixMicro()})
	}
	return steps
}

// takeSteps records each step that is due and was not recorded before, and returns when the next
// is. A step whose time has been moved into the future will be taken again.
func (e *Edit) takeSteps() (next time.Time) {
	var reached []string
	for _, step := range e.timedSteps() {
		switch at := time.UnixMicro(step.at); {
		case step.at == score.Never:
		case at.After(e.Now):
			if next.IsZero() || at.Before(next) {
				next = at
			}
		default:
			reached = append(reached, step.name)
			if !slices.Contains(e.Reached, step.name) {
				e.Append(event.Reach(e.Now, step.step))
			}
		}
	}
	e.Reached = reached
	if !e.FinalizedAt.IsZero() && !slices.Contains(reached, "end") {
		e.FinalizedAt = time.Time{}
		e.Append(event.Reopen(e.Now))
	}
	return next
}

// RunClock takes every contest's timed steps as they fall due, and those missed while no server
// ran, until ctx ends. Any number of nodes may run it: a step is decided under the ledger lock.
// While nothing is due it makes no query.
func (s *Service) RunClock(ctx context.Context) {
	changed, cancel := s.bus.Wakeups(ChangedTopic, overlookedTopic)
	defer cancel()
	for ctx.Err() == nil {
		next, err := s.takeDueSteps(ctx)
		if err != nil && ctx.Err() == nil {
			slog.Error("taking a timed step failed; trying again", "error", err)
			next = time.Now().Add(time.Second)
		}
		s.awaited.Store(&next)
		sleepUntil(ctx, next, changed)
	}
}

const overlookedTopic = "contest/overlooked"

// noteStep wakes the clock for a step that it would sleep through. On SQLite no message tells a
// server of a contest that a command has imported beside it.
func (s *Service) noteStep(at time.Time) {
	if awaited := s.awaited.Load(); awaited != nil && !at.IsZero() && (awaited.IsZero() || at.Before(*awaited)) {
		s.bus.Publish(overlookedTopic, "")
	}
}

type stepRow struct {
	ID int64   `db:"id"`
	At db.Time `db:"next_step_at"`
}

// takeDueSteps returns when the next step of any contest is due, or the zero time for never.
func (s *Service) takeDueSteps(ctx context.Context) (time.Time, error) {
	for {
		var first stepRow
		found, err := s.db.Find(ctx, &first, "SELECT id, next_step_at FROM contests WHERE next_step_at > 0 ORDER BY next_step_at LIMIT 1")
		if !found || first.At.After(time.Now()) {
			return first.At.Time, err
		}
		if _, err := s.Change(ctx, first.ID, nil, func(context.Context, *Edit) error { return nil }); err != nil {
			return time.Time{}, err
		}
	}
}

// sleepUntil waits for a time on the wall clock, or for ever if it is zero. Timers follow the
// monotonic clock, which neither a suspend nor a corrected date moves, so it looks again each second.
func sleepUntil(ctx context.Context, deadline time.Time, interrupt <-chan struct{}) {
	for deadline.IsZero() || time.Now().Before(deadline) {
		var tick <-chan time.Time
		if !deadline.IsZero() {
			tick = time.After(min(time.Until(deadline), time.Second))
		}
		select {
		case <-tick:
		case <-interrupt:
			return
		case <-ctx.Done():
			return
		}
	}
}
