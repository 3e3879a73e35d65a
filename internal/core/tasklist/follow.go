package tasklist

import (
	"context"
	"fmt"
	"time"

	"podium/internal/core/problem"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/db"
)

// FollowProblem tells the pages that show a changed problem as a task. The topic names the task, so no
// other page fetches anything. Of a task that is not open, only the jury hears.
func (s *Service) FollowProblem(ctx context.Context, changed *problem.Problem) error {
	hosts, err := s.contests.Using(ctx, changed.ID)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		for _, task := range host.Tasks {
			if task.ProblemID != changed.ID {
				continue
			}
			audience := live.Jury
			if host.Phase() != score.Upcoming && task.Withdrawn == "" && task.ReleasedBy(time.Now()) {
				audience = live.Everyone
			}
			db.AfterCommit(ctx, func() { s.boards.Notify(host.ID, audience, fmt.Sprint("problem-", task.ID)) })
		}
	}
	return nil
}
