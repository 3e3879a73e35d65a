package contest

import (
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/store/db"
)

// CoEditors returns the other teachers of each course that a problem's owner teaches, and that has the problem in its homework.
// A course that has only borrowed it, or a copy of the course without the owner, gives nobody the right to change it.
func (s *Service) CoEditors(ctx context.Context, held *problem.Problem) (userIDs []int64, err error) {
	var judges []struct {
		UserID int64               `db:"user_id"`
		Task   db.JSON[storedTask] `db:"settings"`
		State  db.JSON[State]      `db:"state"`
	}
	err = s.db.Select(ctx, &judges, `SELECT j.user_id, t.settings, c.state FROM tasks t JOIN contests c ON c.id = t.contest_id
		JOIN jurors o ON o.contest_id = t.contest_id AND o.user_id = ? AND o.role = ?
		JOIN jurors j ON j.contest_id = t.contest_id AND j.user_id <> o.user_id AND j.role = o.role
		WHERE t.problem_id = ?`, held.OwnerID, string(Judge), held.ID)
	for _, judge := range judges {
		if judge.State.V.CourseID != 0 && !judge.Task.V.Borrowed {
			userIDs = append(userIDs, judge.UserID)
		}
	}
	return userIDs, err
}

// sharing is all of one contest that CoEditors depends on.
type sharing struct{ problemIDs, judgeIDs []int64 }

func (c *Contest) sharing() (shared sharing) {
	if c.CourseID == 0 {
		return shared
	}
	for _, task := range c.Tasks {
		shared.problemIDs = append(shared.problemIDs, task.ProblemID)
	}
	for userID, role := range c.Jury {
		if role == Judge {
			shared.judgeIDs = append(shared.judgeIDs, userID)
		}
	}
	slices.Sort(shared.judgeIDs)
	return shared
}

func (s *Service) followSharing(ctx context.Context, before, after sharing) {
	if slices.Equal(before.problemIDs, after.problemIDs) && slices.Equal(before.judgeIDs, after.judgeIDs) {
		return
	}
	for _, problemID := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.problemIDs, after.problemIDs)))) {
		s.problems.ForgetEditors(ctx, problemID)
	}
}
