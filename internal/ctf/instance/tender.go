package instance

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"podium/internal/ctf/engine"
)

const (
	// startPatience is how long a new run has to answer, and returnPatience one that has answered before.
	startPatience  = 3 * time.Minute
	returnPatience = 20 * time.Second
	// mostExits ends the wait for a lone container. One among several may end until its database is up.
	mostExits = 2
	// Only shared services are probed while they run, since each probe costs a process in many a challenge.
	probePause  = 5 * time.Second
	probeMisses = 3
	// teamTries is how many runs a team's start gets.
	teamTries = 2
)

// tender looks after one run, from its start until its row no longer names it, and then removes it.
type tender struct {
	*keeper
	row  *row
	plan engine.Plan
	// ctx ends when it is retired, or with the keeper's term. gone is closed once it has ended.
	ctx    context.Context
	retire context.CancelFunc
	gone   chan struct{}
	// nudges has the time of a survey that missed a container. One from before startedAt is out of date.
	nudges    chan time.Time
	startedAt time.Time
	// answered says that the run has been up.
	answered bool
}

// startTender begins once the tender of the row's earlier run, if any, has freed the ports.
func (k *keeper) startTender(r *row, plan engine.Plan, earlier *tender) *tender {
	t := &tender{keeper: k, row: r, plan: plan, gone: make(chan struct{}), nudges: make(chan time.Time, 1)}
	t.ctx, t.retire = context.WithCancel(k.ctx)
	k.work.Go(func() {
		defer close(t.gone)
		if earlier != nil {
			<-earlier.gone
		}
		select {
		case <-k.swept:
			t.run()
		case <-t.ctx.Done():
		}
		<-t.ctx.Done()
		if k.ctx.Err() == nil {
			k.remove(r.Run)
		}
	})
	return t
}

func (t *tender) nudge(listedAt time.Time) {
	select {
	case t.nudges <- listedAt:
	default:
	}
}

// run returns once the tender is retired, or has given its run up.
func (t *tender) run() {
	patience := startPatience
	t.answered = t.row.State == Running
	for t.ctx.Err() == nil {
		if t.answered {
			if !t.watch() {
				return
			}
			patience = returnPatience
			t.mark(map[bool]State{true: Down, false: Starting}[t.row.Owner == everyone])
		}
		if err := t.bringUp(patience); err != nil {
			t.giveUp(err)
			return
		}
		t.mark(Running)
		t.answered = true
	}
}

// store repeats a change of the row until it is stored.
func (t *tender) store(edit func(context.Context, *row) error) {
	for t.ctx.Err() == nil {
		err := t.change(t.keeper.ctx, t.row, edit)
		if err == nil {
			return
		}
		t.warn("the state of an instance was not stored; trying again", err)
		pause(t.ctx, awayPause)
	}
}

func (t *tender) mark(state State) {
	t.store(func(_ context.Context, r *row) error {
		r.State, r.Cause, r.Failures = state, map[State]Cause{Down: noAnswer}[state], 0
		return nil
	})
}

// watch waits until something is wrong, and returns false if the tender was retired first.
func (t *tender) watch() bool {
	var probing <-chan time.Time
	for misses := 0; misses < probeMisses; {
		if t.row.Owner == everyone {
			probing = time.After(probePause / time.Duration(1+4*min(misses, 1)))
		}
		select {
		case <-t.ctx.Done():
			return false
		case listedAt := <-t.nudges:
			// One container among several may end while players are still served, who then need not hear of it.
			if listedAt.After(t.startedAt) && (t.probe() != nil || t.start() != nil) {
				return true
			}
		case <-probing:
			misses++
			if t.probe() == nil {
				misses = 0
			}
		}
	}
	return true
}

func (t *tender) probe() error { return t.on.Probe(t.ctx, t.row.service(), t.row.Ports.V) }

// start waits for an engine that is away, since that is no fault of the run.
func (t *tender) start() error {
	for {
		err := t.call(t.ctx, func(ctx context.Context) error { return t.on.Engine.Start(ctx, t.plan) })
		t.startedAt = time.Now()
		if !errors.Is(err, engine.ErrAway) || !pause(t.ctx, awayPause) {
			return err
		}
	}
}

var errNoAnswer = errors.New("it was given up")

// bringUp starts what is missing or has ended, and waits until the service answers.
func (t *tender) bringUp(patience time.Duration) error {
	if err := t.start(); err != nil {
		return err
	}
	began := time.Now()
	for exits := 0; ; {
		silent := t.probe()
		if silent == nil {
			return nil
		}
		waited := time.Since(began)
		if waited > patience || exits >= mostExits && len(t.plan.Containers) == 1 {
			return fmt.Errorf("%w: %w", errNoAnswer, silent)
		}
		select {
		case <-t.ctx.Done():
			return t.ctx.Err()
		// A quick start is noticed quickly, and a slow one is not hurried.
		case <-time.After(min(max(waited/16, 2*time.Millisecond), time.Second)):
		case listedAt := <-t.nudges:
			if listedAt.Before(t.startedAt) {
				continue
			}
			exits++
			if err := t.start(); err != nil {
				return err
			}
		}
	}
}

// giveUp keeps the run's log for the jury. The row then gets another run, unless it is a team's that has had its tries.
func (t *tender) giveUp(failure error) {
	if t.ctx.Err() != nil {
		return
	}
	slog.Warn("an instance did not come up", "contest", t.row.ContestID, "instance", t.row.ID, "cause", failure)
	log, cause := t.logOf(t.ctx, t.row.Run, failure), engineFailed
	if errors.Is(failure, errNoAnswer) {
		cause = noAnswer
	}
	portTaken, failures := errors.Is(failure, engine.ErrPortTaken), 0
	t.store(func(ctx context.Context, r *row) error {
		r.Failures++
		failures = r.Failures
		// Another program may hold any port, so that alone is no reason to give up soon.
		tries := map[bool]int{false: teamTries, true: 5 * teamTries}[portTaken]
		if failures >= tries || cause == noAnswer && (r.Owner == everyone || !t.answered) {
			r.giveUp(cause)
		}
		if errors.Is(failure, engine.ErrNoImage) {
			for _, container := range t.row.service().Containers() {
				if err := t.db.Exec(ctx, "DELETE FROM service_images WHERE name = ?", imageName(container)); err != nil {
					return err
				}
			}
		}
		return t.db.Exec(ctx, "UPDATE instances SET last_log = ? WHERE id = ?", log, r.ID)
	})
	if !portTaken {
		pause(t.ctx, min(time.Duration(failures-1)*5*time.Second, time.Minute))
	}
	t.store(func(ctx context.Context, r *row) error {
		r.Run, r.Restarts = engine.RandomName(), r.Restarts+1
		if !portTaken {
			return nil
		}
		r.Ports.V = nil
		return t.givePorts(ctx, r)
	})
}
