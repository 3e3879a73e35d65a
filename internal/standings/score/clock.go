package score

import (
	"math"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// Never is the Unix microsecond of something that is not scheduled.
const Never = math.MaxInt64

// Phase is where a contest stands at some time.
type Phase string

// The phases.
const (
	Upcoming Phase = "upcoming"
	Running  Phase = "running"
	Paused   Phase = "paused"
	Ended    Phase = "ended"
)

// Clock is a schedule in Unix microseconds, which is the precision of the ledger. While a pause is
// open, a freeze or an end that it keeps from coming is Never.
type Clock struct {
	Start, Freeze, End int64
	// Due is Never but for homework that has a due time.
	Due    int64
	pauses []interval
}

type interval struct{ from, until int64 }

// NewClock returns the schedule of one entrant, or for nil that of the contest.
func NewClock(settings *event.Settings, entrant *event.Entrant) Clock {
	clock := Clock{
		Start: settings.StartsAt.UnixMicro(), Freeze: microsOr(settings.FreezesAt, Never), End: settings.EndsAt.UnixMicro(),
		Due: microsOr(settings.DueAt, Never),
	}
	if entrant != nil {
		clock.Start, clock.End = microsOr(entrant.StartsAt, clock.Start), microsOr(entrant.EndsAt, clock.End)
		extra := (time.Duration(entrant.ExtraMinutes) * time.Minute).Microseconds()
		clock.End = min(clock.End+extra, microsOr(entrant.TimerEndsAt, Never))
		if clock.Due != Never {
			clock.Due += extra
		}
	}
	for _, pause := range settings.Pauses {
		from := pause.From.UnixMicro()
		clock.pauses = append(clock.pauses, interval{from, microsOr(pause.Until, Never)})
		if pause.Until == nil && from < clock.Freeze {
			clock.Freeze = Never
		}
		if pause.Until == nil && from < clock.End {
			clock.End = Never
		}
		if pause.Until == nil && from < clock.Due {
			clock.Due = Never
		}
	}
	return clock
}

// Deadline returns when work should be in: the due time, or else the end.
func (c *Clock) Deadline() int64 { return min(c.Due, c.End) }

// Stage returns how far hidden tests have opened, at a Unix microsecond, for an entrant with this clock. For one who has more
// time than the class, a release waits for their own deadline.
func (c *Clock) Stage(settings *event.Settings, now int64) (stage spec.Stage) {
	due, class := now >= c.Deadline(), NewClock(settings, nil)
	if due {
		stage |= spec.StageDue
	}
	if settings.GradesReleased && (due || c.Deadline() <= class.Deadline()) {
		stage |= spec.StageReleased
	}
	return stage
}

func microsOr(t *time.Time, otherwise int64) int64 {
	if t == nil {
		return otherwise
	}
	return t.UnixMicro()
}

// InTime reports whether a submission received at t scores: from the start up to, but not at, the
// end. One received during a pause scores, at the contest time at which the pause began.
func (c *Clock) InTime(t time.Time) bool {
	at := t.UnixMicro()
	return c.Start <= at && at < c.End
}

// Elapsed returns the contest time at t: the time since the start, less the pauses. It is negative
// before the start.
func (c *Clock) Elapsed(t time.Time) time.Duration {
	at := t.UnixMicro()
	elapsed := at - c.Start
	for _, pause := range c.pauses {
		elapsed -= max(0, min(pause.until, at)-max(pause.from, c.Start))
	}
	return time.Duration(elapsed) * time.Microsecond
}

// Phase returns where the contest stands at t.
func (c *Clock) Phase(t time.Time) Phase {
	at := t.UnixMicro()
	switch {
	case at < c.Start:
		return Upcoming
	case at >= c.End:
		return Ended
	}
	for _, pause := range c.pauses {
		if pause.from <= at && at < pause.until {
			return Paused
		}
	}
	return Running
}

// WithPauses returns the settings with other pauses, and with the freeze, due time and end moved so that
// they keep their contest time. It serves to begin, end, correct and delete a pause.
func WithPauses(settings event.Settings, pauses []event.Pause) event.Settings {
	moved := settings
	moved.Pauses = pauses
	moved.EndsAt = Shift(settings.EndsAt, settings.Pauses, pauses)
	if settings.FreezesAt != nil {
		moved.FreezesAt = new(Shift(*settings.FreezesAt, settings.Pauses, pauses))
	}
	if settings.DueAt != nil {
		moved.DueAt = new(Shift(*settings.DueAt, settings.Pauses, pauses))
	}
	return moved
}

// Shift returns when a scheduled time, such as an entrant's own end, comes once the pauses have
// changed. An open pause moves nothing until it ends.
func Shift(t time.Time, before, after []event.Pause) time.Time {
	shifted := t
	for _, pause := range before {
		if pause.Until != nil && pause.From.Before(t) {
			shifted = shifted.Add(-min(pause.Until.Sub(pause.From), t.Sub(pause.From)))
		}
	}
	for _, pause := range after {
		if pause.Until != nil && pause.From.Before(shifted) {
			shifted = shifted.Add(pause.Until.Sub(pause.From))
		}
	}
	return shifted
}
