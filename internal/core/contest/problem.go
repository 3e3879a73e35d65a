package contest

import (
	"context"
	"reflect"

	"podium/internal/core/problem"
	"podium/internal/model/event"
)

// UpdateProblem changes a problem, and with it the title and full score of each task that uses it.
func (s *Service) UpdateProblem(ctx context.Context, problemID int64, apply problem.Edit) (updated *problem.Problem, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		var contestIDs []int64
		err := s.db.Select(ctx, &contestIDs, "SELECT DISTINCT contest_id FROM tasks WHERE problem_id = ? ORDER BY contest_id", problemID)
		if err != nil {
			return err
		}
		if err := s.Lock(ctx, contestIDs); err != nil {
			return err
		}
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
			if err := s.Write(ctx, contestID, nil,
				func(ctx context.Context, e *Edit) error { return s.restateTasks(ctx, e, problemID) }); err != nil {
				return err
			}
		}
		return nil
	})
	return updated, err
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
