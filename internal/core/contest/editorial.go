package contest

import (
	"cmp"
	"context"

	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/text/fault"
)

var errEditorialClosed = fault.Forbidden("editorial_closed", "The editorial is shown once no contest or homework is using the problem.")

// EditorialOf returns the editorial of a problem that the user may read, unless a contest is using the problem.
func (s *Service) EditorialOf(ctx context.Context, user *account.User, target *problem.Problem) (problem.Editorial, error) {
	if closed, err := s.ClosedTo(ctx, user, target.ID); closed || err != nil {
		return nil, cmp.Or(err, errEditorialClosed)
	}
	return target.Editorial, nil
}

// EditorialOfTask is EditorialOf for a task that the caller may read. Homework waits for its grades, since a student
// can be given more time until then.
func (s *Service) EditorialOfTask(ctx context.Context, seat *Seat, task *Task) (problem.Editorial, error) {
	over, overErr := s.Over(ctx, seat.Contest)
	guarded, guardErr := s.Guarded(ctx, seat, task)
	placed, err := s.ProblemOf(ctx, task)
	if err := cmp.Or(overErr, guardErr, err); err != nil {
		return nil, err
	}
	if done := over && (seat.GradesReleased || !seat.Traits().Coursework); guarded || !done && !seat.Observes() {
		return nil, errEditorialClosed
	}
	return placed.Editorial, nil
}
