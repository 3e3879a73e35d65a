package clicsapi

import (
	"context"
	"slices"
	"sync"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
)

// mirror follows one contest's ledger. All but teamIDs and languages is a function of the entries.
type mirror struct {
	mu    sync.Mutex
	board *board.Board
	seq   int64
	// now is the board's time. unfrozenAt and finalAt are zero unless that is so at present.
	now, unfrozenAt, finalAt time.Time

	tasks    map[int64]*event.Task
	entrants map[int64]*entrant
	// sent is in the order of the ledger.
	sent []*sent
	byID map[int64]*sent
	logs [2]log

	teamIDs map[int64]string
}

// log is how far one view has come.
type log struct {
	// count is the number of entries that have changed the view, and at the latest time among them.
	count int64
	at    time.Time
	// problems holds the tasks on show, by id.
	problems map[int64]bool
	// languages holds each language that a submission on show has had.
	languages map[string]bool
	history
	// latest is the last snapshot that was asked for.
	latest *snapshot
}

type entrant struct {
	*event.Entrant
	sent []*sent
}

// shownIn reports whether the view has the entrant as a team.
func (e *entrant) shownIn(view board.View) bool {
	return !e.Removed && (view == board.Jury || (!e.Banned && !e.Hidden))
}

// arrival is the part of a submission that never changes.
type arrival struct {
	id, task, entrant int64
	language          string
	receivedAt        time.Time
}

// sent is one submission.
type sent struct {
	arrival
	generation int32
	judgedAt   time.Time
	// listed and judged hold each view's last change of the submission and of its judgement, or nil.
	listed, judged [2]*change
}

// shownIn returns what a view has of the submission now.
func (s *sent) shownIn(view board.View) shown {
	switch listed, judged := s.listed[view], s.judged[view]; {
	case judged != nil && judged.number >= listed.number:
		return judged.shown
	case listed != nil:
		return listed.shown
	}
	return shown{}
}

// shown is what a view has of a submission.
type shown struct {
	listing listing
	verdict verdict
	// judgedAs is the generation of the last judgement on show, which a deletion must name.
	judgedAs     int32
	hadJudgement bool
	// superseded holds the generations that were on show before that one.
	superseded []int32
}

// listing is the part of a submission that can change. The zero value is not on show.
type listing struct {
	problem     string
	contestTime time.Duration
}

// verdict is a judgement. The zero value is not on show.
type verdict struct {
	spec.Verdict
	score       spec.Score
	generation  int32
	at          time.Time
	contestTime time.Duration
}

var views = [...]board.View{board.Public, board.Jury}

// inMirror runs a query on a contest's mirror, once that has every committed entry.
func (s *Service) inMirror(ctx context.Context, contestID int64, query func(*mirror) error) error {
	m, err := s.mirrors.Get(ctx, key(contestID), func(context.Context) (*mirror, error) {
		m := &mirror{board: board.New(), tasks: map[int64]*event.Task{}, entrants: map[int64]*entrant{}, byID: map[int64]*sent{}}
		for view := range m.logs {
			m.logs[view].languages = map[string]bool{}
		}
		return m, nil
	})
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := s.catchUp(ctx, contestID, m); err != nil {
		return err
	}
	return query(m)
}

func (s *Service) catchUp(ctx context.Context, contestID int64, m *mirror) error {
	var (
		entries     []event.Entry
		firstCode   int64 = score.Never
		newEntrants bool
		languages   map[int64]string
	)
	err := s.ledger.Read(ctx, contestID, m.seq, func(entry event.Entry) {
		entries, newEntrants = append(entries, entry), newEntrants || entry.Kind == event.KindEntrant
		if entry.Kind == event.KindSubmission {
			firstCode = min(firstCode, entry.Submission)
		}
	})
	if err == nil && firstCode != score.Never {
		languages, err = s.submissions.LanguagesFrom(ctx, contestID, firstCode)
	}
	if err != nil {
		return err
	}
	if newEntrants {
		entrants, err := s.contests.AllEntrants(ctx, contestID)
		if err != nil {
			return err
		}
		m.teamIDs = teamIDs(entrants)
	}
	for _, entry := range entries {
		m.apply(entry, languages[entry.Submission])
	}
	return nil
}

// teamIDs gives each entrant its id from another system if it has one, and otherwise its own. Of two
// that want the same, the earlier entrant keeps it.
func teamIDs(entrants []*contest.Entrant) map[int64]string {
	ids, taken := map[int64]string{}, map[string]bool{}
	for _, entrant := range entrants {
		id := entrant.ExternalID
		if !idPattern.MatchString(id) || taken[id] {
			id = key(entrant.ID)
		}
		for taken[id] {
			id = "_" + id
		}
		ids[entrant.ID], taken[id] = id, true
	}
	return ids
}

// teamID falls back on the entrant's own id for one who was removed a moment ago.
func teamID(ids map[int64]string, entrant int64) string {
	if id, known := ids[entrant]; known {
		return id
	}
	return key(entrant)
}

func (m *mirror) entrant(id int64) *entrant {
	if m.entrants[id] == nil {
		m.entrants[id] = &entrant{Entrant: &event.Entrant{Removed: true}}
	}
	return m.entrants[id]
}

