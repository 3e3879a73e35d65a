package contest

import (
	"context"
	"reflect"

	"podium/internal/account"
	"podium/internal/event"
	"podium/internal/problem"
)

// underLocks runs work in a transaction that holds the ledger of each contest that the query finds.
// The query orders them by id, which is the order in which every transaction takes them.
func (s *Service) underLocks(ctx context.Context, query string, id int64, work func(ctx context.Context, contestIDs []int64) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		var contestIDs []int64
		if err := s.db.Select(ctx, &contestIDs, query, id); err != nil {
			return err
		}
		for _, contestID := range contestIDs {
			if err := s.ledger.Append(ctx, contestID); err != nil {
				return err
			}
		}
		return work(ctx, contestIDs)
	})
}

// UpdateUser changes an account, and with it the name and avatar on each board where the user has
// entered alone.
func (s *Service) UpdateUser(ctx context.Context, userID int64, apply func(*account.User) error) (user *account.User, err error) {
	const query = "SELECT contest_id FROM entrant_members WHERE user_id = ? ORDER BY contest_id"
	err = s.underLocks(ctx, query, userID, func(ctx context.Context, contestIDs []int64) error {
		var before account.User
		user, err = s.accounts.Update(ctx, userID, func(user *account.User) error {
			before = *user
			if err := apply(user); err != nil || len(contestIDs) == 0 || user.DisplayName == before.DisplayName {
				return err
			}
			return s.countOwnChange(userID)
		})
		if err != nil || (user.Shown() == before.Shown() && user.Avatar == before.Avatar) {
			return err
		}
		for _, contestID := range contestIDs {
			err := s.write(ctx, contestID, nil, func(ctx context.Context, e *edit) error {
				seat, err := s.Seat(ctx, e.Contest, user)
				if err != nil || seat.Entrant == nil || seat.Entrant.IsTeam() {
					return err
				}
				// A name or avatar that the jury has set stays, and so does the name on a course's roster.
				if seat.Entrant.Name == before.Shown() && e.CourseID == 0 {
					seat.Entrant.Name = user.Shown()
				}
				if seat.Entrant.Avatar == before.Avatar {
					seat.Entrant.Avatar = user.Avatar
				}
				return s.saveEntrant(ctx, e, seat.Entrant)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return user, err
}

// UpdateProblem changes a problem, and with it the title and full score of each task that uses it.
func (s *Service) UpdateProblem(ctx context.Context, problemID int64, apply problem.Edit) (updated *problem.Problem, err error) {
	const query = "SELECT DISTINCT contest_id FROM tasks WHERE problem_id = ? ORDER BY contest_id"
	err = s.underLocks(ctx, query, problemID, func(ctx context.Context, contestIDs []int64) error {
		bare := &Task{ProblemID: problemID}
		before, err := s.TaskEntry(ctx, bare)
		if err != nil {
			return err
		}
		if updated, err = s.problems.Update(ctx, problemID, apply); err != nil {
			return err
		}
		if after, err := s.TaskEntry(ctx, bare); err != nil || reflect.DeepEqual(before, after) {
			return err
		}
		for _, contestID := range contestIDs {
			if err := s.write(ctx, contestID, nil, func(ctx context.Context, e *edit) error { return s.restateTasks(ctx, e, problemID) }); err != nil {
				return err
			}
		}
		return nil
	})
	return updated, err
}

func (s *Service) restateTasks(ctx context.Context, e *edit, problemID int64) error {
	for _, task := range e.Tasks {
		if task.ProblemID != problemID {
			continue
		}
		entry, err := s.TaskEntry(ctx, task)
		if err != nil {
			return err
		}
		e.append(event.SetTask(e.now, task.ID, entry))
	}
	return nil
}
