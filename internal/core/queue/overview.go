package queue

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/problem"
	"podium/internal/model/job"
	"podium/internal/store/db"
)

// ThroughputWindow is how far back a worker's judgements are counted.
const ThroughputWindow = 10 * time.Minute

// WorkerState is a worker with what it is doing.
type WorkerState struct {
	ID       int64     `json:"id"`
	Name     string    `json:"name"`
	Online   bool      `json:"online"`
	Draining bool      `json:"draining"`
	SeenAt   time.Time `json:"seen_at,omitzero"`
	Running  int       `json:"running" doc:"The jobs that it holds."`
	Judged   int       `json:"judged" doc:"The jobs that it has finished in the last ten minutes."`
	Outdated bool      `json:"outdated,omitempty" doc:"It is of a release that can do less than the server's."`
	job.Report
}

// Backlog says how much work has no result yet.
type Backlog struct {
	Jobs int `json:"jobs"`
	// Oldest is zero if there are no jobs.
	Oldest    db.Time `json:"oldest,omitzero"`
	Live      int     `json:"live" doc:"The jobs of running contests."`
	Rejudging int     `json:"rejudging"`
}

// Overview is the state of the workers and the queue.
type Overview struct {
	Workers  []WorkerState `json:"workers"`
	Backlog  Backlog       `json:"backlog"`
	Unserved []string      `json:"unserved,omitempty" doc:"Languages in which jobs wait that no worker is taking."`
	Unmet    []string      `json:"unmet,omitempty" doc:"Abilities for which jobs wait, and that no worker has."`
}

// Backlog counts the jobs that have no result yet.
func (s *Service) Backlog(ctx context.Context) (backlog Backlog, err error) {
	err = s.db.Get(ctx, &backlog, `SELECT COUNT(*) AS jobs, MIN(created_at) AS oldest, COUNT(CASE WHEN priority = ? THEN 1 END) AS live,
		COUNT(CASE WHEN rejudge_id <> 0 THEN 1 END) AS rejudging FROM jobs`, int64(LiveContest))
	return backlog, err
}

// Overview returns the state of the workers and the queue.
func (s *Service) Overview(ctx context.Context) (overview Overview, err error) {
	workers, err := s.Workers(ctx)
	if err != nil {
		return overview, err
	}
	running, err := s.countByWorker(ctx, "jobs WHERE lease <> '' AND held_until > ?", db.Now())
	if err != nil {
		return overview, err
	}
	judged, err := s.countByWorker(ctx, "judgements WHERE judged_at > ?", db.At(time.Now().Add(-ThroughputWindow)))
	if err != nil {
		return overview, err
	}
	err = s.db.Select(ctx, &overview.Unserved,
		`SELECT DISTINCT language FROM jobs WHERE language <> '' AND lease = '' AND pinned_to = 0 ORDER BY language`)
	if err != nil {
		return overview, err
	}
	err = s.db.Select(ctx, &overview.Unmet, "SELECT DISTINCT n.name FROM "+problem.NeedRows+" n JOIN "+problem.Rows+` p
		ON p.revision_id = n.revision_id WHERE p.id IN (SELECT problem_id FROM jobs WHERE lease = '') ORDER BY n.name`)
	if err != nil {
		return overview, err
	}
	overview.Workers = make([]WorkerState, len(workers))
	for i, w := range workers {
		overview.Workers[i] = WorkerState{
			w.ID, w.Name, w.Online(), w.Draining, w.SeenAt.Time, running[w.ID], judged[w.ID], w.Outdated(), w.Report.V,
		}
		if w.Online() && !w.Draining {
			overview.Unserved = slices.DeleteFunc(overview.Unserved, func(id string) bool { return hasLanguage(w.Report.V.Languages, id) })
			overview.Unserved = w.Report.V.Lacks(overview.Unserved)
			overview.Unmet = w.Report.V.Lacks(overview.Unmet)
		}
	}
	overview.Backlog, err = s.Backlog(ctx)
	return overview, err
}

func (s *Service) countByWorker(ctx context.Context, from string, since db.Time) (map[int64]int, error) {
	var rows []struct {
		WorkerID int64 `db:"worker_id"`
		Jobs     int   `db:"jobs"`
	}
	err := s.db.Select(ctx, &rows, "SELECT worker_id, COUNT(*) AS jobs FROM "+from+" GROUP BY worker_id", since)
	counts := map[int64]int{}
	for _, row := range rows {
		counts[row.WorkerID] = row.Jobs
	}
	return counts, err
}
