package submission

import (
	"cmp"
	"context"
	"reflect"
	"time"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/locale"
	"podium/internal/name"
)

// Worker is a process that judges for this site.
type Worker struct {
	ID     int64               `db:"id"`
	Name   string              `db:"name"`
	Report db.JSON[job.Report] `db:"report"`
	// Draining says that it is given no more jobs, but for those that are pinned to it.
	Draining bool `db:"is_draining"`
	// SeenAt is zero until the worker has reported.
	SeenAt db.Time `db:"seen_at"`
}

// Online reports whether the worker has been heard from lately.
func (w Worker) Online() bool { return time.Since(w.SeenAt.Time) < 3*job.ReportInterval }

const selectWorkers = "SELECT id, name, report, is_draining, seen_at FROM workers WHERE NOT is_revoked "

// Workers lists the workers that have not been revoked.
func (s *Service) Workers(ctx context.Context) (workers []Worker, err error) {
	err = s.DB.Select(ctx, &workers, selectWorkers+"ORDER BY id")
	return workers, err
}

func (s *Service) worker(ctx context.Context, id int64) (worker Worker, err error) {
	if found, err := s.DB.Find(ctx, &worker, selectWorkers+"AND id = ?", id); !found {
		return worker, cmp.Or(err, fault.NotFound("worker_not_found", "There is no worker %d.", id))
	}
	return worker, nil
}

// DrainWorker lets a worker finish what it holds and gives it no more, or takes that back.
func (s *Service) DrainWorker(ctx context.Context, by *account.User, id int64, draining bool) error {
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		worker, err := s.worker(ctx, id)
		if err != nil || worker.Draining == draining {
			return err
		}
		s.wakeWorkers(ctx)
		if err := s.DB.Exec(ctx, "UPDATE workers SET is_draining = ? WHERE id = ?", draining, id); err != nil {
			return err
		}
		action := audit.Action{Code: "worker_resumed", Description: locale.Say("Let the worker %s take jobs again.", worker.Name)}
		if draining {
			action = audit.Action{Code: "worker_drained", Description: locale.Say("Drained the worker %s.", worker.Name)}
		}
		return s.Audit.Record(ctx, 0, by, action)
	})
}

// AddWorker returns the token of a new worker, which cannot be read again later.
func (s *Service) AddWorker(ctx context.Context, by *account.User, workerName string) (id int64, token string, err error) {
	if err := cmp.Or(name.RequiredLine(locale.Say("The name"), &workerName), name.Prose(locale.Say("The name"), workerName, name.MaxSlug)); err != nil {
		return 0, "", err
	}
	token, hash := account.NewSecret("worker")
	err = s.DB.Tx(ctx, func(ctx context.Context) (err error) {
		id, err = s.DB.Insert(ctx, "INSERT INTO workers (name, token_hash, is_revoked, report, seen_at) VALUES (?, ?, FALSE, '{}', 0)", workerName, hash)
		if err != nil {
			return err
		}
		return s.Audit.Record(ctx, 0, by, audit.Action{Code: "worker_added", Description: locale.Say("Added the worker %s.", workerName)})
	})
	return id, token, err
}

// RevokeWorker ends a worker's token. Its jobs go back into the queue, and its results are refused.
func (s *Service) RevokeWorker(ctx context.Context, by *account.User, id int64) error {
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		var worker struct {
			Name string `db:"name"`
			Hash string `db:"token_hash"`
		}
		if found, err := s.DB.Find(ctx, &worker, "SELECT name, token_hash FROM workers WHERE id = ? AND NOT is_revoked", id); !found {
			return cmp.Or(err, fault.NotFound("worker_not_found", "There is no worker %d.", id))
		}
		s.workerIDs.Forget(ctx, worker.Hash)
		s.languages.Forget(ctx, "")
		if err := s.DB.Exec(ctx, "UPDATE workers SET is_revoked = TRUE WHERE id = ?", id); err != nil {
			return err
		}
		if err := s.DB.Exec(ctx, "UPDATE jobs SET pinned_to = 0 WHERE pinned_to = ?", id); err != nil {
			return err
		}
		if err := s.releaseJobsOf(ctx, id); err != nil {
			return err
		}
		return s.Audit.Record(ctx, 0, by, audit.Action{Code: "worker_revoked", Description: locale.Say("Revoked the worker %s.", worker.Name)})
	})
}

func (s *Service) releaseJobsOf(ctx context.Context, workerID int64) error {
	s.wakeWorkers(ctx)
	return s.DB.Exec(ctx, "UPDATE jobs SET lease = '', held_until = 0 WHERE worker_id = ? AND lease <> ''", workerID)
}

// Queue is the queue as one worker sees it.
type Queue struct {
	service  *Service
	workerID int64
}

// QueueFor returns the queue of the worker that a token belongs to, usually without a query.
func (s *Service) QueueFor(ctx context.Context, token string) (*Queue, error) {
	hash := account.HashSecret(token)
	id, err := s.workerIDs.Get(ctx, hash, func(ctx context.Context) (id int64, err error) {
		if found, err := s.DB.Find(ctx, &id, "SELECT id FROM workers WHERE token_hash = ? AND NOT is_revoked", hash); !found {
			return 0, cmp.Or(err, fault.SignedOut("invalid_token", "This is not a worker's token, or it was revoked. Add the worker again."))
		}
		return id, nil
	})
	return &Queue{service: s, workerID: id}, err
}

// BuiltInQueue returns the queue of the worker inside a server. The identity must stay the same
// across restarts and differ between nodes: the jobs that it held before are taken back at once,
// instead of when their leases end.
func (s *Service) BuiltInQueue(ctx context.Context, workerName, identity string) (*Queue, error) {
	queue := &Queue{service: s}
	// No token hashes to this, since a hash has no space in it.
	hash := "built-in " + account.HashSecret(identity)
	return queue, s.DB.Tx(ctx, func(ctx context.Context) error {
		found, err := s.DB.Find(ctx, &queue.workerID, "SELECT id FROM workers WHERE token_hash = ?", hash)
		if err != nil {
			return err
		}
		if !found {
			queue.workerID, err = s.DB.Insert(ctx, "INSERT INTO workers (name, token_hash, is_revoked, report, seen_at) VALUES (?, ?, FALSE, '{}', 0)", workerName, hash)
			return err
		}
		if err := s.DB.Exec(ctx, "UPDATE workers SET is_revoked = FALSE WHERE id = ?", queue.workerID); err != nil {
			return err
		}
		return s.releaseJobsOf(ctx, queue.workerID)
	})
}

// Report stores what the worker says of itself, and that it is alive.
func (q *Queue) Report(ctx context.Context, report job.Report) error {
	s := q.service
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		var before db.JSON[job.Report]
		if err := s.DB.Get(ctx, &before, "SELECT report FROM workers WHERE id = ?", q.workerID); err != nil {
			return err
		}
		if !reflect.DeepEqual(before.V.Languages, report.Languages) {
			s.languages.Forget(ctx, "")
		}
		return s.DB.Exec(ctx, "UPDATE workers SET report = ?, seen_at = ? WHERE id = ?", db.AsJSON(report), db.Now(), q.workerID)
	})
}
