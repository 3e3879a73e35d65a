package results

import (
	"context"
	"log/slog"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/ledger"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

const (
	// grace lets submissions that were received just before the end reach the ledger first.
	grace = 500 * time.Millisecond
	// rest merges the reviews that a busy contest asks for, and retryAfter follows a failed one.
	rest, retryAfter = 100 * time.Millisecond, 2 * time.Second
)

// Review has Run look at a contest soon. Each ledger entry asks for that by itself. It never blocks.
func (s *Service) Review(contestID int64) {
	s.mu.Lock()
	s.stirred[contestID] = true
	s.mu.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run finalizes each contest without a freeze once it can, and keeps final tables current, until ctx
// ends. It begins with what was left undone, and then makes no query while nothing happens.
func (s *Service) Run(ctx context.Context) {
	for err := s.reviewUnfinished(ctx); err != nil && sleep(ctx, retryAfter); err = s.reviewUnfinished(ctx) {
		slog.Error("looking for results to finalize failed; trying again", "error", err)
	}
	// timers holds at most one later review for each contest.
	timers := map[int64]*time.Timer{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		s.mu.Lock()
		stirred := s.stirred
		s.stirred = map[int64]bool{}
		s.mu.Unlock()
		for id := range stirred {
			again, err := s.review(ctx, id)
			if err != nil && ctx.Err() == nil {
				slog.Error("keeping a contest's final results failed; trying again", "contest", id, "error", err)
				again = time.Now().Add(retryAfter)
			}
			if timer := timers[id]; timer != nil {
				timer.Stop()
				delete(timers, id)
			}
			if !again.IsZero() {
				timers[id] = time.AfterFunc(time.Until(again), func() { s.Review(id) })
			}
		}
		sleep(ctx, rest)
	}
}

func sleep(ctx context.Context, length time.Duration) (finished bool) {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}

// reviewUnfinished asks for a review of each contest that has no timed step left, and entries that
// no final table covers.
func (s *Service) reviewUnfinished(ctx context.Context) error {
	var ids []int64
	err := s.db.Select(ctx, &ids, `SELECT c.id FROM `+contest.ScheduleRows+` c JOIN `+ledger.LengthRows+` l ON l.contest_id = c.id
		WHERE c.next_step_at = 0 AND l.last_seq > COALESCE((SELECT MAX(f.ledger_seq) FROM final_tables f WHERE f.contest_id = c.id), 0)`)
	for _, id := range ids {
		s.Review(id)
	}
	return err
}

// ReviewNow does what is due for a contest in a process that has no Run, such as a command.
func (s *Service) ReviewNow(ctx context.Context, slug string) error {
	host, err := s.contests.BySlug(ctx, slug)
	if err == nil {
		_, err = s.review(ctx, host.ID)
	}
	return err
}

// review does what is due for one contest. It returns when to look again if only time is in the way.
func (s *Service) review(ctx context.Context, contestID int64) (again time.Time, err error) {
	host, err := s.contests.ByID(ctx, contestID)
	switch {
	case fault.Is(err, fault.KindNotFound):
		return again, nil
	case err != nil:
		return again, err
	case !host.FinalizedAt.IsZero():
		return again, s.refresh(ctx, host)
	case host.Freeze() != nil || host.Phase() != score.Ended:
		return again, nil
	case time.Since(host.EndsAt) < grace:
		return host.EndsAt.Add(grace), nil
	}
	// The live board tells of obstacles without a fold and without the lock.
	obstacles, err := s.Obstacles(ctx, host)
	switch {
	case err != nil:
		return again, err
	case !obstacles.RunsUntil.IsZero():
		return obstacles.RunsUntil.Add(grace), nil
	case obstacles.Refusal() != nil:
		return again, nil //nolint:nilerr // An obstacle is a reason to wait, and no failure.
	}
	// An obstacle that has come since will ask for a review when it goes.
	if _, err = s.Finalize(ctx, contestID, nil); fault.Is(err, fault.KindConflict) {
		err = nil
	}
	return again, err
}
