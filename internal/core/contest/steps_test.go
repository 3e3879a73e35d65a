package contest_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
)

// A contest that starts in an hour, freezes four hours later and ends after five, on synctest's clock.
type timedContest struct {
	t      *testing.T
	config site.Config
}

func eachTimedContest(t *testing.T, test func(c timedContest)) {
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			config := site.Config{DataDir: t.TempDir(), DatabaseURL: dbtest.URL(t, kind)}
			synctest.Test(t, func(t *testing.T) {
				c := timedContest{t, config}
				c.open(func(s *site.Site) {
					settings := contest.DefaultSettings()
					settings.Slug, settings.Title, settings.Rules = "c", "Timed", event.ICPC
					settings.StartsAt, settings.EndsAt = time.Now().Add(time.Hour), time.Now().Add(6*time.Hour)
					settings.FreezesAt = new(time.Now().Add(5 * time.Hour))
					_, err := s.Contests.Create(t.Context(), nil, settings)
					c.must(err)
				})
				test(c)
			})
		})
	}
}

func (c timedContest) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// open has a node run its clock while work lasts.
func (c timedContest) open(work func(*site.Site)) {
	s, err := site.Open(c.t.Context(), c.config)
	c.must(err)
	ctx, stop := context.WithCancel(c.t.Context())
	var clock sync.WaitGroup
	clock.Go(func() { s.Contests.RunClock(ctx) })
	defer func() {
		stop()
		clock.Wait()
		c.must(s.Close())
	}()
	work(s)
}

func (c timedContest) wantSteps(s *site.Site, want string) {
	c.t.Helper()
	synctest.Wait()
	var taken []event.Step
	c.must(s.Ledger.Read(c.t.Context(), 1, 0, func(entry event.Entry) {
		if entry.Kind == event.KindStep {
			taken = append(taken, entry.Detail.Step)
		}
	}))
	if got := fmt.Sprint(taken); got != want {
		c.t.Errorf("at %s the steps are %s, want %s", time.Now().UTC().Format(time.TimeOnly), got, want)
	}
}

func TestEachStepIsTakenWhenItFallsDue(t *testing.T) {
	t.Parallel()
	eachTimedContest(t, func(c timedContest) {
		before := "[]"
		for _, next := range []struct {
			after time.Duration
			steps string
		}{{time.Hour, "[start]"}, {4 * time.Hour, "[start freeze]"}, {time.Hour, "[start freeze end]"}} {
			// A node on a shared database polls, so it runs only around each step.
			time.Sleep(next.after - time.Second)
			c.open(func(s *site.Site) {
				c.wantSteps(s, before)
				time.Sleep(time.Second)
				c.wantSteps(s, next.steps)
			})
			before = next.steps
		}
	})
}

func TestStepsMissedWhileTheServerWasDownHappenOnce(t *testing.T) {
	t.Parallel()
	eachTimedContest(t, func(c timedContest) {
		time.Sleep(24 * time.Hour)
		for range 2 {
			c.open(func(s *site.Site) {
				c.wantSteps(s, "[start freeze end]")
				_, err := s.Contests.Change(c.t.Context(), 1, nil, func(context.Context, *contest.Edit) error { return nil })
				c.must(err)
				c.wantSteps(s, "[start freeze end]")
			})
		}
	})
}
