package submission

import (
	"context"
	"strconv"
	"time"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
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
	err := s.DB.Select(ctx, &found, `SELECT m.user_id, m.entrant_id, e.details,
			(SELECT received_at FROM submissions WHERE entrant_id = m.entrant_id ORDER BY id DESC LIMIT 1 OFFSET `+offset+`) AS counted,
			EXISTS (SELECT 1 FROM submissions WHERE retry_key IN (?)) AS key_used
		FROM entrant_members m JOIN entrants e ON e.id = m.entrant_id WHERE m.contest_id = ? AND m.user_id IN (?)`,
		append(retryKeys, ""), host.ID, userIDs)
	byUser := make(map[int64]*sender, len(found))
	for _, one := range found {
		byUser[one.UserID] = one
	}
	return byUser, err
}

// admit makes the checks that others' requests could race with, under the ledger lock and before
// any write. It sets the submission's entrant. The sender is nil for a user who has not entered.
func (s *Service) admit(ctx context.Context, seat *contest.Seat, from *sender, submission *Submission) (*contest.Entrant, error) {
	if from == nil {
		return nil, contest.ErrNotEntered
	}
	entrant := &contest.Entrant{ID: from.EntrantID, ContestID: seat.ID, EntrantDetails: from.Details.V}
	if err := entrant.RefuseIfBanned(); err != nil {
		return nil, err
	}
	submission.EntrantID = entrant.ID
	if err := s.checkAttempts(ctx, seat, submission); err != nil {
		return nil, err
	}
	return entrant, checkRate(seat.SubmissionsPerMinute, from.Counted)
}

// admitOne is admit for a submission that shares its statements with no other.
func (s *Service) admitOne(ctx context.Context, seat *contest.Seat, submission *Submission, retry retry) (*contest.Entrant, error) {
	senders, err := s.senders(ctx, seat.Contest, []int64{seat.User.ID}, []string{retry.key.String})
	if err != nil {
		return nil, err
	}
	// The unique index would refuse a repeat too, but by rolling back every write of the group.
	if from := senders[seat.User.ID]; from != nil && from.KeyUsed {
		return nil, errRepeated
	}
	return s.admit(ctx, seat, senders[seat.User.ID], submission)
}

// PracticePerMinute limits each user's submissions outside contests.
const PracticePerMinute = 60

func (s *Service) admitPractice(ctx context.Context, userID int64) error {
	var counted db.Time
	_, err := s.DB.Find(ctx, &counted, "SELECT received_at FROM submissions WHERE "+offBoard+" AND purpose = ? AND user_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?",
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
		return fault.TooFast(wait, "too_many_submissions", "The limit is %d submissions a minute. Try again in %d s.", perMinute, fault.Seconds(wait))
	}
	return nil
}
