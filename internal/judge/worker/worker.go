// Package worker takes jobs from a queue and judges them. It fetches the tests that it lacks and
// keeps its leases alive. It has no database, and knows no users or contests.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
)

// Queue is a site's queue: reached directly inside a server, and through a Client from elsewhere.
type Queue interface {
	Report(ctx context.Context, report job.Report) error
	// Lease returns nil if no job came in time. A patience of 0 leaves that time to the queue.
	Lease(ctx context.Context, offer job.Offer, patience time.Duration) (*job.Lease, error)
	Renew(ctx context.Context, ticket job.Ticket) error
	Finish(ctx context.Context, outcome job.Outcome) error
	OpenBlob(ctx context.Context, hash string) (io.ReadCloser, error)
	PutBlob(ctx context.Context, content io.Reader) (spec.Blob, error)
	Upcoming(ctx context.Context) (job.Upcoming, error)
}

// DefaultSlots leaves one core to the server, so that it does not disturb the timing of programs.
func DefaultSlots() int { return max(1, runtime.NumCPU()-1) }

const (
	retryDelay      = time.Second
	prepareInterval = time.Minute
)

// Worker judges for one queue.
type Worker struct {
	Queue Queue
	Judge *judge.Judge
	Slots int
	// Blobs holds the tests: the site's own store, or a cache of it.
	Blobs *blob.Dir
	// CacheBytes bounds a cache. It is 0 for the site's own store, from which nothing is removed.
	CacheBytes int64

	cache  testCache
	proofs proofs
}

func (w *Worker) describe() job.Report {
	mode := w.Judge.Mode()
	report := job.Report{Slots: w.Slots, Sandbox: mode.Name, Degraded: mode.Degraded, CachedBytes: w.cache.bytes(), CacheBytes: w.CacheBytes}
	report.Abilities = append(judge.Abilities(), w.Judge.Equipment()...)
	w.describeLanguages(&report)
	return report
}

// Report tells the queue what this worker can do.
func (w *Worker) Report(ctx context.Context) error { return w.Queue.Report(ctx, w.describe()) }

// Run judges until ctx ends, and then hands back the jobs in hand. It outlasts a server that is
// away, and fails only if its token is refused or its cache cannot be read.
func (w *Worker) Run(ctx context.Context) error {
	w.cache.blobs, w.cache.limit, w.cache.open = w.Blobs, w.CacheBytes, w.Queue.OpenBlob
	w.proofs.failed = map[string]string{}
	if err := w.cache.scan(); err != nil {
		return fmt.Errorf("reading the cache of tests: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return repeat(ctx, func() error {
			err := w.Report(ctx)
			if err == nil {
				sleep(ctx, job.ReportInterval)
			}
			return err
		})
	})
	group.Go(func() error {
		for ; ctx.Err() == nil; sleep(ctx, prepareInterval) {
			if err := w.prepare(ctx); err != nil && ctx.Err() == nil {
				slog.Debug("getting ready for the next contests failed", "error", err)
			}
		}
		return nil
	})
	for range w.Slots {
		group.Go(func() error { return repeat(ctx, func() error { return w.takeOne(ctx) }) })
	}
	return group.Wait()
}

func (w *Worker) takeOne(ctx context.Context) error {
	report := w.describe()
	offer := job.Offer{Languages: []string{}, Abilities: report.Abilities}
	for _, language := range report.Languages {
		offer.Languages = append(offer.Languages, language.ID)
	}
	// A broken language may recover, and must then be asked for.
	var patience time.Duration
	if len(report.Broken) > 0 {
		patience = job.ReportInterval
	}
	lease, err := w.Queue.Lease(ctx, offer, patience)
	if lease != nil {
		w.work(ctx, lease)
	}
	return err
}

// prepare gives broken languages another try, and gets ready for the contests that start soon.
func (w *Worker) prepare(ctx context.Context) error {
	report := w.describe()
	for id := range report.Broken {
		w.proveWhenIdle(ctx, id)
	}
	upcoming, err := w.Queue.Upcoming(ctx)
	if err == nil {
		err = w.cache.prefetch(ctx, upcoming.Blobs)
	}
	for _, language := range report.Languages {
		if slices.Contains(upcoming.Languages, language.ID) {
			w.proveWhenIdle(ctx, language.ID)
		}
	}
	return err
}

func repeat(ctx context.Context, step func() error) error {
	for failing := false; ctx.Err() == nil; {
		err := step()
		if fault.Is(err, fault.KindSignedOut) {
			return err
		}
		if err != nil && ctx.Err() == nil {
			if !failing {
				slog.Warn("the queue cannot be reached; trying again until it can", "error", err)
			}
			sleep(ctx, retryDelay)
		}
		failing = err != nil
	}
	return nil
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

// work judges one job and reports how that went.
func (w *Worker) work(running context.Context, lease *job.Lease) {
	ctx, drop := context.WithCancel(running)
	defer drop()
	go w.keepLease(ctx, lease.Ticket, drop)

	outcome := job.Outcome{Ticket: lease.Ticket}
	switch result, err := w.judge(ctx, lease.Job); {
	case err == nil:
		outcome.Result = &result
	case ctx.Err() == nil && !errors.Is(err, errUnproven):
		outcome.Failure = err.Error()
	}
	for {
		attempt, cancel := context.WithTimeout(context.WithoutCancel(ctx), job.LeaseDuration)
		err := w.Queue.Finish(attempt, outcome)
		cancel()
		switch refusal := fault.As(err); {
		case err == nil:
			return
		case refusal != nil && outcome.Result != nil && (refusal.Kind == fault.KindInvalid || refusal.Kind == fault.KindTooLarge):
			outcome.Result, outcome.Failure = nil, "The server refused the result: "+err.Error()
		case ctx.Err() != nil || (refusal != nil && refusal.Kind != fault.KindUnavailable):
			slog.Warn("a job's outcome was not taken; the server will have it judged again", "job", lease.Ticket.Job, "error", err)
			return
		default:
			sleep(ctx, retryDelay)
		}
	}
}

// keepLease renews a lease until ctx ends, and calls drop if the job has gone to another worker.
func (w *Worker) keepLease(ctx context.Context, ticket job.Ticket, drop func()) {
	for {
		sleep(ctx, job.LeaseDuration/4)
		if ctx.Err() != nil {
			return
		}
		if err := w.Queue.Renew(ctx, ticket); fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindSignedOut) {
			drop()
		}
	}
}

// errUnproven hands a job back untried.
var errUnproven = errors.New("the language has not passed its self-test")

func (w *Worker) judge(ctx context.Context, work job.Job) (job.Result, error) {
	if !w.prove(ctx, work.Language, w.Judge.SelfTest) {
		return job.Result{}, errUnproven
	}
	release, err := w.cache.hold(ctx, work.Blobs())
	defer release()
	if err != nil {
		return job.Result{}, err
	}
	result, err := w.Judge.Run(ctx, work, w.Blobs)
	if err != nil || w.CacheBytes == 0 {
		return result, err
	}
	return result, w.send(ctx, spec.Revision{Tests: result.Made}.Blobs())
}

// send copies files that a job has made from the cache to the site's store.
func (w *Worker) send(ctx context.Context, made []spec.Blob) error {
	release, err := w.cache.hold(ctx, made)
	defer release()
	for i := 0; i < len(made) && err == nil; i++ {
		var file *os.File
		if file, err = w.Blobs.Open(made[i].Hash); err == nil {
			_, err = w.Queue.PutBlob(ctx, file)
			_ = file.Close() // The request may have closed it.
		}
	}
	return err
}
