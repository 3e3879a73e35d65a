package submission

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/live"
	"podium/internal/locale"
	"podium/internal/spec"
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

	Purpose           Purpose      `db:"purpose"`
	ContestID         int64        `db:"contest_id"`
	CurrentGeneration int32        `db:"current_generation"`
	CurrentVerdict    spec.Verdict `db:"current_verdict"`
	CurrentScore      spec.Score   `db:"current_score"`
}

func (r heldResult) judgement() event.Judgement {
	return event.Judgement{Submission: r.SubmissionID, Generation: r.Generation, Verdict: r.Verdict, Score: r.Score, Subtasks: r.Subtasks.V}
}

// heldResults leaves out those that are SE: a fault of the judge takes no verdict away.
func (s *Service) heldResults(ctx context.Context, rejudgeID int64) (results []heldResult, err error) {
	err = s.DB.Select(ctx, &results, `SELECT i.submission_id, i.generation, i.verdict, i.score, i.subtasks, i.time_ms, i.memory_kb,
			s.purpose, s.contest_id, s.generation AS current_generation, s.judged_verdict AS current_verdict, s.score AS current_score
		FROM rejudge_items i JOIN submissions s ON s.id = i.submission_id
		WHERE i.rejudge_id = ? AND i.verdict NOT IN (0, ?) ORDER BY i.submission_id`, rejudgeID, int64(spec.SystemError))
	return results, err
}

// judgementsByContest returns those of the results that belong on a board.
func judgementsByContest(results []heldResult) map[int64][]event.Judgement {
	judgements := map[int64][]event.Judgement{}
	for _, result := range results {
		if result.Purpose == ForContest {
			judgements[result.ContestID] = append(judgements[result.ContestID], result.judgement())
		}
	}
	return judgements
}

// ApplyRejudge makes all the results of a finished rejudge count, with one ledger entry for each
// contest. The jury's rulings stay.
func (s *Service) ApplyRejudge(ctx context.Context, by *account.User, id int64) error {
	action := audit.Action{Code: "rejudge_applied", Description: locale.Say("Applied rejudge %s.", id)}
	return s.decideRejudge(ctx, by, id, RejudgeApplied, action, func(ctx context.Context) error {
		var waiting int
		if err := s.DB.Get(ctx, &waiting, "SELECT COUNT(*) FROM rejudge_items WHERE rejudge_id = ? AND verdict = 0", id); err != nil {
			return err
		} else if waiting > 0 {
			return fault.Conflict("rejudge_unfinished", "The rejudge is still running; submissions left: %d.", waiting)
		}
		results, err := s.heldResults(ctx, id)
		if err != nil {
			return err
		}
		if err := s.countResults(ctx, id, results); err != nil {
			return err
		}
		for contestID, judgements := range judgementsByContest(results) {
			if err := s.Ledger.Append(ctx, contestID, event.Rejudge(time.Now(), judgements)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) countResults(ctx context.Context, rejudgeID int64, results []heldResult) error {
	var same []int64
	for i := range results {
		result := &results[i]
		// Rebuilding the ledger meanwhile may have raised the generation that counts past this one.
		if result.CurrentGeneration >= result.Generation {
			raised, err := s.Reissue(ctx, result.judgement(), result.CurrentGeneration)
			if err != nil {
				return err
			}
			result.Generation = raised.Generation
		} else if result.Verdict == result.CurrentVerdict && result.Score == result.CurrentScore {
			same = append(same, result.SubmissionID)
			continue
		}
		_, err := s.settle(ctx, result.SubmissionID, func(submission *Submission) bool {
			submission.Generation, submission.JudgedVerdict, submission.JudgedScore = result.Generation, result.Verdict, result.Score
			submission.TimeMS, submission.MemoryKB = result.TimeMS, result.MemoryKB
			return true
		})
		if err != nil {
			return err
		}
	}
	// Most results are as they were. Storing those in bulk keeps the contests' locks short.
	const item = " FROM rejudge_items i WHERE i.rejudge_id = ? AND i.submission_id = submissions.id)"
	for ids := range slices.Chunk(same, 500) {
		err := s.DB.Exec(ctx, "UPDATE submissions SET generation = (SELECT i.generation"+item+", time_ms = (SELECT i.time_ms"+item+
			", memory_kb = (SELECT i.memory_kb"+item+" WHERE id IN (?)", rejudgeID, rejudgeID, rejudgeID, ids)
		if err != nil {
			return err
		}
	}
	return nil
}

// DiscardRejudge drops a rejudge, finished or not. No verdict changes.
func (s *Service) DiscardRejudge(ctx context.Context, by *account.User, id int64) error {
	action := audit.Action{Code: "rejudge_discarded", Description: locale.Say("Discarded rejudge %s.", id)}
	return s.decideRejudge(ctx, by, id, RejudgeDiscarded, action, func(ctx context.Context) error {
		return s.DB.Exec(ctx, "DELETE FROM jobs WHERE rejudge_id = ?", id)
	})
}

// decideRejudge closes an open rejudge, once, together with what work does.
func (s *Service) decideRejudge(ctx context.Context, by *account.User, id int64, state RejudgeState, action audit.Action, work func(context.Context) error) error {
	rejudge, err := s.openRejudge(ctx, by, id)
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
	return s.underLedgers(ctx, contestIDs, func(ctx context.Context) error {
		if closed, err := s.DB.Update(ctx, "UPDATE rejudges SET state = ? WHERE id = ? AND state = ?", string(state), id, string(RejudgeOpen)); !closed {
			return cmp.Or(err, fault.Conflict("rejudge_closed", "Rejudge %d has already been applied or discarded.", id))
		}
		if err := work(ctx); err != nil {
			return err
		}
		for _, contestID := range contestIDs {
			db.AfterCommit(ctx, func() { s.Boards.Notify(contestID, live.Jury, TopicSubmissions) })
			if err := s.Audit.Record(ctx, contestID, by, action); err != nil {
				return err
			}
		}
		if rejudge.ContestID != 0 {
			return nil
		}
		return s.Audit.Record(ctx, 0, by, action)
	})
}