func (m *mirror) apply(entry event.Entry, language string) {
	versions := [...]int64{m.board.Version(board.Public), m.board.Version(board.Jury)}
	m.board.Apply(entry)
	m.seq = entry.Seq
	touched, scheduled := m.note(entry, language)
	for _, view := range views {
		l, changed := &m.logs[view], m.board.Version(view) != versions[view]
		if scheduled {
			l.problems = map[int64]bool{}
			for _, task := range m.board.Tasks(view) {
				l.problems[task.ID] = true
			}
		}
		for _, one := range touched {
			// A team's id may have changed with it, so its submissions are sent again.
			changed = m.restate(one, view, entry.Kind == event.KindEntrant) || changed
		}
		if changed {
			l.settle()
			l.count, l.at = l.count+1, later(l.at, entry.Time())
		}
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// note records an entry. It returns the submissions that may now show otherwise, and whether the
// entry is one that moves the board's time.
func (m *mirror) note(entry event.Entry, language string) (touched []*sent, scheduled bool) {
	since := entry.Time()
	if entry.Detail != nil && entry.Detail.Undone {
		since = time.Time{}
	}
	switch entry.Kind {
	case event.KindEntrant:
		e := m.entrant(entry.Entrant)
		e.Entrant = entry.Detail.Entrant
		return e.sent, false
	case event.KindSubmission, event.KindFlag:
		return m.receive(entry, language), false
	case event.KindJudgement, event.KindRuling, event.KindVeil:
		return m.judge(nil, entry.Submission, entry.Generation, since), false
	case event.KindRejudge:
		for _, judgement := range entry.Detail.Judgements {
			touched = m.judge(touched, judgement.Submission, judgement.Generation, since)
		}
		return touched, false
	case event.KindTask:
		m.tasks[entry.Task] = entry.Detail.Task
	case event.KindUnfreeze:
		m.unfrozenAt = since
	case event.KindFinal:
		m.finalAt = since
	case event.KindSettings, event.KindStep:
	default:
		return nil, false
	}
	m.now = later(m.now, entry.Time())
	return m.sent, true
}

func (m *mirror) receive(entry event.Entry, language string) []*sent {
	if m.byID[entry.Submission] != nil {
		return nil
	}
	one := &sent{arrival: arrival{entry.Submission, entry.Task, entry.Entrant, noLanguage, entry.Time()}}
	if language != "" {
		one.language = idOf(language)
	}
	e := m.entrant(entry.Entrant)
	m.sent, e.sent, m.byID[one.id] = append(m.sent, one), append(e.sent, one), one
	return []*sent{one}
}

func (m *mirror) judge(touched []*sent, id int64, generation int32, at time.Time) []*sent {
	one := m.byID[id]
	if one == nil {
		return touched
	}
	if generation > one.generation {
		one.generation, one.judgedAt = generation, at
	}
	return append(touched, one)
}

// restate brings one view of a submission up to date, and reports whether it changed.
func (m *mirror) restate(one *sent, view board.View, again bool) (changed bool) {
	now, l := one.shownIn(view), &m.logs[view]
	listed, judged := m.see(one, view)
	// A judgement always follows its submission, and repeats the submission's times.
	relisted := listed != now.listing || (again && listed != listing{})
	rejudged := judged != now.verdict || (relisted && judged != verdict{})
	now.listing, now.verdict = listed, judged
	if judged != (verdict{}) {
		if now.hadJudgement && now.judgedAs != judged.generation {
			now.superseded = append(slices.Clip(now.superseded), now.judgedAs)
		}
		now.hadJudgement, now.judgedAs = true, judged.generation
	}
	if relisted {
		l.languages[one.language] = true
		one.listed[view] = l.add(&change{number: l.count + 1, arrival: &one.arrival, shown: now}, one.listed[view])
	}
	if rejudged {
		one.judged[view] = l.add(&change{number: l.count + 1, isJudgement: true, arrival: &one.arrival, shown: now}, one.judged[view])
	}
	return relisted || rejudged
}

// see is the one place that decides what a view has of a submission. It follows the board: a hidden
// result is a submission without a judgement where the board has a pending cell, and otherwise nothing.
func (m *mirror) see(one *sent, view board.View) (listing, verdict) {
	result, _ := m.board.Result(one.id)
	settings, e := m.board.Settings(), m.entrant(one.entrant)
	if result.Expired || !e.shownIn(view) || !m.logs[view].problems[one.task] {
		return listing{}, verdict{}
	}
	rules, clock := score.For(settings.Rules), score.NewClock(&settings, e.Entrant)
	traits, listed := rules.Traits(), listing{idOf(result.Task), clock.Elapsed(one.receivedAt)}
	switch hidden := view == board.Public && !result.Public; {
	case hidden && traits.PendingWhenFrozen && !result.Flag:
		return listed, verdict{}
	case hidden, result.Ignored, view == board.Public && traits.SolvesOnly && result.Verdict != spec.Accepted:
		return listing{}, verdict{}
	case result.Verdict == spec.Unjudged:
		return listed, verdict{}
	}
	task, at := m.tasks[one.task], later(one.judgedAt, one.receivedAt)
	var points spec.Score
	if solved := result.Verdict == spec.Accepted; solved || !traits.SolvesOnly {
		points = rules.Earned(&settings.Options, task, &score.Result{Score: result.Score, Solved: solved}, rules.Value(task, 0), 0)
	}
	return listed, verdict{result.Verdict, points, one.generation, at, clock.Elapsed(at)}
}
