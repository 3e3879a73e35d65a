// Package instance runs the services of challenges: one that all teams share, or one for each team that starts it.
//
// A request only writes a row, which says what should run, for whom and until when. The keeper, which is one node at a
// time, compares the rows with the contests and with the engine, and makes the engine agree. Each start has a random
// name, the run, that is stored before anything is made and that labels all of it. So whatever is cut off at whatever
// moment, the next keeper finishes what has a row and removes what has none.
package instance

import (
	"context"
	"fmt"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/engine"
	"podium/internal/ctf/flagcheck"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/store/setting"
)

// The notices that pages get.
const (
	// TopicOwn tells a team of its own instances, and TopicAll the jury of any.
	TopicOwn = "instance"
	TopicAll = "instances"
	// topicShared, with a task's id after it, tells everyone of a shared service.
	topicShared = "service-"
)

// changedTopic wakes the keeper.
const changedTopic = "instances/changed"

// Service holds the instances of a site.
type Service struct {
	db       *db.DB
	bus      *bus.Bus
	blobs    *blob.Dir
	boards   *live.Boards
	audit    *audit.Log
	contests *contest.Service
	tasks    *tasklist.Service
	flags    *flagcheck.Service
	// on is nil on a site without an engine.
	on *Deployment

	rules *setting.Store[Rules]
	// grants holds, by privilegeKey, whether an administrator has allowed a service its privileges.
	grants *setting.Store[bool]
	// trouble holds what keeps the keeper from the engine, for all nodes to show.
	trouble *setting.Store[string]
	starts  *limit.Limiter
}

// New returns the instances in a database. They run once Run does.
func New(
	database *db.DB, messages *bus.Bus, blobs *blob.Dir, boards *live.Boards, log *audit.Log, contests *contest.Service,
	tasks *tasklist.Service, flags *flagcheck.Service, on *Deployment,
) *Service {
	return &Service{
		db: database, bus: messages, blobs: blobs, boards: boards, audit: log, contests: contests, tasks: tasks, flags: flags, on: on,
		rules:   setting.New[Rules](database, messages, "instance-rules"),
		grants:  setting.New[bool](database, messages, "privileges"),
		trouble: setting.New[string](database, messages, "engine-trouble"),
		starts:  limit.New(20, 6*time.Second).Across(messages, "instance-starts"),
	}
}

// HasEngine reports whether the site can run services.
func (s *Service) HasEngine() bool { return s.on != nil }

// State is where an instance stands.
type State string

// A shared service is Down where a team's instance would have Failed, and is tried again and again.
const (
	Stopped  State = "stopped"
	Queued   State = "queued"
	Starting State = "starting"
	Running  State = "running"
	Down     State = "down"
	Failed   State = "failed"
)

// isLive is the condition of the rows that run or wait to.
const isLive = "state IN ('queued', 'starting', 'running', 'down')"

// Live reports whether an instance in that state runs or waits to.
func (s State) Live() bool { return s != Stopped && s != Failed }

// The owners that are not entrants.
const (
	everyone int64 = 0
	theJury  int64 = -1
)

// recipe is all that a run is made from. It stays as it was at the start, whatever becomes of the challenge.
type recipe struct {
	Service *spec.Service `json:"service,omitempty"`
	Flag    string        `json:"flag,omitempty"`
}

type row struct {
	ID        int64           `db:"id"`
	ContestID int64           `db:"contest_id"`
	TaskID    int64           `db:"task_id"`
	Owner     int64           `db:"owner_id"`
	State     State           `db:"state"`
	Cause     Cause           `db:"cause"`
	Run       string          `db:"run"`
	Recipe    db.JSON[recipe] `db:"recipe"`
	// Ports holds a public port for each listener of the service, in their order.
	Ports     db.JSON[[]int] `db:"ports"`
	AskedAt   db.Time        `db:"asked_at"`
	ExpiresAt db.Time        `db:"expires_at"`
	Failures  int            `db:"failures"`
	Restarts  int            `db:"restarts"`
}

func (r *row) service() *spec.Service { return r.Recipe.V.Service }

func (s *Service) selectRows(ctx context.Context, condition string, args ...any) (rows []*row, err error) {
	err = s.db.Select(ctx, &rows, `SELECT id, contest_id, task_id, owner_id, state, cause, run, recipe, ports, asked_at, expires_at, failures,
		restarts FROM instances WHERE `+condition, args...)
	return rows, err
}

// find returns an owner's row for a task, which has no id if there is none yet.
func (s *Service) find(ctx context.Context, contestID, taskID, owner int64) (*row, error) {
	rows, err := s.selectRows(ctx, "task_id = ? AND owner_id = ?", taskID, owner)
	return append(rows, &row{ContestID: contestID, TaskID: taskID, Owner: owner, State: Stopped})[0], err
}

