package submission

import (
	"context"

	"podium/internal/account"
	"podium/internal/contest"
	"podium/internal/fault"
)

// ClosedTo reports whether a contest uses a problem, so that elsewhere the user may only read it.
// Otherwise entrants could try their programs at no cost, under any name, in the archive or in a
// contest that has ended. Its editors know its tests anyway.
func (s *Service) ClosedTo(ctx context.Context, user *account.User, problemID int64) (bool, error) {
	target, err := s.Problems.ByID(ctx, problemID)
	if err != nil || target.EditableBy(user) {
		return false, err
	}
	return s.Contests.InUse(ctx, problemID)
}

// RefuseIfClosed is ClosedTo as a refusal. That does not name the contest, which may be private.
func (s *Service) RefuseIfClosed(ctx context.Context, user *account.User, problemID int64) error {
	if closed, err := s.ClosedTo(ctx, user, problemID); !closed {
		return err
	}
	return fault.Forbidden("problem_in_use", "A contest or homework is using this problem. Until it ends, the problem can only be read here.")
}

// admitAfterEnd refuses practice and runs at a closed problem, to all but the contest's jury.
func (s *Service) admitAfterEnd(ctx context.Context, seat *contest.Seat, task *contest.Task) error {
	if seat.Observes() {
		return nil
	}
	return s.RefuseIfClosed(ctx, seat.User, task.ProblemID)
}
