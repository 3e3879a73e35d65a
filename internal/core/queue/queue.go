// Package queue owns the jobs that wait for a worker, the workers with their languages, and the
// judgements that they give. A job is leased to one worker at a time, and its judgement commits once,
// with the job's end. It does not know why a job was queued: its Requester builds it and takes its
// result. It never runs a program.
package queue

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/judge/judge"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/localcache"
)

// Service holds the jobs, the judgements and the workers of a site.
type Service struct {
	db       *db.DB
	bus      *bus.Bus
	blobs    *blob.Dir
	ledger   *ledger.Ledger
	boards   *live.Boards
	audit    *audit.Log
	problems *problem.Service
	contests *contest.Service
	catalog  []judge.Declared

	requesters map[RequesterName]Requester
	workerIDs  *cache.Cache[int64]
	languages  *cache.Cache[[]job.Language]
	// leased keeps each job by its lease's secret until the result comes, which is usually on the same
	// node and within seconds. What is missing is read from the database.
	leased    *localcache.Cache[Job]
	lastCount lastCount
	finished  atomic.Int64
	// leasingRuns keeps two slots from both taking the last place for a run.
	leasingRuns sync.Mutex
	// stopping is closed by StopLeasing.
	stopping chan struct{}
}

// New returns the queue in a database. The catalog lists every language that is declared, whether or
// not a worker has it.
func New(
	database *db.DB, messages *bus.Bus, blobs *blob.Dir, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log,
	problems *problem.Service, contests *contest.Service, catalog []judge.Declared,
) *Service {
	return &Service{
		db: database, bus: messages, blobs: blobs, ledger: ledgers, boards: boards, audit: log,
		problems: problems, contests: contests, catalog: catalog,
		requesters: map[RequesterName]Requester{},
		workerIDs:  cache.New[int64](messages, "worker-ids", 10_000),
		languages:  cache.New[[]job.Language](messages, "languages", 10),
		leased:     localcache.New[Job](localcache.Limits{Size: 1000, Idle: 10 * time.Minute}),
		stopping:   make(chan struct{}),
	}
}

// Requester is the part of Podium that queued a job, and that knows what the job means.
type Requester interface {
	// BuildJob returns what a worker needs to judge the job. A refusal means that it never can be.
	BuildJob(ctx context.Context, queued Job) (job.Job, error)
	// Judged is called in the transaction that ends the job and stores its judgement. For a job that
	// CountsAtOnce that holds the contest's lock, and the entries go into its ledger.
	Judged(ctx context.Context, done Job, result job.Result) ([]event.Entry, error)
}

// RequesterName is what a job knows its Requester by. It is stored.
type RequesterName string

// Serve has the jobs of a name built and taken by a requester. It is called before the site serves.
func (s *Service) Serve(name RequesterName, requester Requester) { s.requesters[name] = requester }

// The views through which other packages' queries read this one's tables.
const (
	// JobRows has the jobs that wait or are being judged.
	JobRows = "(SELECT submission_id, generation, priority, pinned_to, lease <> '' AS is_leased, held_until FROM jobs)"
	// JudgementRows has every generation of every judgement, with its job.Result.
	JudgementRows = "(SELECT submission_id, generation, revision_id, worker_id, verdict, result FROM judgements)"
)
