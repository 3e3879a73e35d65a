package clicsapi

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"podium/internal/core/contest"
	"podium/internal/hall/results"
	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/store/prepared"
)

// reading is a contest as one caller may see it at one moment. It shares nothing that changes.
type reading struct {
	*Service
	*snapshot
	seat    *contest.Seat
	contest contestObject
}

// snapshot is one view of a contest after one entry of its ledger. All who read it then share it.
type snapshot struct {
	seq  int64
	view board.View

	settings   event.Settings
	rules      score.RuleSet
	state      stateObject
	unfrozenAt time.Time
	// count and at are those of the view's log.
	count int64
	at    time.Time
	// columns are the tasks on show.
	columns []board.Task
	// honoured holds the rows that have an award, with these medals. leaders has those that lead each group.
	medals   contest.Medals
	honoured []board.Row
	leaders  map[string][]board.Row

	tasks     map[int64]*event.Task
	entrants  map[int64]*event.Entrant
	teamIDs   map[int64]string
	languages []string
	changes   []*change

	// scoreboards holds, under the mirror's lock, those that have been asked for, by the id of their group.
	scoreboards map[string]func() (*prepared.JSON, error)
	// rolls holds, by its type, what builds each collection that the readers share.
	rolls sync.Map
}

func viewOf(seat *contest.Seat) board.View {
	if seat.Observes() {
		return board.Jury
	}
	return board.Public
}

// read returns the contest as it is now.
func (s *Service) read(ctx context.Context, seat *contest.Seat) (r *reading, err error) {
	err = s.inMirror(ctx, seat.ID, func(m *mirror) error {
		now := m.snapshot(viewOf(seat), seat.Medals)
		r = &reading{Service: s, snapshot: now, seat: seat, contest: describe(seat.Contest, now.settings, now.unfrozenAt)}
		return nil
	})
	return r, err
}

func (m *mirror) snapshot(view board.View, medals contest.Medals) *snapshot {
	l := &m.logs[view]
	if l.latest != nil && l.latest.seq == m.seq && l.latest.medals == medals {
		return l.latest
	}
	table, settings := m.board.Table(view, ""), m.board.Settings()
	l.latest = &snapshot{
		seq: m.seq, view: view, settings: settings, rules: score.For(settings.Rules), state: m.state(view), unfrozenAt: m.unfrozenAt,
		count: l.count, at: l.at, columns: table.Tasks, medals: medals, leaders: map[string][]board.Row{},
		tasks: maps.Clone(m.tasks), entrants: map[int64]*event.Entrant{}, teamIDs: m.teamIDsIn(view),
		languages: slices.Sorted(maps.Keys(l.languages)), changes: l.changes, scoreboards: map[string]func() (*prepared.JSON, error){},
	}
	l.latest.honoured = rowsThat(table.Rows, func(row board.Row) bool {
		return leads(row) || row.FirstBloods > 0 || results.MedalOf(medals, row) != ""
	})
	for _, name := range m.board.Groups() {
		l.latest.leaders[name] = rowsThat(m.board.Page(board.Query{View: view, Group: name}).Rows, leads)
	}
	for id, e := range m.entrants {
		if e.shownIn(view) {
			l.latest.entrants[id] = e.Entrant
		}
	}
	return l.latest
}

// teamIDsIn returns none to the public of homework, where the id from elsewhere is the student's number.
func (m *mirror) teamIDsIn(view board.View) map[int64]string {
	if view == board.Public && score.TraitsOf(m.board.Settings().Rules).Coursework {
		return nil
	}
	return m.teamIDs
}

// rowsThat returns copies, which do not keep the whole table in memory.
func rowsThat(all []board.Row, wanted func(board.Row) bool) (rows []board.Row) {
	for _, row := range all {
		if wanted(row) {
			row.Cells = slices.Clone(row.Cells)
			rows = append(rows, row)
		}
	}
	return rows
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

func (r *snapshot) contestTime(at time.Time) span {
	clock := score.NewClock(&r.settings, nil)
	return span(clock.Elapsed(at))
}
