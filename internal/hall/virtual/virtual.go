// Package virtual lets a user sit an ended contest on a clock of their own, against the board as it
// stood at each minute. A run is only a span of time: what the user submits to the contest in it,
// usually as practice, is scored. It never writes to a ledger.
package virtual

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Entrant is the id of the user's own row, which no real entrant has.
const Entrant = -1

// Service holds the virtual runs of a site.
type Service struct {
	db          *db.DB
	boards      *live.Boards
	contests    *contest.Service
	submissions *submission.Service
}

// New returns the virtual runs in a database.
func New(database *db.DB, boards *live.Boards, contests *contest.Service, submissions *submission.Service) *Service {
	return &Service{
		db:          database,
		boards:      boards,
		contests:    contests,
		submissions: submissions,
	}
}

// Run is one user's sitting of a contest.
type Run struct {
	StartsAt db.Time `json:"starts_at" db:"starts_at"`
	EndsAt   db.Time `json:"ends_at" db:"ends_at"`
}

// Running reports whether submissions still count for the run.
func (r Run) Running() bool { return time.Now().Before(r.EndsAt.Time) }

// Find returns the caller's latest run, or nil.
func (s *Service) Find(ctx context.Context, seat *contest.Seat) (*Run, error) {
	run := new(Run)
	found, err := s.db.Find(ctx, run, "SELECT starts_at, ends_at FROM virtual_runs WHERE contest_id = ? AND user_id = ?", seat.ID,
		seat.User.ID)
	if !found {
		return nil, err
	}
	return run, nil
}

// CheckOpen says why the caller cannot sit the contest now, or nothing.
func (s *Service) CheckOpen(ctx context.Context, seat *contest.Seat) error {
	var frozen bool
	if err := s.boards.Read(ctx, seat.ID, func(b *board.Board) { frozen = b.Frozen() }); err != nil {
		return err
	}
	// Until the last entrant's end the tasks take no practice, so a run could not score.
	over, err := s.contests.Over(ctx, seat.Contest)
	if err != nil {
		return err
	}
	if frozen || !over || seat.Clock(seat.Entrant).Phase(time.Now()) != score.Ended {
		return fault.Conflict("not_ended", "Virtual runs open when the contest has ended for every entrant and its board is unfrozen.")
	}
	if seat.Entrant != nil {
		return seat.Entrant.RefuseIfBanned()
	}
	return nil
}

// Length returns how long a run of an ended contest lasts: as long as it did, without its pauses.
func Length(host *contest.Contest) time.Duration { return host.Clock(nil).Elapsed(host.EndsAt) }

// Start begins a run now. It takes the place of one that is over.
func (s *Service) Start(ctx context.Context, seat *contest.Seat) (Run, error) {
	run := Run{StartsAt: db.Now()}
	run.EndsAt = db.At(run.StartsAt.Add(Length(seat.Contest)))
	if err := s.CheckOpen(ctx, seat); err != nil {
		return run, err
	}
	if err := s.checkTasks(ctx, seat); err != nil {
		return run, err
	}
	err := s.db.Tx(ctx, func(ctx context.Context) error {
		err := s.db.Exec(ctx, "DELETE FROM virtual_runs WHERE contest_id = ? AND user_id = ? AND ends_at <= ?", seat.ID, seat.User.ID,
			run.StartsAt)
		if err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO virtual_runs (contest_id, user_id, starts_at, ends_at) VALUES (?, ?, ?, ?)",
			seat.ID, seat.User.ID, run.StartsAt, run.EndsAt)
	})
	if s.db.IsDuplicate(err) {
		err = fault.Conflict("run_in_progress", "Your virtual run is still going. Finish it before you start another.")
	}
	return run, err
}

