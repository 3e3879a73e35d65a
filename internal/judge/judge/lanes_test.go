//go:build linux

package judge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// scripted is a kind whose tests take the time and end in the way that their input's hash says.
type scripted struct {
	delays   map[string]time.Duration
	verdicts map[string]spec.Verdict
}

func (scripted) prepare(context.Context, *session) error { return nil }
func (scripted) dependsOnName() bool                     { return false }

func (k scripted) run(ctx context.Context, _ *session, test testCase) (attempt, error) {
	select {
	case <-time.After(k.delays[test.Input.Hash]):
	case <-ctx.Done():
		return attempt{}, ctx.Err()
	}
	switch verdict := k.verdicts[test.Input.Hash]; verdict {
	case spec.SystemError:
		return attempt{}, errors.New("the checker crashed")
	case spec.Accepted:
		return attempt{ruling: accepted}, nil
	default:
		return attempt{ruling: ruling{verdict: verdict}}, nil
	}
}

func judgeWithSlots(t *testing.T, count int) *Judge {
	j := &Judge{scratch: t.TempDir(), lifetime: context.Background()}
	j.slots.free, j.slots.recalls = make(chan *slot, count), map[*slot]context.CancelCauseFunc{}
	for range count {
		j.slots.free <- new(slot)
	}
	return j
}

func (j *Judge) runScripted(k scripted, work job.Job) (outcome string, took time.Duration) {
	began := time.Now()
	err := j.withSession(context.Background(), j.slots.forJob, func(ctx context.Context, s *session) error {
		s.job = work
		tests, sheet := make([]testCase, len(work.Revision.Tests)), newScoreSheet(work)
		for i, test := range work.Revision.Tests {
			tests[i].Test = test
		}
		defer func() { outcome = fmt.Sprint(sheet.result()) }()
		return s.runTests(ctx, k, func() kind { return k }, tests, sheet)
	})
	return fmt.Sprint(outcome, err), time.Since(began)
}

func evenJob(tests int) (scripted, job.Job) {
	k, work := scripted{map[string]time.Duration{}, map[string]spec.Verdict{}}, job.Job{}
	for i := range tests {
		name := fmt.Sprint(i)
		k.delays[name], k.verdicts[name] = time.Second, spec.Accepted
		work.Revision.Tests = append(work.Revision.Tests, spec.Test{Name: name, Input: spec.Blob{Hash: name}, Points: spec.Point})
	}
	return k, work
}

func TestLanesGiveTheResultOfOneWhateverOrderTestsEndIn(t *testing.T) {
	for seed := range uint64(200) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			k, work := evenJob(15)
			work.StopAtFailure = seed%3 == 0
			work.Revision.Subtasks = []spec.Subtask{
				{Name: "0", Points: spec.Point, Aggregate: spec.Min}, {Name: "1", Points: 5 * spec.Point},
				{Name: "2", Points: spec.Point, Aggregate: spec.Min, Requires: []string{"0"}},
			}
			for i := range work.Revision.Tests {
				test := &work.Revision.Tests[i]
				test.Subtask, test.Input.Hash = fmt.Sprint(i/5), fmt.Sprint(random.IntN(15))
				k.delays[test.Name] = time.Duration(random.IntN(500)) * time.Millisecond
				if draw := random.IntN(20); draw < 3 {
					k.verdicts[test.Name] = []spec.Verdict{spec.WrongAnswer, spec.TimeLimit, spec.SystemError}[draw]
				}
			}
			want, _ := judgeWithSlots(t, 1).runScripted(k, work)
			shared := judgeWithSlots(t, 3)
			var others sync.WaitGroup
			for range 3 {
				after := time.Duration(random.IntN(1500)) * time.Millisecond
				others.Go(func() {
					time.Sleep(after)
					shared.runScripted(evenJob(1))
				})
			}
			if got, _ := shared.runScripted(k, work); got != want {
				t.Errorf("seed %d:\n got %s\nwant %s", seed, got, want)
			}
			others.Wait()
		})
	}
}

func TestAnIdleSlotIsSharedAndAJobGetsItBackAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := judgeWithSlots(t, 2)
		if _, took := j.runScripted(evenJob(20)); took > 10*time.Second+2*idleAfter {
			t.Errorf("20 tests of a second took %s", took)
		}
		var long sync.WaitGroup
		long.Go(func() { j.runScripted(evenJob(20)) })
		time.Sleep(2500 * time.Millisecond)
		if _, took := j.runScripted(evenJob(1)); took != time.Second {
			t.Errorf("a test of a second took %s beside a job with two lanes", took)
		}
		long.Wait()
	})
}

func TestASelfTestGivesWayToAJobAndThenPasses(t *testing.T) {
	f := open(t, func(config *Config) {
		config.Slots = 1
		check(t, os.WriteFile(config.LanguagesFile, []byte(testLanguages+
			`slow: {extensions: [.slow], run: [/bin/sh, "{dir}/{main}"], self_test: "sleep 1; echo 和 42"}`), 0o600))
	})
	proven := make(chan error, 1)
	go func() { proven <- f.SelfTestWhenIdle(t.Context(), "slow") }()
	for len(f.slots.free) > 0 {
		time.Sleep(time.Millisecond)
	}
	f.expect(t, spec.Accepted, submit(f.problem("", "ok"), "sh", "echo ok"))
	if len(proven) > 0 {
		t.Error("the job waited for the self-test")
	}
	check(t, <-proven)
}
