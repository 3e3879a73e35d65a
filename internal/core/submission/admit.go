package submission

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// sender is what the database has now of the entrant for whom a user submits. Under the ledger lock
// it is what decides, since a ban, a move or a teammate's submission may have come after the seat was
// looked up.
type sender struct {
	UserID    int64                           `db:"user_id"`
	EntrantID int64                           `db:"entrant_id"`
	Details   db.JSON[contest.EntrantDetails] `db:"details"`
	// Counted is the time of the earliest submission among as many latest ones as a minute allows.
	Counted db.Time `db:"counted"`
	// KeyUsed says that one of the retry keys that were asked about is stored.
	KeyUsed bool `db:"key_used"`
}

// senders reads, in one query, all that admitting takes. It leaves out users who have not entered.
func (s *Service) senders(ctx context.Context, host *contest.Contest, userIDs []int64, retryKeys []string) (map[int64]*sender, error) {
	// As an argument, this would make SQLite plan the query again each time.
	offset := strconv.Itoa(max(0, host.SubmissionsPerMinute-1))
	var found []*sender
	err := s.db.Select(ctx, &found, `SELECT m.user_id, m.entrant_id, e.details,
			(SELECT received_at FROM submissions WHERE entrant_id = m.entrant_id ORDER BY id DESC LIMIT 1 OFFSET `+offset+`) AS counted,
			EXISTS (SELECT 1 FROM submissions WHERE retry_key IN (?)) AS key_used
		FROM `+contest.MemberRows+` m JOIN `+contest.EntrantRows+` e ON e.id = m.entrant_id
		WHERE m.contest_id = ? AND m.user_id IN (?)`,
		append(retryKeys, ""), host.ID, userIDs)
	byUser := make(map[int64]*sender, len(found))
	for _, one := range found {
		byUser[one.UserID] = one
	}
	return byUser, err
}

// admit makes the checks that others' requests could race with, under the ledger lock and before
// any write. It sets the submission's entrant. The sender is nil for a user who has not entered.
func (s *Service) admit(ctx context.Context, d *draft, from *sender) (*contest.Entrant, error) {
	if from == nil {
		return nil, contest.ErrNotEntered
	}
	entrant := &contest.Entrant{ID: from.EntrantID, ContestID: d.ContestID, EntrantDetails: from.Details.V}
	if err := cmp.Or(entrant.RefuseIfBanned(), d.seat.RefuseIfJuror(entrant)); err != nil {
		return nil, err
	}
	d.EntrantID = entrant.ID
	if d.standIn != nil {
		return entrant, nil
	}
	if err := s.checkAttempts(ctx, d.seat, d.task, entrant.ID); err != nil {
		return nil, err
	}
	return entrant, checkRate(d.seat.SubmissionsPerMinute, from.Counted)
}

// admitOne is admit for a submission that shares its statements with no other.
func (s *Service) admitOne(ctx context.Context, d *draft) (*contest.Entrant, error) {
	senders, err := s.senders(ctx, d.seat.Contest, []int64{d.UserID}, []string{d.retry.key.String})
	if err != nil {
		return nil, err
	}
	from := senders[d.UserID]
	// The unique index would refuse a repeat too, but by rolling back every write of the group.
	if from != nil && from.KeyUsed {
		return nil, errRepeated
	}
	return s.admit(ctx, d, from)
}

// PracticePerMinute limits each user's submissions outside contests.
const PracticePerMinute = 60

func (s *Service) admitPractice(ctx context.Context, userID int64) error {
	var counted db.Time
	_, err := s.db.Find(ctx, &counted,
		"SELECT received_at FROM submissions WHERE "+offBoard+" AND purpose = ? AND user_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
		string(ForPractice), userID, PracticePerMinute-1)
	if err != nil {
		return err
	}
	return checkRate(PracticePerMinute, counted)
}

// checkRate refuses a submission if the earliest of the perMinute before it is within the last minute.
// Counting stored rows makes the limit exact, and the same on every node.
func checkRate(perMinute int, counted db.Time) error {
	if wait := time.Until(counted.Add(time.Minute)); perMinute > 0 && wait > 0 {
		return fault.TooFast(wait, "too_many_submissions", "The limit is %d submissions a minute. Try again in %d s.", perMinute,
			fault.Seconds(wait))
	}
	return nil
}

// AttemptsLeft returns how many more submissions an entrant may make to a task that limits them.
// Those that the jury ignores are given back, as are right parts. It also says whether one was accepted, if the rules
// let the entrant know. A late one never counts as that, since its result may be withheld.
func (s *Service) AttemptsLeft(
	ctx context.Context, seat *contest.Seat, task *contest.Task, entrantID int64,
) (left int, solved bool, err error) {
	var made []struct {
		Verdict spec.Verdict          `db:"verdict"`
		Ruling  db.JSON[event.Ruling] `db:"ruling"`
		At      db.Time               `db:"received_at"`
		Part    bool                  `db:"is_part"`
	}
	err = s.db.Select(ctx, &made, "SELECT verdict, ruling, received_at, is_part FROM submissions WHERE entrant_id = ? AND task_id = ?",
		entrantID, task.ID)
	left = task.Attempts
	clock := seat.Clock(seat.Entrant)
	for _, attempt := range made {
		isFree := attempt.Part && attempt.Verdict != spec.Accepted && !seat.Traits().Sealed && clock.InTime(attempt.At.Time)
		if !isFree && !attempt.Ruling.V.Ignored && attempt.Verdict != spec.SystemError {
			left, solved = left-1, solved || (attempt.Verdict == spec.Accepted && clock.InTime(attempt.At.Time))
		}
	}
	return max(left, 0), solved && !seat.Traits().Sealed, err
}

// checkAttempts refuses a submission past a task's limit, under the ledger lock. A repeat for a
// solved task passes, since nothing can be gained by it, but for homework, which is read.
func (s *Service) checkAttempts(ctx context.Context, seat *contest.Seat, task *contest.Task, entrantID int64) error {
	if task.Attempts == 0 {
		return nil
	}
	left, solved, err := s.AttemptsLeft(ctx, seat, task, entrantID)
	if err == nil && left == 0 && (!solved || seat.Traits().Coursework) {
		return fault.Conflict("no_attempts_left", "You have used every attempt at task %s, which allows %d.", task.Label, task.Attempts)
	}
	return err
}
