package queue

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

const (
	// maxFailures is how many faults of the judge make a job SE.
	maxFailures = 3
	// retryDelay is how long a worker leaves a job that it failed at to the others.
	retryDelay = 2 * time.Second
	// TopicSubmissions is the notice that tells the jury's pages of a submission that needs it.
	TopicSubmissions = "submissions"
)

// Finish ends a lease. Only the job's present lease is heard, and only once. A fault of the judge
// puts the job back for another worker, and the third makes it SE.
func (q *Session) Finish(ctx context.Context, outcome job.Outcome) error {
	s, ticket := q.service, outcome.Ticket
	held, err := s.takeLeased(ctx, ticket)
	if err != nil {
		return err
	}
	switch result := outcome.Result; {
	case result != nil && (result.Verdict == spec.Unjudged || result.Score < 0):
		return fault.Invalid("invalid_result", "A result needs a verdict, and a score that is not negative.")
	case result != nil:
		return s.store(ctx, held, ticket, *result, "")
	case outcome.Failure == "":
		return s.requeue(ctx, ticket, "leases = leases - 1, held_until = ?", db.Time{})
	// A setter is waiting to hear of exactly this, and can run it again.
	case held.Failures+1 >= maxFailures || held.Priority == Setting:
		return s.giveUp(ctx, held, ticket, outcome.Failure)
	}
	slog.Warn("judging failed and will be tried again", "submission", held.SubmissionID, "cause", outcome.Failure)
	return s.requeue(ctx, ticket, "failures = failures + 1, held_until = ?", db.At(time.Now().Add(retryDelay)))
}

// takeLeased returns the job that a ticket was issued for. It does not say that the lease still
// holds: only a write that names the lease can.
func (s *Service) takeLeased(ctx context.Context, ticket job.Ticket) (Job, error) {
	defer s.leased.Forget(ticket.Lease)
	held, err := s.leased.Load(ctx, ticket.Lease, func(ctx context.Context) (held Job, _ error) {
		if found, err := s.db.Find(ctx, &held, "SELECT "+jobColumns+" FROM jobs WHERE id = ? AND lease = ? AND lease <> ''", ticket.Job,
			ticket.Lease); !found {
			return held, cmp.Or(err, errLeaseLost)
		}
		return held, nil
	})
	if err == nil && held.ID != ticket.Job {
		return held, errLeaseLost
	}
	return held, err
}

func (s *Service) requeue(ctx context.Context, ticket job.Ticket, set string, heldUntil db.Time) error {
	if held, err := s.db.Update(ctx, "UPDATE jobs SET lease = '', "+set+" WHERE id = ? AND lease = ?", heldUntil, ticket.Job,
		ticket.Lease); !held {
		return cmp.Or(err, errLeaseLost)
	}
	s.wakeWorkers(ctx)
	return nil
}

// giveUp ends a job as SE, which costs its entrant nothing, and tells the jury.
func (s *Service) giveUp(ctx context.Context, held Job, ticket job.Ticket, failure string) error {
	failure = strings.ToValidUTF8(strings.ReplaceAll(failure[:min(len(failure), 16<<10)], "\x00", ""), "\uFFFD")
	if err := s.store(ctx, held, ticket, job.Result{Verdict: spec.SystemError}, failure); err != nil {
		return err
	}
	slog.Error("a submission could not be judged", "submission", held.SubmissionID, "cause", failure)
	if held.ContestID != 0 {
		s.boards.Notify(held.ContestID, live.Jury, TopicSubmissions)
	}
	return nil
}

// store commits a judgement with the end of its job, and with all that its requester makes of it.
func (s *Service) store(ctx context.Context, held Job, ticket job.Ticket, result job.Result, failure string) error {
	change := func(ctx context.Context) ([]event.Entry, error) {
		if ended, err := s.db.Update(ctx, "DELETE FROM jobs WHERE id = ? AND lease = ?", ticket.Job, ticket.Lease); !ended {
			return nil, cmp.Or(err, errLeaseLost)
		}
		db.AfterCommit(ctx, func() { s.finished.Add(1) })
		err := s.db.Exec(ctx, "INSERT INTO "+judgementColumns+" VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
			held.SubmissionID, held.Generation, held.RevisionID, held.WorkerID,
			int64(result.Verdict), int64(result.Score), db.AsJSON(result), failure, db.Now())
		if err != nil {
			return nil, err
		}
		return s.requesters[held.Requester].Judged(ctx, held, result)
	}
	if held.CountsAtOnce() {
		return s.ledger.Write(ctx, held.ContestID, change)
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		_, err := change(ctx)
		return err
	})
}
