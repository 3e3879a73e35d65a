package clicsapi

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
)

// reading is a contest as one caller may see it at one moment. It shares nothing that changes.
type reading struct {
	*Service
	seat *contest.Seat
	view board.View

	settings event.Settings
	rules    score.RuleSet
	contest  contestObject
	state    stateObject
	// count and at are those of the view's log.
	count int64
	at    time.Time
	// table is that of a group, if one was asked for. leaders has the first rows of each group.
	table   *board.Page
	leaders map[string][]board.Row

	tasks     map[int64]*event.Task
	entrants  map[int64]*event.Entrant
	teamIDs   map[int64]string
	languages []string
	// changes is in the order in which they happened.
	changes []change
}

// change is the latest state of a submission or of its judgement.
type change struct {
	number      int64
	isJudgement bool
	sent        sent
	shown
}

func (c *change) deleted() bool {
	if c.isJudgement {
		return c.verdict == verdict{}
	}
	return c.listing == listing{}
}

// order puts a new submission before its judgement, and a deleted one after it.
func (c *change) order() int {
	if c.isJudgement == c.deleted() {
		return 0
	}
	return 1
}

// The since of a reading that needs no submissions, and of one for a client that has none yet and so
// needs no deletions.
const (
	noChanges = score.Never
	beginning = -1
)

func viewOf(seat *contest.Seat) board.View {
	if seat.Observes() {
		return board.Jury
	}
	return board.Public
}

// read returns the contest with the changes that are numbered above since.
func (s *Service) read(ctx context.Context, seat *contest.Seat, since int64, group string) (*reading, error) {
	r := &reading{Service: s, seat: seat, view: viewOf(seat), entrants: map[int64]*event.Entrant{}, leaders: map[string][]board.Row{}}
	err := s.inMirror(ctx, seat.ID, func(m *mirror) error {
		l := &m.logs[r.view]
		r.settings, r.count, r.at, r.teamIDs, r.tasks = m.board.Settings(), l.count, l.at, m.teamIDs, maps.Clone(m.tasks)
		r.rules, r.languages = score.For(r.settings.Rules), slices.Sorted(maps.Keys(l.languages))
		r.contest, r.state = describe(seat.Contest, r.settings, m.unfrozenAt), m.state(r.view)
		for id, e := range m.entrants {
			if e.shownIn(r.view) {
				r.entrants[id] = e.Entrant
			}
		}
		r.table = m.board.Table(r.view, "")
		for _, name := range m.board.Groups() {
			r.leaders[name] = m.board.Page(board.Query{View: r.view, Group: name}).Rows
			if idOf(name) == group {
				r.table = m.board.Table(r.view, name)
			}
		}
		if since < r.count {
			r.collect(m.sent, since)
		}
		return nil
	})
	slices.SortStableFunc(r.changes, func(a, b change) int { return cmp.Or(cmp.Compare(a.number, b.number), a.order()-b.order()) })
	return r, err
}

func (r *reading) collect(all []*sent, since int64) {
	for _, one := range all {
		seen := &one.shown[r.view]
		for i, number := range [...]int64{seen.listed, seen.judged} {
			if number <= max(0, since) {
				continue
			}
			c := change{number, i == 1, *one, *seen}
			if since == beginning {
				c.superseded = nil
			}
			if since != beginning || !c.deleted() {
				r.changes = append(r.changes, c)
			}
		}
	}
}

// frozenFrom returns when the public's view of a contest stops, or the zero time for never. A freeze
// that was lifted before the end counts as none, since the specification has no state for that.
func frozenFrom(settings event.Settings, unfrozenAt time.Time) time.Time {
	switch {
	case score.For(settings.Rules).Traits().Sealed:
		return settings.StartsAt
	case settings.FreezesAt == nil, !unfrozenAt.IsZero() && unfrozenAt.Before(settings.EndsAt):
		return time.Time{}
	}
	return *settings.FreezesAt
}

func describe(host *contest.Contest, settings event.Settings, unfrozenAt time.Time) contestObject {
	// The end does not include an open pause yet, so neither may the clock.
	settings.Pauses = slices.DeleteFunc(slices.Clone(settings.Pauses), func(pause event.Pause) bool { return pause.Until == nil })
	clock := score.NewClock(&settings, nil)
	object := contestObject{
		identity: identity{host.Slug}, Name: host.Title, FormalName: host.Title, StartTime: instant{settings.StartsAt},
		Duration: span(clock.Elapsed(settings.EndsAt)), ScoreboardType: "score",
	}
	if from := frozenFrom(settings, unfrozenAt); !from.IsZero() {
		object.FreezeDuration = min(object.Duration, max(0, object.Duration-span(clock.Elapsed(from))))
	}
	if !score.For(settings.Rules).Traits().Points {
		object.ScoreboardType, object.PenaltyTime = "pass-fail", new(score.PenaltyMinutes(&settings.Options))
	}
	return object
}

func (m *mirror) state(view board.View) (state stateObject) {
	settings := m.board.Settings()
	clock, now := score.NewClock(&settings, nil), m.now.UnixMicro()
	if now < clock.Start {
		return state
	}
	state.Started.Time = settings.StartsAt
	if now >= clock.End {
		state.Ended.Time = settings.EndsAt
	}
	if from := frozenFrom(settings, m.unfrozenAt); !from.IsZero() && (m.board.Frozen() || now >= clock.End) {
		state.Frozen.Time = later(from, settings.StartsAt)
		if !m.board.Frozen() {
			state.Thawed.Time = later(m.unfrozenAt, *cmp.Or(settings.SealedUntil, &settings.EndsAt))
		}
	}
	if m.board.Final(view) {
		state.Finalized.Time = m.finalAt
		if !m.board.Frozen() {
			state.EndOfUpdates.Time = later(m.now, m.logs[view].at).Add(time.Millisecond)
		}
	}
	return state
}

func (r *reading) contestTime(at time.Time) span {
	clock := score.NewClock(&r.settings, nil)
	return span(clock.Elapsed(at))
}
