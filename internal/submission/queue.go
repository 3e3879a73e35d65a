package submission

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"time"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/problem"
)

// priority orders jobs; the lowest goes first. The numbers are stored, with room between them.
type priority int

const (
	// calibration derives a time limit, for which other jobs may be waiting.
	calibration priority = 10
	liveContest priority = 20
	practice    priority = 40
	// trying is for runs, which wait for every submission.
	trying priority = 45
	// setting is for a setter's own runs: reference solutions, and the trial of a checker.
	setting    priority = 50
	background priority = 60
)

const (
	queueTopic = "queue/ready"
	// turnSpacing is how far behind an owner's waiting job its next one is placed. Others' jobs come
	// in between, so a flood delays only its sender, and still nothing waits for ever.
	turnSpacing = 10 * time.Second
	// maxLeases ends a job that takes every worker down with it. It is well above maxFailures,
	// because restarting a server also costs the job in hand a lease.
	maxLeases = 10
)

func (s *Service) wakeWorkers(ctx context.Context) {
	s.Bus.Announce(ctx, queueTopic, "")
}

// enqueue asks for one generation of a submission's judgement.
func (s *Service) enqueue(ctx context.Context, submission *Submission, generation int32, urgency priority) error {
	owner, now := cmp.Or(submission.EntrantID, -submission.UserID), db.Now()
	s.wakeWorkers(ctx)
	return s.DB.Exec(ctx, `INSERT INTO jobs (submission_id, generation, priority, owner, created_at, turn, lease, held_until, worker_id, revision_id, leases, failures)
		SELECT ?, ?, ?, ?, ?, COALESCE(MAX(turn) + ?, ?), '', 0, 0, 0, 0, 0 FROM jobs WHERE owner = ? AND priority = ? AND turn > ?`,
		submission.ID, generation, int64(urgency), owner, now, turnSpacing.Microseconds(), now, owner, int64(urgency), db.At(now.Add(-turnSpacing)))
}

// queued is a job with what is needed of its submission.
type queued struct {
	ID         int64    `db:"id"`
	Generation int32    `db:"generation"`
	Priority   priority `db:"priority"`
	Turn       int64    `db:"turn"`
	HeldUntil  db.Time  `db:"held_until"`
	RevisionID int64    `db:"revision_id"`
	Leases     int      `db:"leases"`
	Failures   int      `db:"failures"`
	RejudgeID  int64    `db:"rejudge_id"`

	SubmissionID int64   `db:"submission_id"`
	Purpose      Purpose `db:"purpose"`
	UserID       int64   `db:"user_id"`
	ProblemID    int64   `db:"problem_id"`
	ContestID    int64   `db:"contest_id"`
	Language     string  `db:"language"`
	// Text is read only for the few jobs that need it, by buildJob.
	Text string `db:"-"`
}

const selectQueued = `SELECT j.id, j.generation, j.priority, j.turn, j.held_until, j.revision_id, j.leases, j.failures, j.rejudge_id,
		j.submission_id, s.purpose, s.user_id, s.problem_id, s.contest_id, s.language
	FROM jobs j JOIN submissions s ON s.id = j.submission_id `

