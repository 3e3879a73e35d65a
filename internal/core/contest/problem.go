package contest

import (
	"context"
	"reflect"

	"podium/internal/core/problem"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// LoweredScore names a problem and its new full score.
type LoweredScore struct {
	ProblemID int64
	To        spec.Score
}

// UpdateProblem changes a problem, and with it the title and full score of each task that uses it.
func (s *Service) UpdateProblem(ctx context.Context, problemID int64, apply problem.Edit) (updated *problem.Problem, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		contestIDs, err := s.LockProblem(ctx, problemID)
		if err != nil {
			return err
		}
		before, err := s.bareEntries(ctx, problemID)
		if err != nil {
			return err
		}
		if updated, err = s.problems.Update(ctx, problemID, s.keepingForBorrowers(ctx, apply)); err != nil {
			return err
		}
		after, err := s.bareEntries(ctx, problemID)
		if err != nil || reflect.DeepEqual(before, after) {
			return err
		}
		if full := score.FullScore(&after[0]); full < score.FullScore(&before[0]) {
			if err := s.ScoreLowered.Run(ctx, LoweredScore{problemID, full}); err != nil {
				return err
			}
		}
		for _, contestID := range contestIDs {
			if err := s.Write(ctx, contestID, nil,
				func(ctx context.Context, e *Edit) error { return s.restateTasks(ctx, e, problemID) }); err != nil {
				return err
			}
		}
		return nil
	})
	return updated, err
}

// bareEntries returns what a ledger records of a problem, as its own task and as a borrowed one.
func (s *Service) bareEntries(ctx context.Context, problemID int64) (entries [2]event.Task, err error) {
	if entries[0], err = s.TaskEntry(ctx, &Task{ProblemID: problemID}); err == nil {
		entries[1], err = s.TaskEntry(ctx, &Task{ProblemID: problemID, Borrowed: true})
	}
	return entries, err
}

// LockProblem keeps others from changing a problem until the transaction in ctx ends. It first locks the
// contests that use it, and returns their ids.
func (s *Service) LockProblem(ctx context.Context, problemID int64) (contestIDs []int64, err error) {
	err = s.db.Select(ctx, &contestIDs, "SELECT DISTINCT contest_id FROM tasks WHERE problem_id = ? ORDER BY contest_id", problemID)
	if err == nil {
		err = s.Lock(ctx, contestIDs)
	}
	if err == nil {
		err = s.problems.Lock(ctx, problemID)
	}
	return contestIDs, err
}

func (s *Service) restateTasks(ctx context.Context, e *Edit, problemID int64) error {
	for _, task := range e.Tasks {
		if task.ProblemID != problemID {
			continue
		}
		entry, err := s.TaskEntry(ctx, task)
		if err != nil {
			return err
		}
		e.Append(event.SetTask(e.Now, task.ID, entry))
	}
	return nil
}
