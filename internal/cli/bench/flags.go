package bench

import (
	"net/http"
	"os"
	"time"
)

// freeSync is less than any disk takes to make a write durable.
const freeSync = 20 * time.Microsecond

func (r *run) syncTime() time.Duration {
	file := must(os.CreateTemp(r.scratch, "sync-"))
	defer file.Close()
	var times []float64
	for range 101 {
		must(file.Write(make([]byte, 4096)))
		times = append(times, float64(timed(func() { check(file.Sync()) })))
	}
	return time.Duration(quantile(times, 0.5))
}

func (r *run) measureFlags() {
	c := r.usualContest()
	bare, baseline := r.startBaseline()
	defer bare.stop()
	// Teams have looked at the tasks before they send a flag.
	spread(16, c.teams, func(i int) { c.team(i).fetch(http.MethodGet, "/api/v1"+ctfPath+"/tasks", nil) })
	count := r.sized(4000)
	rate := func(url string, cell func(i int) int) float64 {
		const clients = 64
		idle := make(chan *wire, clients)
		for range clients {
			w := dial(url)
			defer w.Close()
			idle <- w
		}
		return float64(count) / timed(func() {
			spread(clients, count, func(i int) {
				w, cell := <-idle, cell(i)
				defer func() { idle <- w }()
				w.flag(c.tokens[cell/tasks], cell%tasks)
			})
		}).Seconds()
	}
	row := r.compare(Row{Name: "flags", What: "Right flags, each on disk before its reply, from 64 clients", Unit: "a second"}, 9,
		func() float64 { return rate(c.url, func(int) int { return c.nextCell() }) },
		func() float64 { return rate(baseline.url, func(i int) int { return c.order[i] }) })
	c.checkBoard()
	sync := r.syncTime()
	row = row.atLeast(1.5).noting("one sync takes %.3f ms", milliseconds(sync))
	if sync < freeSync {
		row.Verdict, row.Note = "", row.Note+", so syncs are free here"
	} else if r.DatabaseURL != "" {
		row.Verdict, row.Target, row.Note = "", "", row.Note+"; the baseline is still SQLite"
	}
	r.report(row)
}
