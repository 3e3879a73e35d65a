package grading

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// ReleasedMark is a student's mark for a homework as it may leave the site. The zero value stands for none.
type ReleasedMark struct {
	Points spec.Score `json:"points" db:"points"`
	OutOf  spec.Score `json:"out_of" db:"out_of"`
}

// ReleasedMarks returns, by user, the marks that some students see of a homework whose grades are released. One who has
// handed in nothing has a mark only once their time is over. It also says when time alone may next change one, or zero.
func (s *Service) ReleasedMarks(
	ctx context.Context, host *contest.Contest, userIDs []int64,
) (marks map[int64]ReleasedMark, next time.Time, err error) {
	if released, err := s.Released(ctx, host.ID); !released {
		return nil, next, err
	}
	// Another node may have made the release.
	if err := s.boards.Sync(host.ID); err != nil {
		return nil, next, err
	}
	adjustments, err := s.adjustmentsIn(ctx, host.ID)
	if err != nil {
		return nil, next, err
	}
	marks = map[int64]ReleasedMark{}
	for _, userID := range userIDs {
		seat, err := s.contests.Seat(ctx, host, &account.User{ID: userID})
		if err != nil {
			return nil, next, err
		}
		began, one, shown := time.Now(), scheduleOf(seat), false
		err = s.boards.Read(ctx, host.ID, func(b *board.Board) {
			one.addPoints(b, seat, adjustments[userID])
			shown = b.OwnResultsShown()
		})
		if err != nil {
			return nil, next, err
		}
		if shown && one.OutOf > 0 && (one.Tried > 0 || one.Points != 0 || one.Phase == score.Ended) {
			marks[userID] = ReleasedMark{one.Points, one.OutOf}
		}
		for _, moment := range []time.Time{one.DueAt, one.EndsAt} {
			if moment.After(began) && (next.IsZero() || moment.Before(next)) {
				next = moment
			}
		}
	}
	// Had the grades been taken back meanwhile, these would be neither the old marks nor the new.
	if released, err := s.Released(ctx, host.ID); !released {
		return nil, time.Time{}, err
	}
	return marks, next, nil
}

// QuoteRelease has no text for a mail about a release, since points stay in the site. It refuses once the grades have been
// taken back, or the user has left.
func (s *Service) QuoteRelease(ctx context.Context, user *account.User, contestID int64) (string, error) {
	if released, err := s.Released(ctx, contestID); !released {
		return "", cmp.Or(err, errNotReleased)
	}
	seat, err := s.contests.SeatByID(ctx, contestID, user)
	if err == nil && !seat.Reads() {
		err = errNotReleased
	}
	return "", err
}

var errNotReleased = fault.NotFound("not_released", "These grades have not been released to you.")

// Worth returns what a homework's marks are out of.
func (s *Service) Worth(ctx context.Context, contestID int64) (outOf spec.Score, err error) {
	err = s.boards.Read(ctx, contestID, func(b *board.Board) { outOf = worth(b.MarkedTasks()) })
	return outOf, err
}
