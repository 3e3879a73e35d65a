package bench

import "time"

func (r *run) measureIdle() {
	c := r.usualContest()
	var starts, sizes []float64
	for range r.sized(5) {
		c.stop()
		starts = append(starts, timed(func() {
			c.restart()
			c.awaitBoard()
		}).Seconds())
		r.say("the first board came after %.2f s", starts[len(starts)-1])
		time.Sleep(time.Duration(r.sized(3000)) * time.Millisecond)
		sizes = append(sizes, c.megabytes("RssAnon"))
	}
	start, size := quantile(starts, 0.5), quantile(sizes, 0.5)
	r.report(
		Row{Name: "start", What: "From starting the server to its first board", Unit: "s", Podium: start}.judged("within 1 s", start <= 1),
	)
	if size > 0 {
		r.report(Row{Name: "idle-memory", What: "The own memory of an idle server with the contest loaded", Unit: "MB", Podium: size}.
			judged("under 50 MB", size < 50))
	}

	// The time falls between two heartbeats of the server's own worker.
	length := time.Duration(r.sized(10_000)) * time.Millisecond
	reads, writes := c.statements(func() { time.Sleep(length) })
	row := Row{Name: "idle-statements", What: "Statements while idle", Unit: "a second", Podium: (reads + writes) / length.Seconds()}
	if r.DatabaseURL == "" {
		r.report(row.judged("none", row.Podium == 0))
	} else {
		// The time may hold one poll more than its length does.
		r.report(row.judged("two polls", reads+writes <= 2*length.Seconds()+1))
	}
}
