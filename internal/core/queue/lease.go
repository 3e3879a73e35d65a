package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// maxLeases ends a job that takes every worker down with it. It is well above maxFailures, because
// restarting a server also costs the job in hand a lease.
const maxLeases = 10

// Lease returns the most urgent job that fits the offer. It waits for one, making no query
// while nothing happens, until ctx ends or the patience, unless 0, runs out; then it returns nil.
func (q *Session) Lease(ctx context.Context, offer job.Offer, patience time.Duration) (*job.Lease, error) {
	// Letting a task be judged again, or giving a problem its time limit, frees jobs too.
	ready, cancel := q.service.bus.Wakeups(readyTopic, contest.ChangedTopic, problem.ChangedTopic)
	defer cancel()
	var givenUp <-chan time.Time
	if patience > 0 {
		givenUp = time.After(patience)
	}
	for {
		lease, nextFree, err := q.claim(ctx, offer)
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
func (q *Session) claim(ctx context.Context, offer job.Offer) (lease *job.Lease, nextFree db.Time, err error) {
	var passedOver Priority
	for {
		candidates, nextFree, err := q.look(ctx, offer, passedOver)
		if len(candidates) == 0 {
			return nil, nextFree, err
		}
		for _, candidate := range candidates {
			var full bool
			if candidate.Priority == Trying {
				lease, full, err = q.takeRun(ctx, offer, candidate)
			} else {
				lease, err = q.take(ctx, offer, candidate)
			}
			if lease != nil || err != nil {
				return lease, nextFree, err
			}
			if full {
				passedOver = Trying
				break
			}
		}
	}
}

// look reads the most urgent jobs that are free: never leased, leased too long ago, or given up by
// another worker. It reads several, so that workers who lose the race for the first need not read
// again. To spare an idle worker a second query, it also reads the job whose hold ends next.
func (q *Session) look(ctx context.Context, offer job.Offer, passedOver Priority) (free []Job, nextFree db.Time, err error) {
	// The index on held_until would match nearly every job, and leave them all to be sorted.
	mostUrgent := "SELECT " + jobColumns + ", TRUE AS is_free FROM jobs j WHERE (" + db.Unindexed("held_until") + ` <= ?
			OR (lease = '' AND worker_id <> ?))
		AND language IN (?) AND priority <> ?
		AND EXISTS (SELECT 1 FROM ` + problem.Rows + ` p WHERE p.id = j.problem_id AND (p.is_ready OR j.priority = ?)
			AND ` + needsAreMet("p.revision_id") + `)
		AND (j.rejudge_id <> 0
			OR NOT EXISTS (SELECT 1 FROM ` + contest.TaskRows + ` t WHERE t.id = j.board_task_id AND t.is_judging_stopped))
		AND EXISTS (SELECT 1 FROM workers w WHERE w.id = ? AND NOT w.is_revoked
			AND (j.pinned_to = w.id OR (j.pinned_to = 0 AND NOT w.is_draining)))
		ORDER BY priority, turn, id LIMIT 8`
	const nextFreed = "SELECT " + jobColumns + ", FALSE AS is_free FROM jobs WHERE held_until > ? ORDER BY held_until LIMIT 1"

	var rows []struct {
		Job
		Free bool `db:"is_free"`
	}
	now := db.Now()
	err = q.service.db.Select(
		ctx,
		&rows,
		"SELECT * FROM ("+mostUrgent+") urgent UNION ALL SELECT * FROM ("+nextFreed+") held ORDER BY priority, turn, id",
		now,
		q.workerID,
		append(orNone(offer.Languages), offer.Abilities...),
		int64(passedOver),
		int64(Calibration),
		orNone(offer.Abilities),
		q.workerID,
		now,
	)
	for _, row := range rows {
		if row.Free {
			free = append(free, row.Job)
		} else {
			nextFree = row.HeldUntil
		}
	}
	return free, nextFree, err
}

// needsAreMet is a condition on a revision, whose last argument is a worker's abilities.
func needsAreMet(revisionID string) string {
	return "NOT EXISTS (SELECT 1 FROM " + problem.NeedRows + " n WHERE n.revision_id = " + revisionID + " AND n.name NOT IN (?))"
}

// orNone adds the empty name, which a job without a language has. It also keeps a list in SQL from being empty.
func orNone(names []string) []string { return append([]string{""}, names...) }

// take leases a job unless another worker has since it was read, its problem has come to need more than
// the offer, or it cannot be judged.
func (q *Session) take(ctx context.Context, offer job.Offer, candidate Job) (*job.Lease, error) {
	s := q.service
	target, err := s.contests.ProblemIn(ctx, candidate.ContestID, candidate.ProblemID)
	if err != nil {
		return nil, err
	}
	ticket := job.Ticket{Job: candidate.ID, Lease: rand.Text()}
	won, err := s.db.Update(ctx, `UPDATE jobs SET lease = ?, held_until = ?, worker_id = ?, revision_id = ?, leases = leases + 1
		WHERE id = ? AND leases = ? AND held_until = ? AND `+needsAreMet("?"),
		ticket.Lease, leaseEnd(), q.workerID, target.RevisionID, candidate.ID, candidate.Leases, candidate.HeldUntil,
		target.RevisionID, orNone(offer.Abilities))
	if !won {
		return nil, err
	}
	candidate.RevisionID, candidate.WorkerID = target.RevisionID, q.workerID
	if candidate.Leases >= maxLeases {
		return nil, s.giveUp(ctx, candidate, ticket, "Every worker that took this job stopped answering.")
	}
	work, err := s.requesters[candidate.Requester].BuildJob(ctx, candidate)
	if fault.As(err) != nil {
		return nil, s.giveUp(ctx, candidate, ticket, err.Error())
	} else if err != nil {
		return nil, err
	}
	s.leased.Get(ticket.Lease, func() Job { return candidate })
	return &job.Lease{Ticket: ticket, Job: work}, nil
}

// takeRun is take for a run. Runs get at most half of a worker's slots, so that a submission finds
// one free; full says that they have them.
func (q *Session) takeRun(ctx context.Context, offer job.Offer, candidate Job) (lease *job.Lease, full bool, err error) {
	s := q.service
	s.leasingRuns.Lock()
	defer s.leasingRuns.Unlock()
	worker, err := s.Worker(ctx, q.workerID)
	if err != nil {
		return nil, false, err
	}
	var held int
	err = s.db.Get(ctx, &held, "SELECT COUNT(*) FROM jobs WHERE priority = ? AND worker_id = ? AND lease <> '' AND held_until > ?",
		int64(Trying), q.workerID, db.Now())
	full = held >= max(1, worker.Report.V.Slots/2)
	if full || err != nil {
		return nil, full, err
	}
	lease, err = q.take(ctx, offer, candidate)
	return lease, false, err
}

func leaseEnd() db.Time { return db.At(time.Now().Add(job.LeaseDuration)) }

var errLeaseLost = fault.Conflict("lease_lost", "The job is no longer this worker's. Drop it.")

// Renew keeps a job the worker's for another job.LeaseDuration.
func (q *Session) Renew(ctx context.Context, ticket job.Ticket) error {
	held, err := q.service.db.Update(ctx, "UPDATE jobs SET held_until = ? WHERE id = ? AND lease = ? AND lease <> ''", leaseEnd(), ticket.Job,
		ticket.Lease)
	if !held {
		return cmp.Or(err, errLeaseLost)
	}
	return nil
}

// OpenBlob opens a test or a setter's program.
func (q *Session) OpenBlob(_ context.Context, hash string) (io.ReadCloser, error) {
	return q.service.blobs.Open(hash)
}

// PutBlob stores a test that a worker has made.
func (q *Session) PutBlob(_ context.Context, content io.Reader) (spec.Blob, error) {
	return q.service.blobs.Put(content)
}
