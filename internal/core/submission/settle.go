package submission

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/store/db"
)

// This file is the one place where the verdict or score that counts for a stored submission changes:
// by its judgement, a rejudge, a recheck or a ruling. Whatever is derived from them belongs here.

// settle runs in the caller's transaction, and stores what change does unless that returns false. The
// caller writes the ledger entry, and so holds the contest's lock.
func (s *Service) settle(ctx context.Context, id int64, change func(*Submission) bool) (changed bool, err error) {
	var before Submission
	found, err := s.db.Find(ctx, &before, `SELECT id, purpose, user_id, problem_id, contest_id, task_id, entrant_id, received_at,
		generation, judged_verdict, score, time_ms, memory_kb, ruling FROM submissions WHERE id = ?`+s.db.ForUpdate(), id)
	if !found {
		return false, cmp.Or(err, notFound(id))
	}
	after := before
	if !change(&after) {
		return false, nil
	}
	if after.Verdict() != before.Verdict() || after.Ruling.V.Ignored != before.Ruling.V.Ignored {
		if err := s.VerdictChanged.Run(ctx, &after); err != nil {
			return false, err
		}
	}
	var ruling any
	if after.Ruling.V != (event.Ruling{}) {
		ruling = db.AsJSON(after.Ruling.V)
	}
	return true, s.db.Exec(ctx,
		`UPDATE submissions SET generation = ?, judged_verdict = ?, score = ?, time_ms = ?, memory_kb = ?, ruling = ?, verdict = ?
		WHERE id = ?`, after.Generation, int64(after.JudgedVerdict), int64(after.JudgedScore), after.TimeMS, after.MemoryKB, ruling,
		int64(after.Verdict()), id)
}

// settleJudged is settle for a job's result, which counts unless a later generation does. It also returns the entry of any
// veil. Nearly always there is neither a ruling to weigh it against nor a hidden test, and then nothing is read.
func (s *Service) settleJudged(ctx context.Context, held queue.Job, result job.Result) (counts bool, veil []event.Entry, err error) {
	counts, err = s.db.Update(ctx, `UPDATE submissions SET judged_verdict = ?, verdict = ?, score = ?, time_ms = ?, memory_kb = ?
		WHERE id = ? AND generation = ? AND ruling IS NULL AND NOT EXISTS (SELECT 1 FROM `+problem.HidingRows+` h
			WHERE h.revision_id IN (?, (SELECT revision_id FROM `+problem.Rows+" p WHERE p.id = ?)))",
		int64(result.Verdict), int64(result.Verdict), int64(result.Score), result.TimeMS, result.MemoryKB, held.SubmissionID, held.Generation,
		held.RevisionID, held.ProblemID)
	if err != nil {
		return false, nil, err
	}
	if counts {
		return true, nil, s.VerdictChanged.Run(ctx,
			&Submission{ID: held.SubmissionID, UserID: held.UserID, ProblemID: held.ProblemID, JudgedVerdict: result.Verdict})
	}
	counts, err = s.settle(ctx, held.SubmissionID, func(submission *Submission) bool {
		submission.JudgedVerdict, submission.JudgedScore = result.Verdict, result.Score
		submission.TimeMS, submission.MemoryKB = result.TimeMS, result.MemoryKB
		return submission.Generation == held.Generation
	})
	if counts && err == nil {
		veil, err = s.veilJudged(ctx, held, result)
	}
	return counts, veil, err
}

// Result is a judgement of a stored submission, with what it measured.
type Result struct {
	event.Judgement
	TimeMS, MemoryKB int64
}

// Replace makes a later generation the one that counts. The jury's ruling stays. The caller holds the
// contest's lock, and appends the entry.
func (s *Service) Replace(ctx context.Context, result Result) error {
	_, err := s.settle(ctx, result.Submission, func(submission *Submission) bool {
		submission.Generation, submission.JudgedVerdict, submission.JudgedScore = result.Generation, result.Verdict, result.Score
		submission.TimeMS, submission.MemoryKB = result.TimeMS, result.MemoryKB
		return true
	})
	return err
}

// Confirm is Replace for results whose verdicts and scores are as they were. It stores them in bulk,
// which keeps the contests' locks short.
func (s *Service) Confirm(ctx context.Context, results []Result) error {
	for some := range slices.Chunk(results, 200) {
		// The numbers stand in the statement, because PostgreSQL would take arguments in a CASE for text.
		var generations, times, memories strings.Builder
		ids := make([]int64, len(some))
		for i, result := range some {
			ids[i] = result.Submission
			fmt.Fprintf(&generations, " WHEN %d THEN %d", result.Submission, result.Generation)
			fmt.Fprintf(&times, " WHEN %d THEN %d", result.Submission, result.TimeMS)
			fmt.Fprintf(&memories, " WHEN %d THEN %d", result.Submission, result.MemoryKB)
		}
		const update = "UPDATE submissions SET generation = CASE id%s END, time_ms = CASE id%s END, memory_kb = CASE id%s END WHERE id IN (?)"
		if err := s.db.Exec(ctx, fmt.Sprintf(update, &generations, &times, &memories), ids); err != nil {
			return err
		}
	}
	return nil
}

// Reissue repeats the judgement that counts under a generation above the given one and above all
// that are stored or awaited, so that it outranks what a ledger holds. It needs the contest's lock.
func (s *Service) Reissue(ctx context.Context, judgement event.Judgement, above int32) (_ event.Judgement, err error) {
	if judgement.Generation, err = s.queue.Reissue(ctx, judgement.Submission, judgement.Generation, above); err != nil {
		return judgement, err
	}
	return judgement, s.db.Exec(ctx, "UPDATE submissions SET generation = ? WHERE id = ?", judgement.Generation, judgement.Submission)
}
