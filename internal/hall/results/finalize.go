package results

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// Obstacles is what keeps results from being final. The zero value is nothing.
type Obstacles struct {
	// RunsUntil is zero once the contest, and each entrant with an end of their own, has ended.
	RunsUntil   time.Time `json:"runs_until,omitzero" doc:"The end of the contest or of its last entrant, if that is still to come."`
	Unsettled   int       `json:"unsettled,omitempty" doc:"Submissions in time that are unjudged or SE."`
	Unconfirmed int       `json:"unconfirmed,omitempty" doc:"Verdicts that wait for a judge to confirm them, while any submission is unsettled."`
	Unanswered  int       `json:"unanswered,omitempty" doc:"Clarifications that wait for the jury."`
	Rejudges    []int64   `json:"rejudges,omitempty" doc:"Those that are neither applied nor discarded."`
}

// Refusal names the obstacles, or is nil if there are none.
func (o Obstacles) Refusal() error {
	switch {
	case !o.RunsUntil.IsZero():
		return fault.Conflict("not_ended", "The results cannot be final before the contest has ended for every entrant.")
	case o.Unconfirmed > 0:
		return fault.Conflict("unconfirmed_verdicts", "The results cannot be final while verdicts wait for a judge (%d). Confirm them first.",
			o.Unconfirmed)
	case o.Unsettled > 0 && o.Unanswered > 0:
		return fault.Conflict("unsettled_submissions",
			"The results cannot be final while submissions are unjudged or SE (%d) and clarifications are unanswered (%d). Settle them first.",
			o.Unsettled, o.Unanswered)
	case o.Unsettled > 0:
		return fault.Conflict("unsettled_submissions",
			"The results cannot be final while submissions are unjudged or SE (%d). Wait for the judge, or rule on them.", o.Unsettled)
	case o.Unanswered > 0:
		return fault.Conflict("unanswered_clarifications",
			"The results cannot be final while clarifications are unanswered (%d). Answer them first.", o.Unanswered)
	case len(o.Rejudges) > 0:
		return fault.Conflict("open_rejudge", "The results cannot be final while rejudge %d is open. Apply or discard it first.", o.Rejudges[0])
	}
	return nil
}

// Obstacles says what keeps a contest's results from being final now. It is for the jury.
func (s *Service) Obstacles(ctx context.Context, host *contest.Contest) (Obstacles, error) {
	var unsettled int
	if err := s.boards.Read(ctx, host.ID, func(b *board.Board) { unsettled = b.Unsettled() }); err != nil {
		return Obstacles{}, err
	}
	return s.obstacles(ctx, host, unsettled)
}

func (s *Service) obstacles(ctx context.Context, host *contest.Contest, unsettled int) (Obstacles, error) {
	obstacles := Obstacles{Unsettled: unsettled}
	last, err := s.contests.LastEnd(ctx, host)
	switch now := time.Now(); {
	case err != nil:
		return obstacles, err
	case last == score.Never:
		// Nobody knows when a pause will end.
		obstacles.RunsUntil = slices.MaxFunc([]time.Time{host.EndsAt, now.Add(time.Minute).UTC()}, time.Time.Compare)
	case last > now.UnixMicro():
		obstacles.RunsUntil = time.UnixMicro(last).UTC()
	}
	if unsettled > 0 {
		if obstacles.Unconfirmed, err = s.verification.Count(ctx, host.ID); err != nil {
			return obstacles, err
		}
	}
	if obstacles.Rejudges, err = s.rejudges.OpenIn(ctx, host.ID); err != nil {
		return obstacles, err
	}
	obstacles.Unanswered, err = s.clarifications.Unanswered(ctx, host.ID)
	return obstacles, err
}

// Finalize makes a contest's results final and stores their table, or says what is in the way. A
// repeat does nothing. Podium itself passes no user.
func (s *Service) Finalize(ctx context.Context, contestID int64, by *account.User) (final *contest.Contest, err error) {
	err = s.underLock(ctx, contestID, func(ctx context.Context, f *fold) error {
		final, err = s.contests.MarkFinal(ctx, contestID, by, func(ctx context.Context, host *contest.Contest) error {
			obstacles, err := s.obstacles(ctx, host, f.Unsettled())
			if err != nil {
				return err
			}
			return obstacles.Refusal()
		})
		if err != nil {
			return err
		}
		// The table takes in the entries that MarkFinal has just written.
		if err := s.catchUp(ctx, contestID, f); err != nil {
			return err
		}
		return s.store(ctx, contestID, f)
	})
	return final, err
}
