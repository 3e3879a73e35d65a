package submission

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/live"
	"podium/internal/spec"
)

const (
	// maxFailures is how many faults of the judge make a job SE.
	maxFailures = 3
	// retryDelay is how long a worker leaves a job that it failed at to the others.
	retryDelay = 2 * time.Second
	// TopicSubmissions is the notice that tells the jury's pages of a submission that needs it.
	TopicSubmissions = "submissions"
)

// Judgement is one result for a submission.
type Judgement struct {
	Generation int32 `db:"generation"`
	RevisionID int64 `db:"revision_id"`
	// Worker is the name of the worker that judged.
	Worker string              `db:"worker"`
	Result db.JSON[job.Result] `db:"result"`
	// Failure says why the verdict is SE.
	Failure  string  `db:"failure"`
	JudgedAt db.Time `db:"judged_at"`
}

// explanation says in a line or two why the verdict is not AC.
func (j *Judgement) explanation() string {
	for _, test := range j.Result.V.Tests {
		if test.Verdict != spec.Accepted {
			return strings.TrimSuffix(test.Name+": "+test.JuryMessage, ": ")
		}
	}
	if j.Result.V.Verdict == spec.CompileError {
		message, _, _ := strings.Cut(j.Result.V.CompilerMessage, "\n")
		return message
	}
	return j.Failure
}

// Judgement returns one generation of a submission's judgement, or nil if there is none yet.
func (s *Service) Judgement(ctx context.Context, submissionID int64, generation int32) (*Judgement, error) {
	judgement := new(Judgement)
	found, err := s.DB.Find(ctx, judgement, `SELECT j.generation, j.revision_id, COALESCE(w.name, '') AS worker, j.result, j.failure, j.judged_at
		FROM judgements j LEFT JOIN workers w ON w.id = j.worker_id WHERE j.submission_id = ? AND j.generation = ?`, submissionID, generation)
	if !found {
		return nil, err
	}
	return judgement, nil
}

// Finish ends a lease. Only the job's present lease is heard, and only once. A fault of the judge
// puts the job back for another worker, and the third makes it SE.
func (q *Queue) Finish(ctx context.Context, outcome job.Outcome) error {
	s, ticket := q.service, outcome.Ticket
	held, err := s.takeLeased(ctx, ticket)
	if err != nil {
		return err
	}
	switch result := outcome.Result; {
	case result != nil && (result.Verdict == spec.Unjudged || result.Score < 0):
		return fault.Invalid("invalid_result", "A result needs a verdict, and a score that is not negative.")
	case result != nil:
		return q.store(ctx, held, ticket, *result, "")
	case outcome.Failure == "":
		return s.requeue(ctx, ticket, "leases = leases - 1, held_until = ?", db.Time{})
	// A setter is waiting to hear of exactly this, and can run it again.
	case held.Failures+1 >= maxFailures || held.Priority == setting:
		return q.giveUp(ctx, held, ticket, outcome.Failure)
	}
	slog.Warn("judging failed and will be tried again", "submission", held.SubmissionID, "cause", outcome.Failure)
	return s.requeue(ctx, ticket, "failures = failures + 1, held_until = ?", db.At(time.Now().Add(retryDelay)))
}

func (s *Service) requeue(ctx context.Context, ticket job.Ticket, set string, heldUntil db.Time) error {
	if held, err := s.DB.Update(ctx, "UPDATE jobs SET lease = '', "+set+" WHERE id = ? AND lease = ?", heldUntil, ticket.Job, ticket.Lease); !held {
		return cmp.Or(err, errLeaseLost)
	}
	s.wakeWorkers(ctx)
	return nil
}

// giveUp ends a job as SE, which costs its entrant nothing, and tells the jury.
func (q *Queue) giveUp(ctx context.Context, held queued, ticket job.Ticket, failure string) error {
	failure = strings.ToValidUTF8(strings.ReplaceAll(failure[:min(len(failure), 16<<10)], "\x00", ""), "\uFFFD")
	if err := q.store(ctx, held, ticket, job.Result{Verdict: spec.SystemError}, failure); err != nil {
		return err
	}
	slog.Error("a submission could not be judged", "submission", held.SubmissionID, "cause", failure)
	if held.ContestID != 0 {
		q.service.Boards.Notify(held.ContestID, live.Jury, TopicSubmissions)
	}
	return nil
}

// store commits a judgement with the end of its job and, if it counts on a board, its ledger entry.
func (q *Queue) store(ctx context.Context, held queued, ticket job.Ticket, result job.Result, failure string) error {
	s := q.service
	change := func(ctx context.Context) ([]event.Entry, error) {
		if ended, err := s.DB.Update(ctx, "DELETE FROM jobs WHERE id = ? AND lease = ?", ticket.Job, ticket.Lease); !ended {
			return nil, cmp.Or(err, errLeaseLost)
		}
		db.AfterCommit(ctx, func() { s.finished.Add(1) })
		now := db.Now()
		err := s.DB.Exec(ctx, `INSERT INTO judgements (submission_id, generation, revision_id, worker_id, verdict, score, result, failure, judged_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, held.SubmissionID, held.Generation, held.RevisionID, q.workerID,
			int64(result.Verdict), int64(result.Score), db.AsJSON(result), failure, now)
		if err != nil {
			return nil, err
		}
		if held.RejudgeID != 0 {
			return nil, s.holdResult(ctx, held, result)
		}
		counts, err := s.settleJudged(ctx, held, result)
		if !counts || err != nil {
			return nil, err
		}
		return []event.Entry{event.Judge(now.Time, event.Judgement{
			Submission: held.SubmissionID, Generation: held.Generation, Verdict: result.Verdict, Score: result.Score, Subtasks: result.Subtasks,
		})}, nil
	}
	if held.Purpose == ForContest && held.RejudgeID == 0 {
		return s.Ledger.Write(ctx, held.ContestID, change)
	}
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		if _, err := change(ctx); err != nil || held.Priority != calibration {
			return err
		}
		return q.calibrate(ctx, held.ProblemID)
	})
}
