package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"podium/internal/sitetest"
)

// Every solve changes the value of a task, and so the score of most rows.
func BenchmarkABrowserFollowsTwentySolvesASecond(b *testing.B) {
	const teams, tasks, earlier, watched = 100, 50, 2000, 400
	s := sitetest.Start(b)
	s.Contest("c", M{"rules": "ctf", "submissions_per_minute": 0})
	for task := range tasks {
		label := fmt.Sprint("task-", task)
		s.Admin.Post("/problems", M{"slug": label, "title": label, "kind": "flag", "flags": []M{{"value": "right"}}})
		s.Admin.Post("/contests/c/tasks", M{
			"problem": label, "label": label, "category": fmt.Sprint("category ", task/10),
			"points": M{"curve": "linear", "initial": 500, "minimum": 50, "decay": 4},
		})
	}
	var players []*sitetest.Client
	for team := range teams {
		players = append(players, s.Entrant("c", fmt.Sprint("team-", team)))
	}
	cells := rand.New(rand.NewPCG(1, 1)).Perm(teams * tasks)
	solve := func(cell int) {
		players[cell/tasks].Post("/contests/c/submissions", M{"task": fmt.Sprint("task-", cell%tasks), "flag": "right"}).Expect("verdict", "AC")
	}
	for _, cell := range cells[:earlier] {
		solve(cell)
	}

	w := sitetest.OpenWindow(b, s.URL)
	w.Go("/contests/c/board")
	shows := func(solves int) {
		w.Wait(fmt.Sprint(`document.querySelectorAll("tbody td.solved").length === `, solves))
	}
	shows(earlier)
	// Rows fill the window.
	w.Eval(`(document.querySelector("[data-table]").scrollIntoView(), "")`)
	time.Sleep(2 * time.Second)
	w.Eval(`(window.long = [], new PerformanceObserver((list) => long.push(...list.getEntries().map((e) => e.duration))).observe({type: "longtask"}), "")`)
	pace := time.NewTicker(time.Second / 20)
	defer pace.Stop()
	for _, cell := range cells[earlier : earlier+watched] {
		<-pace.C
		solve(cell)
	}
	shows(earlier + watched)
	for unit, script := range map[string]string{
		"tasks-over-50ms": "long.length",
		"longest-such-ms": "Math.max(0, ...long)",
		"script+style-KB": `performance.getEntriesByType("resource").filter((e) => /\.(js|css)(\?|$)/.test(e.name)).reduce((sum, e) => sum + e.encodedBodySize, 0) / 1000`,
	} {
		figure, err := strconv.ParseFloat(w.Eval("String("+script+")"), 64)
		s.Must(err)
		b.ReportMetric(figure, unit)
	}
	b.ReportMetric(0, "ns/op")
}
