package bench

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

// measureSlots judges one submission on a server with one slot and on one with two, and then many on the two.
func (r *run) measureSlots() {
	const tests = 20
	var players []contestant
	for slots := range 2 {
		s := r.newServer(slots+1, "")
		defer s.stop()
		if !s.offers("static") {
			r.unmeasured("slots", cannotJudge)
			return
		}
		s.openContest(1, tests)
		players = append(players, s.contestant("player"))
		players[slots].judge(1, "static", busyProgram)
	}
	row := r.compare(Row{Name: "slots", What: "20 CPU-bound tests on two idle slots, against one", Unit: "ms"}, 5,
		func() float64 { return players[1].judge(tests, "static", busyProgram) },
		func() float64 { return players[0].judge(tests, "static", busyProgram) })
	r.report(row.judged("1.7 times sooner", row.Ratio <= 1/1.7))

	count := 2 * r.sized(3)
	judgeAll := func(player contestant) float64 {
		return milliseconds(timed(func() {
			for range count {
				player.submit(tests, "static", busyProgram)
			}
			for range count {
				player.awaitAccept()
			}
		}))
	}
	row = r.compare(Row{Name: "busy-slots", What: "A backlog of those on two slots, against one", Unit: "ms"}, 1,
		func() float64 { return judgeAll(players[1]) }, func() float64 { return judgeAll(players[0]) })
	r.report(row.judged("1.8 times sooner", row.Ratio <= 1/1.8))
}

// measureSelfTests submits to a running contest while a worker with an empty cache gets ready for the next one.
func (r *run) measureSelfTests() {
	s := r.newServer(1, "")
	defer func() { s.stop() }()
	if !s.offers("static") {
		r.unmeasured("self-tests", cannotJudge)
		return
	}
	s.openContest(1)
	player := s.contestant("player")
	longest := func() float64 {
		player.judge(1, "static", busyProgram)
		var times []float64
		for range r.sized(20) {
			// The pause leaves the slot to the self-tests.
			time.Sleep(400 * time.Millisecond)
			times = append(times, player.judge(1, "static", busyProgram))
		}
		return slices.Max(times)
	}
	usual := longest()
	s.post("/contests", object{
		"slug": "next", "title": "Next", "rules": "icpc", "starts_at": time.Now().Add(30 * time.Minute), "ends_at": time.Now().Add(time.Hour),
	})
	s.post("/contests/next/tasks", object{"problem": "ok", "label": "A"})
	s.stop()
	check(os.RemoveAll(filepath.Join(r.scratch, "cache")))
	s.restart()
	player.url = s.url
	player.notices = player.socket(codePath + "/notices")
	row := Row{Name: "self-tests", What: "The slowest live verdict while the next contest's languages are tested", Unit: "ms"}
	r.report(row.of([]float64{longest()}, []float64{usual}).atMost(2))
}