// save writes a row that was read under the lock of the transaction in ctx.
func (s *Service) save(ctx context.Context, r *row) (err error) {
	values := []any{r.State, r.Cause, r.Run, r.Recipe, r.Ports, r.AskedAt, r.ExpiresAt, r.Failures, r.Restarts}
	if r.ID == 0 {
		r.ID, err = s.db.Insert(ctx, `INSERT INTO instances (state, cause, run, recipe, ports, asked_at, expires_at, failures, restarts,
			contest_id, task_id, owner_id, last_log) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')`,
			append(values, r.ContestID, r.TaskID, r.Owner)...)
	} else {
		err = s.db.Exec(ctx, `UPDATE instances SET state = ?, cause = ?, run = ?, recipe = ?, ports = ?, asked_at = ?, expires_at = ?,
			failures = ?, restarts = ? WHERE id = ?`, append(values, r.ID)...)
	}
	s.bus.Announce(ctx, changedTopic, "")
	db.AfterCommit(ctx, func() { s.notify(r) })
	return err
}

// notify tells nobody of a team's instance but the team and the jury, and nobody else of a task that is not open yet.
func (s *Service) notify(r *row) {
	s.boards.Notify(r.ContestID, live.Jury, TopicAll)
	switch r.Owner {
	case theJury:
		s.boards.Notify(r.ContestID, live.Jury, TopicOwn)
	case everyone:
		audience := live.Jury
		if seat, err := s.contests.SeatByID(context.Background(), r.ContestID, nil); err == nil {
			if task := seat.TaskByID(r.TaskID); task != nil && seat.Released(task, time.Now()) {
				audience = live.Everyone
			}
		}
		s.boards.Notify(r.ContestID, audience, fmt.Sprint(topicShared, r.TaskID))
	default:
		s.boards.Notify(r.ContestID, live.Entrant(r.Owner), TopicOwn)
	}
}

// locked runs work in a transaction that no other change of any instance overlaps.
func (s *Service) locked(ctx context.Context, work func(context.Context) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if _, err := s.siteLabel(ctx, s.db.ForUpdate()); err != nil {
			return err
		}
		return work(ctx)
	})
}

// siteLabel reads the keeper's row, which the first to ask makes.
func (s *Service) siteLabel(ctx context.Context, locking string) (site string, err error) {
	query := "SELECT site FROM instance_keeper WHERE id = 1" + locking
	if found, err := s.db.Find(ctx, &site, query); found || err != nil {
		return site, err
	}
	first := [][]any{{1, engine.RandomName(), "", 0}}
	if _, err := s.db.InsertNewRows(ctx, "instance_keeper (id, site, holder, held_until)", first); err != nil {
		return "", err
	}
	err = s.db.Get(ctx, &site, query)
	return site, err
}

// change edits a row as it is now, unless it has ended or been started anew since it was seen.
func (s *Service) change(ctx context.Context, seen *row, edit func(context.Context, *row) error) error {
	return s.locked(ctx, func(ctx context.Context) error {
		rows, err := s.selectRows(ctx, "id = ? AND run = ? AND "+isLive, seen.ID, seen.Run)
		if len(rows) == 0 {
			return err
		}
		if err := edit(ctx, rows[0]); err != nil {
			return err
		}
		return s.save(ctx, rows[0])
	})
}

// end forgets the recipe, which has the flag.
func (r *row) end(state State, cause Cause) {
	r.State, r.Cause, r.Recipe.V, r.Ports.V, r.ExpiresAt = state, cause, recipe{}, nil, db.Time{}
}

// serviceOf returns the challenge of a task, or nil unless something runs for it.
func (s *Service) serviceOf(ctx context.Context, task *contest.Task) (*spec.Challenge, error) {
	challenge, err := s.flags.ChallengeOf(ctx, task)
	if challenge == nil || challenge.Service == nil {
		return nil, err
	}
	return challenge, nil
}

// recipeFor chooses the owner's own flag, or else the first that is written out. It must not be called under the lock.
func (s *Service) recipeFor(
	ctx context.Context, contestID int64, task *contest.Task, challenge *spec.Challenge, owner int64,
) (recipe, error) {
	made := recipe{Service: challenge.Service}
	if i := slices.IndexFunc(challenge.Flags, flagcheck.PerTeam); i >= 0 && owner != everyone {
		matcher, err := s.flags.MatcherOf(ctx, contestID, task, &spec.Challenge{Flags: challenge.Flags[i : i+1]})
		if err != nil {
			return made, err
		}
		// The jury's attempts are those of entrant 0.
		made.Flag = matcher.TeamFlags(max(owner, 0))[0]
	} else if i := slices.IndexFunc(challenge.Flags, isCommon); i >= 0 {
		made.Flag = spec.TrimFlag(challenge.Flags[i].Value)
	}
	return made, nil
}

func isCommon(flag spec.Secret) bool { return !flag.Regexp && !flagcheck.PerTeam(flag) }

// ForgetContest deletes the instances of a contest that is being deleted. The keeper then removes their containers.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	s.bus.Announce(ctx, changedTopic, "")
	if err := s.rules.Delete(ctx, fmt.Sprint(gone.ID)); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM instances WHERE contest_id = ?", gone.ID)
}
