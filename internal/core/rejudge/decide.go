package rejudge

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// heldResult is a rejudge's result for one submission, beside what counts for it now.
type heldResult struct {
	SubmissionID int64                 `db:"submission_id"`
	Generation   int32                 `db:"generation"`
	Verdict      spec.Verdict          `db:"verdict"`
	Score        spec.Score            `db:"score"`
	Subtasks     db.JSON[[]spec.Score] `db:"subtasks"`
	TimeMS       int64                 `db:"time_ms"`
	MemoryKB     int64                 `db:"memory_kb"`

	Purpose           submission.Purpose `db:"purpose"`
	ContestID         int64              `db:"contest_id"`
	ProblemID         int64              `db:"problem_id"`
	CurrentGeneration int32              `db:"current_generation"`
	CurrentVerdict    spec.Verdict       `db:"current_verdict"`
	CurrentScore      spec.Score         `db:"current_score"`
	// unconfirmed says that the result takes the place of one that waits for a judge, and so waits too.
	unconfirmed bool
}

func (r heldResult) judgement() event.Judgement {
	return event.Judgement{Submission: r.SubmissionID, Generation: r.Generation, Verdict: r.Verdict, Score: r.Score, Subtasks: r.Subtasks.V}
}

// heldResults leaves out those that are SE: a fault of the judge takes no verdict away.
func (s *Service) heldResults(ctx context.Context, rejudgeID int64) (results []heldResult, err error) {
	err = s.db.Select(ctx, &results, `SELECT i.submission_id, i.generation, i.verdict, i.score, i.subtasks, i.time_ms, i.memory_kb,
			s.purpose, s.contest_id, s.problem_id,
			s.generation AS current_generation, s.judged_verdict AS current_verdict, s.score AS current_score
		FROM rejudge_items i JOIN `+submission.Rows+` s ON s.id = i.submission_id
		WHERE i.rejudge_id = ? AND i.verdict NOT IN (0, ?) ORDER BY i.submission_id`, rejudgeID, int64(spec.SystemError))
	for i := 0; i < len(results) && err == nil; i++ {
		if result := &results[i]; result.CurrentVerdict == spec.Unjudged && result.Purpose == submission.ForContest {
			result.unconfirmed, err = s.verifies(ctx, result.ContestID)
		}
	}
	return results, err
}

// judgementsByContest returns those of the results that belong on a board.
func judgementsByContest(results []heldResult) map[int64][]event.Judgement {
	judgements := map[int64][]event.Judgement{}
	for _, result := range results {
		if result.Purpose == submission.ForContest && !result.unconfirmed {
			judgements[result.ContestID] = append(judgements[result.ContestID], result.judgement())
		}
	}
	return judgements
}

// Apply makes all the results of a finished rejudge count, with one ledger entry for each
// contest. The jury's rulings stay. One whose tests have changed since is applied only by force.
func (s *Service) Apply(ctx context.Context, by *account.User, id int64, force bool) error {
	action := audit.Action{Code: "rejudge_applied", Description: locale.Say("Applied rejudge %s.", id)}
	return s.decide(ctx, by, id, Applied, action, func(ctx context.Context) error {
		var waiting int
		if err := s.db.Get(ctx, &waiting, "SELECT COUNT(*) FROM rejudge_items WHERE rejudge_id = ? AND verdict = 0", id); err != nil {
			return err
		} else if waiting > 0 {
			return fault.Conflict("rejudge_unfinished", "The rejudge is still running; submissions left: %d.", waiting)
		}
		if outdated, err := s.outdated(ctx, id); err != nil {
			return err
		} else if outdated && !force {
			return fault.HeldUp(fault.Force, "rejudge_outdated",
				"The tests or limits have changed since this rejudge ran, so its results may be wrong. Discard it and start another.")
		}
		results, err := s.heldResults(ctx, id)
		if err != nil {
			return err
		}
		if err := s.countResults(ctx, results); err != nil {
			return err
		}
		for contestID, judgements := range judgementsByContest(results) {
			if err := s.ledger.Append(ctx, contestID, event.Rejudge(time.Now(), judgements)); err != nil {
				return err
			}
		}
		return nil
	})
}

// countResults stores the results as those that count.
func (s *Service) countResults(ctx context.Context, results []heldResult) error {
	var unchanged []submission.Result
	for i := range results {
		held := &results[i]
		// Rebuilding the ledger meanwhile may have raised the generation that counts past this one.
		overtaken := held.CurrentGeneration >= held.Generation
		if overtaken {
			raised, err := s.submissions.Reissue(ctx, held.judgement(), held.CurrentGeneration)
			if err != nil {
				return err
			}
			held.Generation = raised.Generation
		}
		result := submission.Result{Judgement: held.judgement(), TimeMS: held.TimeMS, MemoryKB: held.MemoryKB}
		if held.unconfirmed {
			result = submission.Result{Judgement: event.Judgement{Submission: held.SubmissionID, Generation: held.Generation}}
		}
		if !overtaken && held.Verdict == held.CurrentVerdict && held.Score == held.CurrentScore {
			unchanged = append(unchanged, result)
		} else if err := s.submissions.Replace(ctx, result); err != nil {
			return err
		}
	}
	if err := s.submissions.Confirm(ctx, unchanged); err != nil {
		return err
	}
	reveiled := map[[2]int64]bool{}
	for _, held := range results {
		if place := [2]int64{held.ContestID, held.ProblemID}; held.ContestID != 0 && !reveiled[place] {
			reveiled[place] = true
			if err := s.submissions.Reveil(ctx, held.ContestID, held.ProblemID); err != nil {
				return err
			}
		}
	}
	return nil
}

// Discard drops a rejudge, finished or not. No verdict changes.
func (s *Service) Discard(ctx context.Context, by *account.User, id int64) error {
	action := audit.Action{Code: "rejudge_discarded", Description: locale.Say("Discarded rejudge %s.", id)}
	return s.decide(ctx, by, id, Discarded, action, func(ctx context.Context) error {
		return s.queue.DropRejudge(ctx, id)
	})
}

// decide closes an open rejudge, once, together with what work does.
func (s *Service) decide(
	ctx context.Context, by *account.User, id int64, state State, action audit.Action, work func(context.Context) error,
) error {
	rejudge, err := s.open(ctx, by, id)
	if err != nil {
		return err
	}
	if !rejudge.mayDecide {
		return fault.Forbidden("not_jury", "Only the contest's jury can do that.")
	}
	var contestIDs []int64
	for _, seat := range rejudge.seats {
		contestIDs = append(contestIDs, seat.ID)
	}
	action.Reason = rejudge.Request.V.Reason
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.contests.Lock(ctx, contestIDs); err != nil {
			return err
		}
		if closed, err := s.db.Update(ctx, "UPDATE rejudges SET state = ? WHERE id = ? AND state = ?", string(state), id, string(Open)); !closed {
			return cmp.Or(err, fault.Conflict("rejudge_closed", "Rejudge %d has already been applied or discarded.", id))
		}
		if err := work(ctx); err != nil {
			return err
		}
		if err := s.Closed.Run(ctx, contestIDs); err != nil {
			return err
		}
		for _, contestID := range contestIDs {
			db.AfterCommit(ctx, func() { s.boards.Notify(contestID, live.Jury, queue.TopicSubmissions) })
			if err := s.audit.Record(ctx, contestID, by, action); err != nil {
				return err
			}
		}
		if rejudge.ContestID != 0 {
			return nil
		}
		return s.audit.Record(ctx, 0, by, action)
	})
}
