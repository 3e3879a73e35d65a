package grading

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/store/db"
)

// TurnLength is how long a submission that was handed to one grader is kept from the others.
const TurnLength = 30 * time.Minute

// Next hands the caller an ungraded submission to a task that no other grader has been handed, in place of their last. It
// looks after an entrant's row, or for 0 from the top, and returns 0 if there is none. One who only observes takes none.
func (s *Service) Next(ctx context.Context, seat *contest.Seat, label, group string, afterEntrant int64) (next int64, err error) {
	marks, err := s.Marks(ctx, seat.Contest, group)
	if err != nil {
		return 0, err
	}
	ungraded := marks.Ungraded(label, afterEntrant)
	if !seat.Grades() {
		return append(ungraded, 0)[0], nil
	}
	err = s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		// Another grader may have saved a grade and moved on since the marks were read.
		var taken []int64
		err := s.db.Select(ctx, &taken, `SELECT submission_id FROM grading_turns WHERE contest_id = ? AND user_id <> ? AND taken_at > ?
			UNION ALL SELECT submission_id FROM grades WHERE contest_id = ?`, seat.ID, seat.User.ID, db.At(time.Now().Add(-TurnLength)), seat.ID)
		if err != nil {
			return nil, err
		}
		err = s.db.Exec(ctx, "DELETE FROM grading_turns WHERE contest_id = ? AND user_id = ?", seat.ID, seat.User.ID)
		at := slices.IndexFunc(ungraded, func(id int64) bool { return !slices.Contains(taken, id) })
		if err != nil || at < 0 {
			next = 0
			return nil, err
		}
		next = ungraded[at]
		return nil, s.db.Exec(ctx, "INSERT INTO grading_turns (contest_id, user_id, submission_id, taken_at) VALUES (?, ?, ?, ?)",
			seat.ID, seat.User.ID, next, db.Now())
	})
	return next, err
}

// HandedTo returns the name of another grader who has been handed a submission, or "".
func (s *Service) HandedTo(ctx context.Context, seat *contest.Seat, id int64) (grader string, err error) {
	_, err = s.db.Find(ctx, &grader, "SELECT u.name FROM grading_turns t JOIN "+account.UserRows+` u ON u.id = t.user_id
		WHERE t.contest_id = ? AND t.submission_id = ? AND t.user_id <> ? AND t.taken_at > ? LIMIT 1`,
		seat.ID, id, seat.User.ID, db.At(time.Now().Add(-TurnLength)))
	return grader, err
}
