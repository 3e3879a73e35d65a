package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"
)

// measureStatements counts a contest's database work. It is its own worker, and runs no program, since
// running one takes no statement.
func (r *run) measureStatements() {
	const each, readsEach = 30, 6
	// Reading the metrics afterwards counts the queue once, since that has changed.
	const ownRead = 1
	s := r.newServer(0, "")
	defer s.stop()
	s.openContest(1)
	entrants := make([]caller, r.sized(200))
	spread(16, len(entrants), func(i int) { entrants[i] = s.enter(fmt.Sprint("entrant-", i)) })
	worker := caller{s.ctx, s.url, s.post("/workers", object{"name": "recorded"}).Token}
	count := each * len(entrants)
	readBoard := func(i int) { entrants[i%len(entrants)].fetch(http.MethodGet, "/api/v1"+codePath+"/board", nil) }
	submit := func(i int) { entrants[i%len(entrants)].submit(1, "c", fmt.Sprint("// ", i)) }
	judge := func(int) {
		type leased struct{ Ticket json.RawMessage }
		lease := call[struct{ Lease leased }](worker, http.MethodPost, "/queue/lease", object{"languages": []string{"c"}}).Lease
		worker.post("/queue/finish", object{"ticket": lease.Ticket, "result": object{"verdict": "WA"}})
	}

	// The caches are filled by what comes before a contest's first submission.
	spread(8, len(entrants), readBoard)
	submit(0)
	judge(0)

	r.say("judging %d submissions one by one, between %d board reads", count, count*readsEach)
	reads, writes := s.statements(func() {
		for i := range count {
			submit(i)
			judge(i)
			for read := range readsEach {
				readBoard(i + read)
			}
		}
	})
	reads -= ownRead
	perSubmission := reads / float64(count)
	r.report(
		Row{
			Name:   "statements",
			What:   fmt.Sprintf("Reads for each of %d judged submissions, none sharing a commit", count),
			Unit:   "reads",
			Podium: perSubmission,
		}.
			judged("at most 3",
				perSubmission <= 3).noting("%.0f reads and %.0f writes in all, with %d board reads", reads, writes, count*readsEach),
	)

	// A worker that finds the queue empty has made one more read before it waits.
	reads, _ = s.statements(func() {
		for i := range entrants {
			together(func() { judge(i) }, func() {
				time.Sleep(20 * time.Millisecond)
				submit(i)
			})
		}
	})
	reads -= ownRead
	r.report(
		Row{
			Name:   "waiting-statements",
			What:   "The same when the worker has to wait for each",
			Unit:   "reads",
			Podium: reads / float64(len(entrants)),
		}.
			judged("at most 3", reads <= 3*float64(len(entrants))),
	)

	reads, writes = s.statements(func() { spread(8, count, readBoard) })
	r.report(
		Row{Name: "read-statements", What: fmt.Sprintf("Statements for %d more board reads", count), Unit: "statements", Podium: reads + writes}.
			judged("none", reads+writes == 0),
	)

	rate := float64(count) / timed(func() { spread(64, count, submit) }).Seconds()
	if queued := s.metric("podium_queue_depth"); queued != float64(count) {
		check(fmt.Errorf("%d submissions were acknowledged, and %.0f are in the queue", count, queued))
	}
	r.report(Row{Name: "submissions", What: "Programs stored and queued, from 64 clients", Unit: "a second", Podium: rate})
}