// checkTasks warns of a run in which something could not be sent.
func (s *Service) checkTasks(ctx context.Context, seat *contest.Seat) error {
	var closed []locale.Phrase
	tasks := seat.VisibleTasks()
	for _, task := range tasks {
		err := s.submissions.AdmitPractice(ctx, seat, task)
		if refusal := fault.As(err); refusal != nil {
			closed = append(closed, locale.Say("%s: %s", task.Label, locale.Phrase{Format: refusal.Format, Args: refusal.Args}))
		} else if err != nil {
			return err
		}
	}
	switch len(closed) {
	case 0:
		return nil
	case len(tasks):
		return fault.Caution(ctx, "tasks_closed", "No task takes submissions now, so a run could not score.\n%s", locale.Lines(closed))
	}
	return fault.Caution(ctx, "tasks_closed", "These tasks take no submissions now, so you could not score in them:\n%s", locale.Lines(closed))
}

// Finish ends the caller's run now, unless it is over. Its row then stands against the final board.
func (s *Service) Finish(ctx context.Context, seat *contest.Seat) error {
	now := db.Now()
	return s.db.Exec(ctx, "UPDATE virtual_runs SET ends_at = ? WHERE contest_id = ? AND user_id = ? AND ends_at > ?", now, seat.ID,
		seat.User.ID, now)
}

// Standing is a run with the board at its present minute.
type Standing struct {
	Run
	Running bool `json:"running"`
	Minute  int  `json:"minute" doc:"The contest time that the board shows."`
	// Own is the user's row, whose entrant is Entrant.
	Own   board.Row   `json:"own"`
	Page  int         `json:"page"`
	Board *board.Page `json:"board"`
}

// Standing returns one page of the caller's run, or for 0 the page that has their row.
func (s *Service) Standing(ctx context.Context, seat *contest.Seat, page int) (*Standing, error) {
	run, err := s.Find(ctx, seat)
	if run == nil {
		return nil, cmp.Or(err, fault.NotFound("run_not_found", "You have no virtual run of this contest. Start one first."))
	}
	// The jury may have reopened or frozen the contest since.
	if err := s.CheckOpen(ctx, seat); err != nil {
		return nil, err
	}
	entries, err := s.entries(ctx, seat, run)
	if err != nil {
		return nil, err
	}
	standing := &Standing{Run: *run, Running: run.Running()}
	elapsed := Length(seat.Contest)
	standing.Minute = int(elapsed / time.Minute)
	if standing.Running {
		elapsed = time.Since(run.StartsAt.Time)
		standing.Minute = int(elapsed / time.Minute)
	} else {
		// Some entrants may have had more time than the rest.
		elapsed = score.Never
	}
	var joined *board.Board
	if err := s.boards.Read(ctx, seat.ID, func(b *board.Board) { joined = b.With(entries...) }); err != nil {
		return nil, err
	}
	table := joined.TableAt(board.Public, "", elapsed)
	own := slices.IndexFunc(table.Rows, func(row board.Row) bool { return row.Entrant == Entrant })
	standing.Own, standing.Page = table.Rows[own], min(cmp.Or(page, own/board.PageSize+1), table.Pages())
	table.Rows = table.Rows[(standing.Page-1)*board.PageSize : min(standing.Page*board.PageSize, table.Total)]
	table.Final = false
	standing.Board = table
	return standing, nil
}

// entries returns what a ledger would hold if the user had been an entrant.
func (s *Service) entries(ctx context.Context, seat *contest.Seat, run *Run) ([]event.Entry, error) {
	sent, err := s.submissions.SentBetween(ctx, seat, run.StartsAt.Time, run.EndsAt.Time)
	entries := []event.Entry{event.SetEntrant(run.StartsAt.Time, Entrant, event.Entrant{
		Name: seat.User.Shown(), Avatar: contest.AvatarPath(seat.User.Avatar), StartsAt: &run.StartsAt.Time, EndsAt: &run.EndsAt.Time,
	})}
	for _, one := range sent {
		// Only a late submission can reach a closed problem, and its result is withheld.
		if task := seat.TaskByID(one.TaskID); one.EntrantID != 0 {
			if closed, err := s.contests.ClosedTo(ctx, seat.User, task.ProblemID); err != nil {
				return nil, err
			} else if closed {
				continue
			}
		}
		// A former entrant's late submission is in the ledger already, under its own id.
		one.Submission += 1 << 53
		one.EntrantID = Entrant
		entries = append(entries, one.Entries()...)
	}
	return entries, err
}
