// Package contest owns contests, their tasks and juries, the record of who has entered, and the timers
// that start, freeze and end them. Every change is made under the contest's ledger lock and commits
// with its entries and its line in the audit log. It knows nothing of judging or of boards, and how
// people get in and out is the business of package enrolment.
package contest

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"podium/internal/core/problem"
	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/score"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Contest is a contest with its tasks and jury. Those that a Service returns are shared, and must
// not be changed.
type Contest struct {
	ID int64
	Settings
	State
	// Tasks is in the order of the board's columns.
	Tasks []*Task
	// Jury holds roles by user id. Administrators need none.
	Jury map[int64]JuryRole
}

// State is what has happened to a contest, as opposed to what its jury chose.
type State struct {
	Pauses []event.Pause `json:"pauses,omitempty"`
	// Reached names the timed steps that the ledger has recorded.
	Reached     []string  `json:"reached,omitempty"`
	UnfrozenAt  time.Time `json:"unfrozen_at,omitzero"`
	FinalizedAt time.Time `json:"finalized_at,omitzero"`
	// SealedUntil is the last entrant's end, if that is after the contest's and the rules hide results.
	SealedUntil *time.Time `json:"sealed_until,omitempty"`
	// ExamBegan is the earliest start that has passed while the contest was an exam. It is noted before a start is moved.
	ExamBegan time.Time `json:"exam_began,omitzero"`
	// GradesReleased repeats, for the tests that wait for it, what package grading has last said.
	GradesReleased bool `json:"grades_released,omitempty"`
	// CourseID names the course whose homework this is, or is 0.
	CourseID int64 `json:"course,omitempty"`
}

// Scoring returns all of the contest that affects its board.
func (c *Contest) Scoring() event.Settings {
	return event.Settings{
		Rules: c.Rules, StartsAt: c.StartsAt, EndsAt: c.EndsAt, FreezesAt: c.FreezesAt, Pauses: c.Pauses, Options: c.Options,
		SealedUntil: c.SealedUntil, GradesReleased: c.GradesReleased,
	}
}

// Clock returns the schedule of an entrant, or for nil that of the contest.
func (c *Contest) Clock(entrant *Entrant) *score.Clock {
	scoring := c.Scoring()
	var own *event.Entrant
	if entrant != nil {
		own = &event.Entrant{StartsAt: entrant.StartsAt, EndsAt: entrant.EndsAt, ExtraMinutes: entrant.ExtraMinutes}
		own.TimerEndsAt = entrant.Timer.EndsAt
	}
	return new(score.NewClock(&scoring, own))
}

// Phase returns where the contest stands now.
func (c *Contest) Phase() score.Phase { return c.Clock(nil).Phase(time.Now()) }

// ResultsArePublic reports whether the results are final, and open to everyone with nothing held back.
func (c *Contest) ResultsArePublic() bool {
	frozen := c.FreezesAt != nil && c.UnfrozenAt.IsZero()
	return !c.FinalizedAt.IsZero() && !frozen && c.Visibility == Public && !c.BoardIsPrivate()
}

// Freeze returns when the board freezes. It is nil if it does not, or if an earlier unfreeze has
// cancelled that.
func (c *Contest) Freeze() *time.Time {
	if c.FreezesAt == nil || (!c.UnfrozenAt.IsZero() && c.UnfrozenAt.Before(*c.FreezesAt)) {
		return nil
	}
	return c.FreezesAt
}

// Questions are what a contest must ask of the packages above it.
type Questions struct {
	// KnownLanguages returns the ids of the languages that a contest may allow.
	KnownLanguages func(context.Context) ([]string, error)
	// HasSubmissions reports whether any entrant has submitted to a task, or for the task 0 to the contest.
	HasSubmissions func(ctx context.Context, contestID, taskID int64) (bool, error)
	// CountSubmissions counts what entrants sent to a contest from one time up to another.
	CountSubmissions func(ctx context.Context, contestID int64, from, until time.Time) (int, error)
}

// Service holds the contests of a site.
type Service struct {
	// ChangedAfterEnd runs in each transaction that changes an ended contest, its tasks or its entrants.
	ChangedAfterEnd db.Hook[*Contest]
	// ScoreLowered runs in each transaction that lowers a problem's full score, and may refuse it.
	ScoreLowered db.Hook[LoweredScore]
	// TimerChanged runs in each transaction that changes the length of a contest's personal timer.
	TimerChanged db.Hook[*Edit]
	// SavingEntrant runs before an entrant is written, and may complete it.
	SavingEntrant db.Hook[*Entrant]
	// Deleting runs under a contest's lock, before it is deleted. Each owner of rows that belong to it deletes them.
	Deleting db.Hook[*Contest]
	// Opening runs before a caller reads a task or starts their timer, and may refuse that.
	Opening db.Hook[*Seat]

	db       *db.DB
	bus      *bus.Bus
	ledger   *ledger.Ledger
	audit    *audit.Log
	accounts *account.Service
	problems *problem.Service
	ask      Questions

	ids      *cache.Cache[int64]
	contests *cache.Cache[*Contest]
	// memberships holds an entrant's id, or 0, by contest and user.
	memberships *cache.Cache[int64]
	entrants    *cache.Cache[*Entrant]
	// exams holds, by user, their places in the exams that they have entered.
	exams *cache.Cache[[]candidacy]
	// lastEnds holds, for a contest that has ended, the Unix microsecond at which its last entrant does.
	lastEnds *cache.Cache[int64]
	// firstStarts holds, for a contest that has not started, the earliest start that an entrant has of their own.
	firstStarts *cache.Cache[int64]

	// awaited is the time of the step that RunClock waits for, and nil until it has looked.
	awaited atomic.Pointer[time.Time]
}

