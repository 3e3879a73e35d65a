package contest

import (
	"context"
	"slices"
	"time"

	"podium/internal/score"
)

// Using returns the contests that have a problem among their tasks. Who may know is the caller's business.
func (s *Service) Using(ctx context.Context, problemID int64) ([]*Contest, error) {
	var ids []int64
	err := s.db.Select(ctx, &ids, "SELECT DISTINCT contest_id FROM tasks WHERE problem_id = ? ORDER BY contest_id DESC", problemID)
	contests := make([]*Contest, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		contests[i], err = s.ByID(ctx, ids[i])
	}
	return contests, err
}

// InUse reports whether anyone can still score with a problem in a contest. A task that has not been
// released does not count, since saying so would tell what is to come.
func (s *Service) InUse(ctx context.Context, problemID int64) (bool, error) {
	contests, err := s.Using(ctx, problemID)
	if err != nil {
		return false, err
	}
	now := time.Now()
	for _, host := range contests {
		open := slices.ContainsFunc(host.Tasks, func(task *Task) bool {
			return task.ProblemID == problemID && task.Withdrawn == "" && !task.Held && (task.ReleasesAt == nil || !now.Before(*task.ReleasesAt))
		})
		if !open || host.Phase() == score.Upcoming {
			continue
		}
		if over, err := s.Over(ctx, host); !over {
			return err == nil, err
		}
	}
	return false, nil
}

// Over reports whether a contest has ended for every entrant, usually without a query.
func (s *Service) Over(ctx context.Context, host *Contest) (bool, error) {
	if host.Phase() != score.Ended {
		return false, nil
	}
	last, err := s.lastEnds.Get(ctx, key(host.ID), func(ctx context.Context) (last int64, err error) {
		entrants, err := s.AllEntrants(ctx, host.ID)
		for _, entrant := range entrants {
			if !entrant.Banned {
				last = max(last, host.Clock(entrant).End)
			}
		}
		return last, err
	})
	return err == nil && last <= time.Now().UnixMicro(), err
}

func (s *Service) changedAfterEnd(ctx context.Context, host *Contest) error {
	s.lastEnds.Forget(ctx, key(host.ID))
	if s.OnChangeAfterEnd == nil {
		return nil
	}
	return s.OnChangeAfterEnd(ctx, host)
}
