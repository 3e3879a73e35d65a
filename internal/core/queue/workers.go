package queue

import (
	"cmp"
	"context"
	"time"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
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

// Outdated reports whether the worker has said that it can do less than one of the server's own release.
func (w Worker) Outdated() bool {
	return !w.SeenAt.IsZero() && len(w.Report.V.Lacks(judge.Abilities())) > 0
}

const selectWorkers = "SELECT id, name, report, is_draining, seen_at FROM workers WHERE NOT is_revoked "

// Workers lists the workers that have not been revoked.
func (s *Service) Workers(ctx context.Context) (workers []Worker, err error) {
	err = s.db.Select(ctx, &workers, selectWorkers+"ORDER BY id")
	return workers, err
}

// Worker returns one worker that has not been revoked.
func (s *Service) Worker(ctx context.Context, id int64) (worker Worker, err error) {
	if found, err := s.db.Find(ctx, &worker, selectWorkers+"AND id = ?", id); !found {
		return worker, cmp.Or(err, fault.NotFound("worker_not_found", "There is no worker %d.", id))
	}
	return worker, nil
}

// DrainWorker lets a worker finish what it holds and gives it no more, or takes that back.
func (s *Service) DrainWorker(ctx context.Context, by *account.User, id int64, draining bool) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		worker, err := s.Worker(ctx, id)
		if err != nil || worker.Draining == draining {
			return err
		}
		s.wakeWorkers(ctx)
		if err := s.db.Exec(ctx, "UPDATE workers SET is_draining = ? WHERE id = ?", draining, id); err != nil {
			return err
		}
		action := audit.Action{Code: "worker_resumed", Description: locale.Say("Let the worker %s take jobs again.", worker.Name)}
		if draining {
			action = audit.Action{Code: "worker_drained", Description: locale.Say("Drained the worker %s.", worker.Name)}
		}
		return s.audit.Record(ctx, 0, by, action)
	})
}

// AddWorker returns the token of a new worker, which cannot be read again later.
func (s *Service) AddWorker(ctx context.Context, by *account.User, workerName string) (id int64, token string, err error) {
	if err := cmp.Or(
		name.RequiredLine(locale.Say("The name"), &workerName),
		name.Prose(locale.Say("The name"), workerName, name.MaxSlug),
	); err != nil {
		return 0, "", err
	}
	token, hash := account.NewSecret("worker")
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		id, err = s.db.Insert(ctx, "INSERT INTO workers (name, token_hash, is_revoked, report, seen_at) VALUES (?, ?, FALSE, '{}', 0)",
			workerName, hash)
		if err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "worker_added", Description: locale.Say("Added the worker %s.", workerName)})
	})
	return id, token, err
}

// RevokeWorker ends a worker's token. Its jobs go back into the queue, and its results are refused.
func (s *Service) RevokeWorker(ctx context.Context, by *account.User, id int64) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		var worker struct {
			Name string `db:"name"`
			Hash string `db:"token_hash"`
		}
		if found, err := s.db.Find(ctx, &worker, "SELECT name, token_hash FROM workers WHERE id = ? AND NOT is_revoked", id); !found {
			return cmp.Or(err, fault.NotFound("worker_not_found", "There is no worker %d.", id))
		}
		s.workerIDs.Forget(ctx, worker.Hash)
		s.languages.Forget(ctx, "")
		if err := s.db.Exec(ctx, "UPDATE workers SET is_revoked = TRUE WHERE id = ?", id); err != nil {
			return err
		}
		if err := s.db.Exec(ctx, "UPDATE jobs SET pinned_to = 0 WHERE pinned_to = ?", id); err != nil {
			return err
		}
		if err := s.releaseJobsOf(ctx, id); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "worker_revoked", Description: locale.Say("Revoked the worker %s.", worker.Name)})
	})
}

func (s *Service) releaseJobsOf(ctx context.Context, workerID int64) error {
	s.wakeWorkers(ctx)
	return s.db.Exec(ctx, "UPDATE jobs SET lease = '', held_until = 0 WHERE worker_id = ? AND lease <> ''", workerID)
}