// New returns the contests in a database. Their timers run once RunClock is called.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, log *audit.Log, accounts *account.Service, problems *problem.Service,
	ask Questions,
) *Service {
	return &Service{
		db: database, bus: messages, ledger: ledgers, audit: log, accounts: accounts, problems: problems, ask: ask,
		ids:         cache.New[int64](messages, "contest-ids", 10_000),
		contests:    cache.New[*Contest](messages, "contests", 2000),
		memberships: cache.New[int64](messages, "memberships", 100_000),
		entrants:    cache.New[*Entrant](messages, "entrants", 50_000),
		exams:       cache.New[[]candidacy](messages, "exams", 100_000),
		lastEnds:    cache.New[int64](messages, "last-ends", 10_000),
		firstStarts: cache.New[int64](messages, "first-starts", 10_000),
	}
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// BySlug returns a contest, usually without a query. Who may see it is the caller's business.
func (s *Service) BySlug(ctx context.Context, slug string) (*Contest, error) {
	id, err := s.ids.Get(ctx, name.Key(slug), func(ctx context.Context) (int64, error) {
		var row stepRow
		found, err := s.db.Find(ctx, &row, "SELECT id, next_step_at FROM contests WHERE slug_key = ?", name.Key(slug))
		if err == nil && !found {
			err = NotFound(slug)
		}
		s.noteStep(row.At.Time)
		return row.ID, err
	})
	if err != nil {
		return nil, err
	}
	return s.ByID(ctx, id)
}

// NotFound answers for a contest that is absent, or that the caller may not know of.
func NotFound(slug string) error {
	return fault.NotFound("contest_not_found", "There is no contest called %s, or it is private.", slug)
}

type contestRow struct {
	ID       int64             `db:"id"`
	Settings db.JSON[Settings] `db:"settings"`
	State    db.JSON[State]    `db:"state"`
}

func (r contestRow) contest() *Contest {
	return &Contest{ID: r.ID, Settings: r.Settings.V, State: r.State.V}
}

// ByID returns a contest, usually without a query. In a transaction it returns a fresh copy.
func (s *Service) ByID(ctx context.Context, id int64) (*Contest, error) {
	return s.contests.Get(ctx, key(id), func(ctx context.Context) (*Contest, error) {
		var row contestRow
		if found, err := s.db.Find(ctx, &row, "SELECT id, settings, state FROM contests WHERE id = ?", id); !found {
			return nil, cmp.Or(err, fault.NotFound("contest_not_found", "The contest has been deleted."))
		}
		contest := row.contest()
		if err := s.loadTasks(ctx, contest); err != nil {
			return nil, err
		}
		return contest, s.loadJury(ctx, contest)
	})
}

// List returns the contests that a user may read, newest first and without their Tasks and Jury.
func (s *Service) List(ctx context.Context, user *account.User, page db.Page) (contests []*Contest, next int64, err error) {
	var rows []contestRow
	err = s.db.Select(ctx, &rows, `SELECT id, settings, state FROM contests c WHERE id < ? AND (? OR is_public
			OR EXISTS (SELECT 1 FROM jurors j WHERE j.contest_id = c.id AND j.user_id = ?)
			OR EXISTS (SELECT 1 FROM entrant_members m WHERE m.contest_id = c.id AND m.user_id = ?))
		ORDER BY id DESC LIMIT ?`, page.Below(), user.IsAdmin(), user.Ref(), user.Ref(), page.Fetch())
	rows, next = db.Cut(page, rows, func(r contestRow) int64 { return r.ID })
	for _, row := range rows {
		contests = append(contests, row.contest())
	}
	return contests, next, err
}

// Imminent returns the ids of the few contests whose start, freeze or end comes soonest.
func (s *Service) Imminent(ctx context.Context) (ids []int64, err error) {
	err = s.db.Select(ctx, &ids, "SELECT id FROM contests WHERE next_step_at > 0 ORDER BY next_step_at LIMIT 8")
	return ids, err
}

// StartingWithin returns the contests that have not started and will within a time, the soonest first.
func (s *Service) StartingWithin(ctx context.Context, span time.Duration) (starting []*Contest, err error) {
	var ids []int64
	err = s.db.Select(ctx, &ids, "SELECT id FROM contests WHERE next_step_at > 0 AND next_step_at <= ? ORDER BY next_step_at",
		db.At(time.Now().Add(span)))
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		host, err := s.ByID(ctx, id)
		if err != nil {
			return nil, err
		}
		if host.Phase() == score.Upcoming {
			starting = append(starting, host)
		}
	}
	return starting, nil
}

// Task returns the task of a label, in any case, or nil. Who may see it is the caller's business.
func (c *Contest) Task(label string) *Task {
	labelKey := name.Key(label)
	return c.findTask(func(t *Task) bool { return t.labelKey == labelKey })
}

// TaskByID returns a task, or nil if the contest has none with that id.
func (c *Contest) TaskByID(id int64) *Task {
	return c.findTask(func(t *Task) bool { return t.ID == id })
}

func (c *Contest) findTask(wanted func(*Task) bool) *Task {
	if index := slices.IndexFunc(c.Tasks, wanted); index >= 0 {
		return c.Tasks[index]
	}
	return nil
}
