package instance

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
)

const (
	// passPause bounds how long an instance outlives its time or a ban.
	passPause   = time.Second
	surveyPause = 3 * time.Second
	awayPause   = 2 * time.Second
	// callPatience ends a call to an engine that hangs.
	callPatience = 3 * time.Minute
	// callsAtOnce leaves a small host some time for the site, and serves the first in a crowd first.
	callsAtOnce = 4
)

// wantedTopic tells the keeper that the services themselves may have changed.
const wantedTopic = "instances/wanted"

// FollowProblem hears of a problem that has been saved, whose service may have changed.
func (s *Service) FollowProblem(ctx context.Context, saved *problem.Problem) error {
	if saved.Kind.Traits().TakesFlag() {
		s.wake(ctx)
	}
	return nil
}

// wake has the keeper look at the contests' services, once the transaction in ctx has committed.
func (s *Service) wake(ctx context.Context) {
	if s.on != nil {
		s.bus.Announce(ctx, wantedTopic, "")
	}
}

// keeper is one term of one node at the engine. Its own goroutine never waits for the engine, and alone touches the
// fields after ctx. Each instance has a tender, in a goroutine of its own.
type keeper struct {
	*Service
	site  string
	calls *semaphore.Weighted
	// swept is closed once what earlier keepers left behind is gone, and with it the ports that it held.
	swept chan struct{}
	posts chan func()
	work  sync.WaitGroup
	ctx   context.Context

	wanted []wantedService
	// tenders are by the ids of their rows. The rest is by the names of runs and of images.
	tenders     map[int64]*tender
	removing    map[string]bool
	building    map[string]bool
	discarded   map[string]time.Time
	lastTrouble string
}

func (s *Service) keep(ctx context.Context, site string) {
	k := &keeper{
		Service: s, site: site, ctx: ctx, calls: semaphore.NewWeighted(callsAtOnce), swept: make(chan struct{}), posts: make(chan func()),
		tenders: map[int64]*tender{}, removing: map[string]bool{}, building: map[string]bool{}, discarded: map[string]time.Time{},
	}
	defer k.work.Wait()
	changed, stop := s.bus.Wakeups(changedTopic)
	defer stop()
	rewritten, stopToo := s.bus.Wakeups(wantedTopic, contest.ChangedTopic)
	defer stopToo()
	k.work.Go(k.survey)
	passes, readings := time.Tick(passPause), time.Tick(10*passPause)
	var lastFailure string
	// Until the services have been read, nothing is known to be unwanted.
	for stale := true; ; {
		var err error
		if stale {
			k.wanted, err = s.wantedNow(ctx)
			stale = err != nil
		}
		if !stale {
			err = k.pass()
		}
		if said := fmt.Sprint(err); said != lastFailure {
			lastFailure = said
			k.warn("instances were not looked after; trying again", err)
		}
		select {
		case <-ctx.Done():
			return
		case do := <-k.posts:
			do()
		case <-rewritten:
			stale = true
		case <-readings:
			stale = true
		case <-changed:
		case <-passes:
		}
	}
}

// post has the keeper's own goroutine do something.
func (k *keeper) post(do func()) {
	select {
	case k.posts <- do:
	case <-k.ctx.Done():
	}
}

func (k *keeper) warn(what string, err error) {
	if err != nil && k.ctx.Err() == nil {
		slog.Warn(what, "error", err)
	}
}

// call changes something on the engine, in its turn. Once begun it outlasts ctx, so that nothing is left half made.
func (k *keeper) call(ctx context.Context, do func(context.Context) error) error {
	if err := k.calls.Acquire(ctx, 1); err != nil {
		return err
	}
	defer k.calls.Release(1)
	patient, cancel := context.WithTimeout(k.ctx, callPatience)
	defer cancel()
	return do(patient)
}

// remove leaves a run that it cannot remove for a survey to find again.
func (k *keeper) remove(run string) {
	err := k.call(k.ctx, func(ctx context.Context) error { return k.on.Engine.Remove(ctx, run) })
	k.warn("the containers of an instance were not removed; trying again", err)
	k.post(func() { delete(k.removing, run) })
}

// survey asks the engine again and again what is there.
func (k *keeper) survey() {
	swept := sync.OnceFunc(func() { close(k.swept) })
	for {
		began := time.Now()
		ctx, cancel := context.WithTimeout(k.ctx, callPatience)
		runs, err := k.on.Engine.List(ctx, k.site)
		cancel()
		k.noteTrouble(err)
		took := time.Since(began)
		if err == nil {
			err = k.sweep(runs, began)
			k.warn("what is left over on the engine was not looked for", err)
		}
		if err == nil {
			swept()
		}
		// An engine that is slow to list is not kept busy with that.
		if !pause(k.ctx, max(surveyPause, min(4*took, 10*surveyPause))) {
			return
		}
	}
}

// sweep removes the runs that have no row, and tells the tenders of those that lack a container. The rows are read
// after the engine's list, and a run is stored before it is made, so none that is wanted can be taken for left over.
func (k *keeper) sweep(runs map[string]int, listedAt time.Time) error {
	var wanted []string
	if err := k.db.Select(k.ctx, &wanted, "SELECT run FROM instances WHERE "+isLive); err != nil {
		return err
	}
	leftOver := maps.Clone(runs)
	for _, run := range wanted {
		delete(leftOver, run)
	}
	unclaimed := make(chan []string, 1)
	k.post(func() {
		for _, t := range k.tenders {
			delete(leftOver, t.row.Run)
			if runs[t.row.Run] < len(t.plan.Containers) {
				t.nudge(listedAt)
			}
		}
		maps.DeleteFunc(leftOver, func(run string, _ int) bool { return k.removing[run] })
		unclaimed <- slices.Collect(maps.Keys(leftOver))
	})
	select {
	case <-k.ctx.Done():
	case runs := <-unclaimed:
		var removals sync.WaitGroup
		for _, run := range runs {
			removals.Go(func() { k.remove(run) })
		}
		removals.Wait()
	}
	return nil
}

// noteTrouble stores what is wrong with the engine, whenever that changes.
func (k *keeper) noteTrouble(failure error) {
	said := ""
	if failure != nil {
		said = failure.Error()
	}
	k.post(func() { k.lastTrouble = said })
	if stored, err := k.trouble.Get(k.ctx, ""); err != nil || stored == said {
		return
	}
	k.warn("instances cannot be started or stopped", failure)
	_, err := k.trouble.Update(k.ctx, "", func(stored *string) error {
		*stored = said
		return nil
	})
	k.warn("the state of the engine was not stored", err)
}
