package bench

import (
	"fmt"
	"net/http"
	"os"
	"time"
)

func (r *run) measureWorkers() {
	// Workers that cannot judge would only be waited for.
	probe := r.newServer(1, "")
	canJudge := probe.offers("static")
	probe.stop()
	if !canJudge {
		r.unmeasured("workers", cannotJudge)
		return
	}
	s := r.newServer(0, "")
	defer s.stop()
	s.openContest(1)
	var second created
	for _, name := range []string{"first", "second"} {
		second = s.post("/workers", object{"name": name})
		args := []string{"worker", "--server", s.url, "--token", second.Token, "--data", must(os.MkdirTemp(r.scratch, "worker-"))}
		defer r.start(append(args, r.judgingFlags(1)...)...).stop()
	}
	r.until("the workers", func() bool { return s.offers("static") })

	player, program, count := s.contestant("player"), r.compileStatic("busy", busyProgram), r.sized(100)
	var backlog []int
	judgeAll := func(count int, alone bool) float64 {
		s.fetch(http.MethodPatch, fmt.Sprint("/api/v1/workers/", second.ID), object{"draining": alone})
		backlog = nil
		return timed(func() {
			began := time.Now()
			spread(4, count, func(i int) { player.submit(1, "static", fmt.Sprint(busyProgram, "// ", i)) })
			for left := count; left > 0; left-- {
				for player.awaitAccept(); len(backlog) <= int(time.Since(began).Seconds()); {
					backlog = append(backlog, left)
				}
			}
		}).Seconds()
	}
	// Each worker proves the language with its first job.
	judgeAll(r.sized(20), false)
	var rates []float64
	r.report(
		r.compare(
			Row{Name: "workers", What: fmt.Sprintf("Speed-up of two workers over one, on %d CPU-bound submissions", count), Unit: "times"}, 3,
			func() float64 {
				one, two := judgeAll(count, true), judgeAll(count, false)
				rates = append(rates, 60*float64(count)/two)
				return one / two
			}, func() float64 {
				runAll := func(processes int) float64 {
					return timed(func() { spread(processes, count, func(int) { r.bare(program) }) }).Seconds()
				}
				return runAll(1) / runAll(2)
			}).atLeast(
			0.9,
		),
	)
	r.report(Row{Name: "judgements", What: "Judgements of those submissions, by two workers", Unit: "a minute", Podium: quantile(rates, 0.5)}.
		noting("the backlog, second by second: %v", backlog))
}
