package submission

import (
	"cmp"
	"context"

	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/job"
)

// This file is the one place where the verdict or score that counts for a stored submission changes:
// by its judgement, a rejudge, a recheck or a ruling. Whatever is derived from them belongs here.

// settle runs in the caller's transaction, and stores what change does unless that returns false. The
// caller writes the ledger entry, and so holds the contest's lock.
func (s *Service) settle(ctx context.Context, id int64, change func(*Submission) bool) (changed bool, err error) {
	var before Submission
	found, err := s.DB.Find(ctx, &before, `SELECT id, purpose, user_id, problem_id, contest_id, task_id, entrant_id, received_at,
		generation, judged_verdict, score, time_ms, memory_kb, ruling FROM submissions WHERE id = ?`+s.DB.ForUpdate(), id)
	if !found {
		return false, cmp.Or(err, notFound(id))
	}
	after := before
	if !change(&after) {
		return false, nil
	}
	if after.Verdict() != before.Verdict() || after.Ruling.V.Ignored != before.Ruling.V.Ignored {
		if err := s.OnVerdict(ctx, &after); err != nil {
			return false, err
		}
	}
	var ruling any
	if after.Ruling.V != (event.Ruling{}) {
		ruling = db.AsJSON(after.Ruling.V)
	}
	return true, s.DB.Exec(ctx, `UPDATE submissions SET generation = ?, judged_verdict = ?, score = ?, time_ms = ?, memory_kb = ?, ruling = ?, verdict = ?
		WHERE id = ?`, after.Generation, int64(after.JudgedVerdict), int64(after.JudgedScore), after.TimeMS, after.MemoryKB, ruling, int64(after.Verdict()), id)
}

// settleJudged is settle for a job's result, which counts unless a later generation does. Nearly
// always there is no ruling to weigh it against, and then nothing is read.
func (s *Service) settleJudged(ctx context.Context, held queued, result job.Result) (counts bool, err error) {
	counts, err = s.DB.Update(ctx, `UPDATE submissions SET judged_verdict = ?, verdict = ?, score = ?, time_ms = ?, memory_kb = ?
		WHERE id = ? AND generation = ? AND ruling IS NULL`,
		int64(result.Verdict), int64(result.Verdict), int64(result.Score), result.TimeMS, result.MemoryKB, held.SubmissionID, held.Generation)
	if err != nil {
		return false, err
	}
	if counts {
		return true, s.OnVerdict(ctx, &Submission{ID: held.SubmissionID, UserID: held.UserID, ProblemID: held.ProblemID, JudgedVerdict: result.Verdict})
	}
	return s.settle(ctx, held.SubmissionID, func(submission *Submission) bool {
		submission.JudgedVerdict, submission.JudgedScore = result.Verdict, result.Score
		submission.TimeMS, submission.MemoryKB = result.TimeMS, result.MemoryKB
		return submission.Generation == held.Generation
	})
}
