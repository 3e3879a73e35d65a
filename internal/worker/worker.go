// Package worker takes jobs from a queue and judges them. It fetches the tests that it lacks and
// keeps its leases alive. It has no database, and knows no users or contests.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"podium/internal/blob"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/judge"
)

// Queue is a site's queue: reached directly inside a server, and through a Client from elsewhere.
type Queue interface {
	Report(ctx context.Context, report job.Report) error
	// Lease returns nil if no job came in time. A patience of 0 leaves that time to the queue.
	Lease(ctx context.Context, languages []string, patience time.Duration) (*job.Lease, error)
	Renew(ctx context.Context, ticket job.Ticket) error
	Finish(ctx context.Context, outcome job.Outcome) error
	OpenBlob(ctx context.Context, hash string) (io.ReadCloser, error)
}

// DefaultSlots leaves one core to the server, so that it does not disturb the timing of programs.
func DefaultSlots() int { return max(1, runtime.NumCPU()-1) }

const retryDelay = time.Second

// Worker judges for one queue.
type Worker struct {
	Queue Queue
	Judge *judge.Judge
	Slots int
	// Blobs holds the tests: the site's own store, or a cache of it.
	Blobs *blob.Dir

	fetches singleflight.Group
}

// Report tells the queue what this worker can do.
func (w *Worker) Report(ctx context.Context) error {
	mode := w.Judge.Mode()
	return w.Queue.Report(ctx, job.Report{Slots: w.Slots, Sandbox: mode.Name, Degraded: mode.Degraded, Languages: w.Judge.Languages()})
}

// Run judges until ctx ends, and then hands back the jobs in hand. It outlasts a server that is
// away, and fails only if its token is refused.
func (w *Worker) Run(ctx context.Context) error {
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
	var languages []string
	for _, language := range w.Judge.Languages() {
		languages = append(languages, language.ID)
	}
	for range w.Slots {
		group.Go(func() error {
			return repeat(ctx, func() error {
				lease, err := w.Queue.Lease(ctx, languages, 0)
				if lease != nil {
					w.work(ctx, lease)
				}
				return err
			})
		})
	}
	return group.Wait()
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
	case ctx.Err() == nil:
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
		if sleep(ctx, job.LeaseDuration/4); ctx.Err() != nil {
			return
		}
		if err := w.Queue.Renew(ctx, ticket); fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindSignedOut) {
			drop()
		}
	}
}

func (w *Worker) judge(ctx context.Context, work job.Job) (job.Result, error) {
	for _, needed := range work.Revision.Blobs() {
		if w.Blobs.Has(needed.Hash) {
			continue
		}
		if _, err, _ := w.fetches.Do(needed.Hash, func() (any, error) { return nil, w.fetch(ctx, needed.Hash) }); err != nil {
			return job.Result{}, fmt.Errorf("fetching the file %s: %w", needed.Hash, err)
		}
	}
	return w.Judge.Run(ctx, work, w.Blobs)
}

func (w *Worker) fetch(ctx context.Context, hash string) error {
	content, err := w.Queue.OpenBlob(ctx, hash)
	if err != nil {
		return err
	}
	defer content.Close()
	stored, err := w.Blobs.Put(content)
	if err == nil && stored.Hash != hash {
		return errors.New("what arrived has another hash")
	}
	return err
}