// Lease returns the most urgent job in one of the languages. It waits for one, making no query
// while nothing happens, until ctx ends or the patience, unless 0, runs out; then it returns nil.
func (q *Queue) Lease(ctx context.Context, languages []string, patience time.Duration) (*job.Lease, error) {
	// Letting a task be judged again, or giving a problem its time limit, frees jobs too.
	ready, cancel := q.service.Bus.Wakeups(queueTopic, contest.ChangedTopic, problem.ChangedTopic)
	defer cancel()
	var givenUp <-chan time.Time
	if patience > 0 {
		givenUp = time.After(patience)
	}
	for {
		lease, nextFree, err := q.claim(ctx, languages)
		if lease != nil || err != nil {
			return lease, err
		}
		var freed <-chan time.Time
		if !nextFree.IsZero() {
			freed = time.After(time.Until(nextFree.Time))
		}
		select {
		case <-ready:
		case <-freed:
		case <-givenUp:
			return nil, nil
		case <-q.service.stopping:
			return nil, fault.Unavailable("stopping", "The server is shutting down.")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// StopLeasing ends the waits of workers, which would otherwise hold up a shutdown. Call it once.
func (s *Service) StopLeasing() { close(s.stopping) }

// claim leases a job if any is free. Otherwise it says when the next hold ends, if there is one.
func (q *Queue) claim(ctx context.Context, languages []string) (lease *job.Lease, nextFree db.Time, err error) {
	var passedOver priority
	for {
		var candidates []queued
		if candidates, nextFree, err = q.look(ctx, languages, passedOver); len(candidates) == 0 {
			return nil, nextFree, err
		}
		for _, candidate := range candidates {
			var full bool
			if candidate.Priority == trying {
				lease, full, err = q.takeRun(ctx, candidate)
			} else {
				lease, err = q.take(ctx, candidate)
			}
			if lease != nil || err != nil {
				return lease, nextFree, err
			}
			if full {
				passedOver = trying
				break
			}
		}
	}
}

// look reads the most urgent jobs that are free: never leased, leased too long ago, or given up by
// another worker. It reads several, so that workers who lose the race for the first need not read
// again. The same query tells when the next hold ends, in a row that sorts before the jobs.
func (q *Queue) look(ctx context.Context, languages []string, passedOver priority) (free []queued, nextFree db.Time, err error) {
	now := db.Now()
	err = q.service.DB.Select(ctx, &free, "SELECT * FROM ("+selectQueued+`JOIN problems p ON p.id = s.problem_id LEFT JOIN tasks t ON t.id = s.task_id
			WHERE (j.held_until + 0 <= ? OR (j.lease = '' AND j.worker_id <> ?)) AND s.language IN (?) AND (p.is_ready OR j.priority = ?)
				AND j.priority <> ? AND NOT (s.entrant_id <> 0 AND COALESCE(t.is_judging_stopped, FALSE))
				AND EXISTS (SELECT 1 FROM workers w WHERE w.id = ? AND NOT w.is_revoked AND (j.pinned_to = w.id OR (j.pinned_to = 0 AND NOT w.is_draining)))
			ORDER BY j.priority, j.turn, j.id LIMIT 8) candidates
		UNION ALL SELECT 0, 0, 0, 0, MIN(held_until), 0, 0, 0, 0, 0, '', 0, 0, 0, '' FROM jobs WHERE held_until > ?
		ORDER BY priority, turn, id`, now, q.workerID, append([]string{""}, languages...), int64(calibration), int64(passedOver), q.workerID, now)
	if err != nil {
		return nil, nextFree, err
	}
	return free[1:], free[0].HeldUntil, nil
}

// take leases a job unless another worker has since it was read, or it cannot be judged.
func (q *Queue) take(ctx context.Context, candidate queued) (*job.Lease, error) {
	s := q.service
	target, err := s.Problems.ByID(ctx, candidate.ProblemID)
	if err != nil {
		return nil, err
	}
	ticket := job.Ticket{Job: candidate.ID, Lease: rand.Text()}
	won, err := s.DB.Update(ctx, `UPDATE jobs SET lease = ?, held_until = ?, worker_id = ?, revision_id = ?, leases = leases + 1
		WHERE id = ? AND leases = ? AND held_until = ?`,
		ticket.Lease, leaseEnd(), q.workerID, target.RevisionID, candidate.ID, candidate.Leases, candidate.HeldUntil)
	if !won {
		return nil, err
	}
	candidate.RevisionID = target.RevisionID
	if candidate.Leases >= maxLeases {
		return nil, q.giveUp(ctx, candidate, ticket, "Every worker that took this job stopped answering.")
	}
	work, err := s.buildJob(ctx, candidate, target)
	if fault.As(err) != nil {
		return nil, q.giveUp(ctx, candidate, ticket, err.Error())
	} else if err != nil {
		return nil, err
	}
	s.keepLeased(ticket, candidate)
	return &job.Lease{Ticket: ticket, Job: work}, nil
}

func leaseEnd() db.Time { return db.At(time.Now().Add(job.LeaseDuration)) }

var errLeaseLost = fault.Conflict("lease_lost", "The job is no longer this worker's. Drop it.")

// Renew keeps a job the worker's for another job.LeaseDuration.
func (q *Queue) Renew(ctx context.Context, ticket job.Ticket) error {
	held, err := q.service.DB.Update(ctx, "UPDATE jobs SET held_until = ? WHERE id = ? AND lease = ? AND lease <> ''", leaseEnd(), ticket.Job, ticket.Lease)
	if !held {
		return cmp.Or(err, errLeaseLost)
	}
	return nil
}

// OpenBlob opens a test or a setter's program.
func (q *Queue) OpenBlob(_ context.Context, hash string) (io.ReadCloser, error) {
	return q.service.Blobs.Open(hash)
}
