package contest

import (
	"cmp"
	"context"
	"time"

	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Seat is a contest as one caller stands in it. It answers every question of who may do what there.
type Seat struct {
	*Contest
	// User is nil for a visitor.
	User *account.User
	// Entrant is nil unless the user has entered.
	Entrant *Entrant
	// Unwitting marks a request that a page has made the caller's browser send, which commits them to nothing.
	Unwitting bool
	// Device is what the request comes from. It is set only while NeedsOwnDevice.
	Device Device
	// over is false wherever it has not been looked up, which keeps things closed.
	over bool
}

// Act is a judge's dealing with one submission or question.
type Act struct {
	Seat *Seat
	On   int64
}

// Seat returns a user's seat in a contest, usually without a query.
func (s *Service) Seat(ctx context.Context, contest *Contest, user *account.User) (seat *Seat, err error) {
	seat = &Seat{Contest: contest, User: user}
	// A transaction shows nothing, and would pay a query for each user whom it looks up.
	if !db.InTx(ctx) {
		seat.over, err = s.Over(ctx, contest)
	}
	if user == nil || err != nil {
		return seat, err
	}
	id, err := s.entrantOf(ctx, contest.ID, user.ID)
	if err == nil && id != 0 {
		seat.Entrant, err = s.Entrant(ctx, contest.ID, id)
	}
	return seat, err
}

// SeatByID is Seat for a contest's id.
func (s *Service) SeatByID(ctx context.Context, contestID int64, user *account.User) (*Seat, error) {
	contest, err := s.ByID(ctx, contestID)
	if err != nil {
		return nil, err
	}
	return s.Seat(ctx, contest, user)
}

// Judges reports whether the caller may change the contest.
func (s *Seat) Judges() bool {
	return s.User.IsAdmin() || (s.User != nil && s.Jury[s.User.ID] == Judge)
}

// Grades reports whether the caller may grade submissions by hand.
func (s *Seat) Grades() bool { return s.Judges() || (s.User != nil && s.Jury[s.User.ID] == Grader) }

// Spectates reports whether the caller may read the board, and all else that tells of other entrants.
func (s *Seat) Spectates() bool {
	// A board names the tasks, which a personal timer keeps back.
	return s.Observes() || s.Reads() && !s.BoardIsPrivate() && !s.AwaitsStart()
}

// Observes reports whether the caller may see all that the jury sees.
func (s *Seat) Observes() bool { return s.User.IsAdmin() || (s.User != nil && s.Jury[s.User.ID] != "") }

// Reads reports whether the caller may read the contest and its released tasks.
func (s *Seat) Reads() bool { return s.Visibility == Public || s.Entrant != nil || s.Observes() }

// Knows reports whether the caller may know that the contest exists, which is enough to try entering.
func (s *Seat) Knows() bool { return s.Reads() || (s.User != nil && s.EntryMode() != EntryJury) }

// IsOver reports whether the contest has ended for every entrant. Whatever opens at the end waits for
// this, since one who has more time could otherwise sign out to read it.
func (s *Seat) IsOver() bool { return s.over }

// RefuseIfBanned refuses a caller whose entrant is banned.
func (s *Seat) RefuseIfBanned() error {
	if s.Entrant == nil {
		return nil
	}
	return s.Entrant.RefuseIfBanned()
}

// RefuseIfJuror refuses to let a caller who sees the jury's secrets play for a ranked entrant.
func (s *Seat) RefuseIfJuror(entrant *Entrant) error {
	if s.Observes() && entrant.IsRanked() {
		return fault.Forbidden("juror_in_ranking",
			"You are on the jury, so you cannot play for %s unless it is unofficial or hidden.", entrant.Name)
	}
	return nil
}

// EntrantID returns the id of the caller's entrant, or 0.
func (s *Seat) EntrantID() int64 {
	if s.Entrant == nil {
		return 0
	}
	return s.Entrant.ID
}

// Released reports whether a task has opened for the caller by that time, leaving aside the jury's
// right to see it earlier.
func (s *Seat) Released(task *Task, now time.Time) bool {
	return s.Begun(now) && task.ReleasedBy(now)
}

// Begun reports whether the caller's own time has begun, or the contest is over.
func (s *Seat) Begun(now time.Time) bool {
	return s.Clock(s.Entrant).Phase(now) != score.Upcoming && (!s.AwaitsStart() || s.Observes())
}

// Sees reports whether the caller may know of a task.
func (s *Seat) Sees(task *Task) bool {
	return s.Observes() || (s.Reads() && task.Withdrawn == "" && s.Released(task, time.Now()))
}

// VisibleTasks returns the tasks that the caller may know of.
func (s *Seat) VisibleTasks() (tasks []*Task) {
	for _, task := range s.Tasks {
		if s.Sees(task) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// OpenTask returns a task that the caller may know of. One that is not released is answered for in
// the same words as one that does not exist.
func (s *Seat) OpenTask(label string) (*Task, error) {
	if task := s.Task(label); task != nil && s.Sees(task) {
		return task, nil
	}
	return nil, taskNotFound(label)
}

func taskNotFound(label string) error {
	return fault.NotFound("task_not_found", "There is no task %s, or it is not open yet.", label)
}

// SeatOfEntrant returns the seat of a user who has entered, by their name.
func (s *Service) SeatOfEntrant(ctx context.Context, host *Contest, userName string) (*Seat, error) {
	user, err := s.accounts.ByName(ctx, userName)
	if err != nil {
		return nil, err
	}
	seat, err := s.Seat(ctx, host, user)
	if err != nil || seat.Entrant == nil {
		return nil, cmp.Or(err, fault.NotFound("entrant_not_found", "%s has not entered this contest.", user.Name))
	}
	return seat, nil
}
