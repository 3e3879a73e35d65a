package contest

import (
	"context"
	"slices"
	"time"

	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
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

// inUse reports whether anyone can still score with a problem in a contest other than the given one. A task
// that has opened for nobody does not count, since saying so would tell what is to come.
func (s *Service) inUse(ctx context.Context, problemID, exceptContestID int64) (bool, error) {
	contests, err := s.Using(ctx, problemID)
	if err != nil {
		return false, err
	}
	now := time.Now()
	for _, host := range contests {
		open := slices.ContainsFunc(host.Tasks, func(task *Task) bool {
			return task.ProblemID == problemID && task.Withdrawn == "" && task.ReleasedBy(now)
		})
		if !open || host.ID == exceptContestID {
			continue
		}
		if begun, err := s.begun(ctx, host); err != nil {
			return false, err
		} else if !begun {
			continue
		}
		if over, err := s.Over(ctx, host); !over {
			return err == nil, err
		}
	}
	return false, nil
}

// begun reports whether a contest has started for any entrant, usually without a query.
func (s *Service) begun(ctx context.Context, host *Contest) (bool, error) {
	if host.Phase() != score.Upcoming {
		return true, nil
	}
	first, err := s.firstStarts.Get(ctx, key(host.ID), func(ctx context.Context) (int64, error) {
		entrants, err := s.selectEntrants(ctx, "contest_id = ? AND details LIKE ?", host.ID, `%"starts_at"%`)
		first := int64(score.Never)
		for _, entrant := range entrants {
			if entrant.StartsAt != nil && !entrant.Banned {
				first = min(first, entrant.StartsAt.UnixMicro())
			}
		}
		return first, err
	})
	return err == nil && first <= time.Now().UnixMicro(), err
}

// Guarded reports whether a task must keep its problem's secrets, such as its hints, from the caller for the
// sake of another contest that is using the problem. One that was entrusted with the problem answers for it
// itself, to its jury and until it is over.
func (s *Service) Guarded(ctx context.Context, seat *Seat, task *Task) (bool, error) {
	placed, err := s.ProblemOf(ctx, task)
	if err != nil || placed.EditableBy(seat.User) || (!task.Borrowed && (seat.Observes() || !seat.IsOver())) {
		return false, err
	}
	return s.inUse(ctx, task.ProblemID, seat.ID)
}

// ClosedTo reports whether a contest uses a problem, so that elsewhere the user may only read it.
// Otherwise entrants could try their programs at no cost, under any name, in the archive or in a
// contest that has ended. Its editors know its tests anyway.
func (s *Service) ClosedTo(ctx context.Context, user *account.User, problemID int64) (bool, error) {
	target, err := s.problems.ByID(ctx, problemID)
	if err != nil || target.EditableBy(user) {
		return false, err
	}
	return s.inUse(ctx, problemID, 0)
}

// RefuseIfClosed is ClosedTo as a refusal. That does not name the contest, which may be private.
func (s *Service) RefuseIfClosed(ctx context.Context, user *account.User, problemID int64) error {
	if closed, err := s.ClosedTo(ctx, user, problemID); !closed {
		return err
	}
	return fault.Forbidden("problem_in_use", "A contest or homework is using this problem. Until it ends, the problem can only be read here.")
}

// Over reports whether a contest has ended for every entrant, usually without a query.
func (s *Service) Over(ctx context.Context, host *Contest) (bool, error) {
	if host.Phase() != score.Ended {
		return false, nil
	}
	last, err := s.lastEnds.Get(ctx, key(host.ID), func(ctx context.Context) (int64, error) { return s.LastEnd(ctx, host) })
	return err == nil && last <= time.Now().UnixMicro(), err
}

// LastEnd returns the Unix microsecond at which a contest has ended for every entrant who is not
// banned. It is score.Never during a pause.
func (s *Service) LastEnd(ctx context.Context, host *Contest) (int64, error) {
	// The patterns only spare decoding the many entrants who follow the contest's clock.
	entrants, err := s.selectEntrants(ctx, "contest_id = ? AND (details LIKE ? OR details LIKE ?)", host.ID, `%"ends_at"%`,
		`%"extra_minutes"%`)
	last := host.Clock(nil).End
	for _, entrant := range entrants {
		if !entrant.Banned {
			last = max(last, host.Clock(entrant).End)
		}
	}
	return last, err
}

// seal keeps results that the rules hide until the end from an entrant who has more time than the rest.
func (s *Service) seal(ctx context.Context, host *Contest) error {
	host.SealedUntil = nil
	if !host.Traits().Sealed {
		return nil
	}
	last, err := s.LastEnd(ctx, host)
	if last > host.Clock(nil).End && last != score.Never {
		host.SealedUntil = new(time.UnixMicro(last).UTC())
	}
	return err
}

func (s *Service) changedAfterEnd(ctx context.Context, host *Contest) error {
	s.lastEnds.Forget(ctx, key(host.ID))
	return s.ChangedAfterEnd.Run(ctx, host)
}
