package bench

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// hall is the open pages of a CTF's teams.
type hall struct {
	*ctf
	tabs             []*Tab
	fetches, waiting atomic.Int64
	leave            context.CancelFunc
}

func (c *ctf) openHall(count int, pathOf func(i int) string) *hall {
	c.run.say("opening %d pages", count)
	c.restart()
	c.awaitBoard()
	ctx, leave := context.WithCancel(c.ctx)
	h := &hall{ctf: c, tabs: make([]*Tab, count), leave: leave}
	spread(8, count, func(i int) {
		h.tabs[i] = must(OpenTab(ctx, c.url, c.tokens[i%c.teams], pathOf(i), &h.fetches, &h.waiting))
	})
	return h
}

func (h *hall) close() {
	for _, tab := range h.tabs {
		check(tab.Failure())
	}
	h.leave()
}

// flagTimes sends 50 wrong flags a second while a step runs, and returns how long each took from when it was due. Wrong
// ones change no page, so the pages' work is the step's alone.
func (h *hall) flagTimes(step func()) (times []float64) {
	var (
		mu   sync.Mutex
		team atomic.Int64
		done atomic.Bool
	)
	together(func() {
		defer done.Store(true)
		step()
	}, func() {
		var sending errgroup.Group
		for due := time.Now(); !done.Load(); due = due.Add(20 * time.Millisecond) {
			time.Sleep(time.Until(due))
			sending.Go(func() error {
				return attempt(func() {
					h.team(int(team.Add(1))%h.teams).post(ctfPath+"/submissions", object{"task": label(tasks - 1), "flag": "flag{no}"})
					mu.Lock()
					defer mu.Unlock()
					times = append(times, milliseconds(time.Since(due)))
				})
			})
		}
		check(sending.Wait())
	})
	return times
}

// measureHall has the jury and the clock tell every page of a change, and sees what flags suffer until all have fetched it.
func (r *run) measureHall() {
	c, count := r.usualContest(), r.sized(10_000)
	h := c.openHall(count, func(i int) string {
		return ctfPath + []string{fmt.Sprint("/board?page=", i%c.pages()+1), "/tasks/" + label(i%tasks), "/challenges", "/challenges", ""}[i/7%5]
	})
	defer h.leave()
	atRest := quantile(h.flagTimes(func() { time.Sleep(time.Duration(r.sized(3000)) * time.Millisecond) }), 0.5)
	patch := func(path string, body object) { c.fetch(http.MethodPatch, "/api/v1"+ctfPath+path, body) }
	soon := func() time.Time { return time.Now().Add(100 * time.Millisecond) }
	for _, change := range []struct {
		name, what string
		make       func()
	}{
		{"edit", "the jury edits a task", func() { patch("/tasks/"+label(0), object{"category": "moved"}) }},
		{"end", "the jury moves the end", func() { patch("", object{"ends_at": time.Now().Add(23 * time.Hour)}) }},
		{"wave", "a task is released", func() { patch("/tasks/"+label(1), object{"releases_at": time.Now()}) }},
		{"freeze", "the board freezes", func() { patch("", object{"freezes_at": soon()}) }},
	} {
		fetched, began := h.fetches.Load(), time.Now()
		times := h.flagTimes(func() {
			change.make()
			time.Sleep(300 * time.Millisecond)
			r.until("the pages' fetches", func() bool { return h.fetches.Load() > fetched && h.waiting.Load() == 0 })
		})
		row := Row{Name: "hall-" + change.name, What: fmt.Sprintf("A flag's p99 while %s, with %d pages open", change.what, count), Unit: "ms"}
		r.report(row.of([]float64{quantile(times, 0.99)}, []float64{atRest}).atMost(50).
			noting("%d fetches, over after %.1f s", h.fetches.Load()-fetched, time.Since(began).Seconds()))
	}
	h.close()
	patch("", object{"freezes_at": nil})
	patch("/tasks/"+label(1), object{"releases_at": nil})
}

// measureStart is measureHall for the start of another contest, on whose pages the same teams wait.
func (r *run) measureStart() {
	c, count := r.usualContest(), r.sized(10_000)
	const path = "/contests/next"
	c.post("/contests", object{
		"slug": "next", "title": "Next", "rules": "ctf", "visibility": "public",
		"starts_at": time.Now().Add(time.Hour), "ends_at": time.Now().Add(5 * time.Hour),
	})
	for task := range tasks {
		c.post(path+"/challenges", object{"title": fmt.Sprint("Next ", task), "flags": []object{{"value": "next"}}})
	}
	spread(16, c.teams, func(i int) { c.team(i).post(path+"/entrants", nil) })
	h := c.openHall(count, func(int) string { return path + "/challenges" })
	defer h.leave()
	atRest, began := quantile(h.flagTimes(func() { time.Sleep(time.Duration(r.sized(3000)) * time.Millisecond) }), 0.5), time.Now()
	times := h.flagTimes(func() {
		c.fetch(http.MethodPatch, "/api/v1"+path, object{"starts_at": time.Now()})
		r.until("the pages' fetches", func() bool { return h.fetches.Load() >= int64(count) && h.waiting.Load() == 0 })
	})
	row := Row{Name: "hall-start", What: fmt.Sprintf("A flag's p99 while a contest starts, with %d pages open", count), Unit: "ms"}
	r.report(row.of([]float64{quantile(times, 0.99)}, []float64{atRest}).atMost(50).
		noting("%d fetches, over after %.1f s", h.fetches.Load(), time.Since(began).Seconds()))
	h.close()
}

func (r *run) measureTiles() {
	c, count, length := r.usualContest(), r.sized(10_000), time.Duration(r.sized(20_000))*time.Millisecond
	h := c.openHall(count, func(int) string { return ctfPath + "/challenges" })
	defer h.leave()
	solves := schedule(5, length)
	cores := c.cpu(func() { onSchedule(solves, c.solve) }) / milliseconds(length)
	// Only a team's own solve makes its pages fetch anything.
	others := max(0, h.fetches.Load()-int64(2*len(solves)*(count/c.teams+1)))
	row := Row{Name: "tiles", What: fmt.Sprintf("%d open challenge pages, at 5 solves a second", count), Unit: "cores", Podium: cores}
	r.report(row.judged("half a core, and no fetch", cores <= 0.5 && others == 0).
		noting("%d fetches, by the pages of those who solved; %.0f MB at the peak", h.fetches.Load(), c.megabytes("VmHWM")))
	h.close()
}
