package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

// largeCTF makes a contest, and returns what makes its nth solve. Every solve changes the value of a
// task, and so the score of most rows.
func largeCTF(s *sitetest.Site, teams, tasks int) (solve func(n int)) {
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
	return func(n int) {
		players[cells[n]/tasks].Post("/contests/c/submissions",
			M{"task": fmt.Sprint("task-", cells[n]%tasks), "flag": "right"}).Expect("verdict", "AC")
	}
}

func TestALargeBoardEndsAsAFreshReadInRowsNearAndFar(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	solve := largeCTF(s, 40, 25)
	w := sitetest.OpenWindow(t, s.URL)
	w.Go("/contests/c/board")
	w.Wait(`document.querySelector(".gridded tr.far")`)
	for n := range 150 {
		solve(n)
	}
	fresh := w.Eval(`fetch("/api/v1/contests/c/board").then((reply) => reply.json()).then(({rows, tasks}) => JSON.stringify(
		rows.map((row) => [row.rank, row.name, row.score, ...tasks.map((task) => +row.cells.some((cell) => cell.task === task.label))].join())))`)
	w.Wait(fmt.Sprintf(`%q === JSON.stringify([...document.querySelectorAll(".board tbody tr")].map(({cells}) =>
		[...[...cells].slice(0, 3).map((cell) => cell.textContent), ...[...cells].slice(6).map((cell) => +cell.matches(".solved"))].join()))`,
		fresh))

	const lastCell = `document.querySelector(".board tbody tr:last-child td:last-child")`
	w.Wait("!" + lastCell + ".checkVisibility()")
	w.Eval(`(scrollTo(0, 1e6), "")`)
	w.Wait(lastCell + ".checkVisibility()")
}

func BenchmarkABrowserFollowsTwentySolvesASecond(b *testing.B) {
	const earlier, watched = 2000, 400
	s := sitetest.Start(b)
	solve := largeCTF(s, 100, 50)
	for n := range earlier {
		solve(n)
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
	w.Eval(
		`(window.long = [], new PerformanceObserver((list) => long.push(...list.getEntries().map((e) => e.duration))).observe({type: ` +
			`"longtask"}), "")`,
	)
	pace := time.NewTicker(time.Second / 20)
	defer pace.Stop()
	for n := range watched {
		<-pace.C
		solve(earlier + n)
	}
	shows(earlier + watched)
	for unit, script := range map[string]string{
		"tasks-over-50ms": "long.length",
		"longest-such-ms": "Math.max(0, ...long)",
		"script+style-KB": `performance.getEntriesByType("resource").filter((e) => /\.(js|css)(\?|$)/.test(e.name)).reduce((sum, e) => sum ` +
			`+ e.encodedBodySize, 0) / 1000`,
	} {
		figure, err := strconv.ParseFloat(w.Eval("String("+script+")"), 64)
		s.Must(err)
		b.ReportMetric(figure, unit)
	}
	b.ReportMetric(0, "ns/op")
}
