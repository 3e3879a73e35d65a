package judge

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"podium/internal/model/spec"
)

// A job's tests are run in lanes: its own slot, and any that stand idle meanwhile. Lanes take the tests in order, but may
// finish them in any. Results reach the score sheet strictly in order, and one that it no longer wants by then is dropped,
// so the result is that of a single lane.

// recruitInterval is how often a job looks for an idle slot. One that is over sooner is not worth a second lane.
const recruitInterval = 20 * time.Millisecond

// testRun is the state that a job's lanes share.
type testRun struct {
	session *session
	tests   []testCase
	// runs holds the run of each test. Scored packages repeat a test in every subtask whose bounds it meets, and those share one.
	runs []*run
	// finish ends every lane, with the error of a test if there is one.
	finish context.CancelCauseFunc

	mu    sync.Mutex
	sheet *scoreSheet
	// counted is how many tests the sheet has had or has passed over, and taken how many no lane needs to look at.
	counted, taken int
	// returned wakes the job's own lane when another has given a test back.
	returned chan struct{}
}

type run struct {
	taken, done bool
	attempt
	err error
}

var errAllCounted = errors.New("every test is counted")

// runTests fills the sheet. The kind has been prepared. Unless it is nil, another makes one for a further lane.
func (s *session) runTests(ctx context.Context, prepared kind, another func() kind, tests []testCase, sheet *scoreSheet) error {
	ctx, finish := context.WithCancelCause(ctx)
	t := &testRun{session: s, tests: tests, runs: s.runsOf(tests, prepared), finish: finish, sheet: sheet, returned: make(chan struct{}, 1)}
	var lanes sync.WaitGroup
	defer lanes.Wait()
	defer finish(nil)
	if another != nil && cap(s.slots.free) > 1 {
		lanes.Go(func() { t.recruit(ctx, another, &lanes) })
	}
	for t.work(ctx, s, prepared); ctx.Err() == nil; t.work(ctx, s, prepared) {
		select {
		case <-t.returned:
		case <-ctx.Done():
		}
	}
	if cause := context.Cause(ctx); !errors.Is(cause, errAllCounted) {
		return cause
	}
	return nil
}

func (s *session) runsOf(tests []testCase, prepared kind) []*run {
	runs, byIdentity := make([]*run, len(tests)), map[string]*run{}
	for i, test := range tests {
		identity := fmt.Sprintf("%s %s %q", test.Input.Hash, test.Answer.Hash, test.CheckerArgs)
		if test.Tokens != nil || len(test.Args)+len(test.Files) > 0 {
			identity += cacheKey(test.Tokens, test.Args, test.Files)
		}
		if s.job.Revision.Checker.Points == spec.AsPoints {
			identity += test.Points.String()
		}
		if byIdentity[identity] == nil || prepared.dependsOnName() {
			byIdentity[identity] = new(run)
		}
		runs[i] = byIdentity[identity]
	}
	return runs
}

// recruit starts a lane in each slot that is idle, for as long as tests are left.
func (t *testRun) recruit(ctx context.Context, another func() kind, lanes *sync.WaitGroup) {
	for beat := time.Tick(recruitInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-beat:
		}
		t.mu.Lock()
		left := len(t.tests) - t.taken
		t.mu.Unlock()
		for range min(left, len(t.session.slots.free)) {
			lanes.Go(func() {
				// A lane that cannot start leaves its tests to the others.
				_ = t.session.withSession(ctx, t.session.slots.ifIdle, func(ctx context.Context, lane *session) error {
					lane.job, lane.blobs, lane.built = t.session.job, t.session.blobs, t.session.built
					own := another()
					if err := own.prepare(ctx, lane); err != nil {
						return err
					}
					t.work(ctx, lane, own)
					return nil
				})
			})
		}
	}
}

// work runs tests in one lane until none is left to take, or ctx ends.
func (t *testRun) work(ctx context.Context, lane *session, own kind) {
	for ctx.Err() == nil {
		place, found := t.take()
		if !found {
			return
		}
		tried, err := own.run(ctx, lane, t.tests[place])
		if ctx.Err() != nil {
			t.giveBack(place)
			return
		}
		t.count(place, tried, err)
	}
}

// take returns the first test that is still wanted and that no lane has. What the sheet stops wanting it never wants again.
func (t *testRun) take() (place int, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for ; t.taken < len(t.tests); t.taken++ {
		if next := t.runs[t.taken]; !next.taken && t.sheet.wants(t.tests[t.taken].Test) {
			next.taken = true
			return t.taken, true
		}
	}
	return 0, false
}

func (t *testRun) giveBack(place int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs[place].taken, t.taken = false, min(t.taken, place)
	select {
	case t.returned <- struct{}{}:
	default:
	}
}

// count records a run, and gives the sheet all that is now there in order.
func (t *testRun) count(place int, tried attempt, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*t.runs[place] = run{taken: true, done: true, attempt: tried, err: err}
	for ; t.counted < len(t.tests); t.counted++ {
		switch test, next := t.tests[t.counted], t.runs[t.counted]; {
		case !t.sheet.wants(test.Test):
		case !next.done:
			return
		case next.err != nil:
			t.finish(inTest(test.Name, next.err))
			return
		default:
			t.sheet.add(test.Test, t.session.report(test, next.attempt))
		}
	}
	t.finish(errAllCounted)
}
