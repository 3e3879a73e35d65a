package bench

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
)

// cost is what one operation took, in a server that did nothing else.
type cost struct{ seconds, megabytes float64 }

var operations = []string{"import", "load", "rebuild", "export"}

// costs imports a contest into a new site, and then does each other operation after a restart.
func (r *run) costs(s size, export string) (costs []cost) {
	site := r.newServer(0, "")
	defer os.RemoveAll(site.data)
	defer func() { site.stop() }()
	for i, operate := range []func(){
		func() { site.importExport(export) },
		site.awaitBoard,
		func() {
			report := call[struct{ Submissions, Found int }](site.caller, http.MethodPost, ctfPath+"/rebuild", nil)
			if report.Found > 0 || report.Submissions != s.solves+s.wrong {
				check(fmt.Errorf("a rebuild found %d differences in %d submissions", report.Found, report.Submissions))
			}
		},
		func() {
			if lines := bytes.Count(site.fetch(http.MethodGet, "/api/v1"+ctfPath+"/results/export", nil), []byte("\n")); lines != s.teams+1 {
				check(fmt.Errorf("the export of %d teams has %d lines", s.teams, lines))
			}
		},
	} {
		if i > 0 {
			site.restart()
		}
		if i > 1 {
			site.awaitBoard()
		}
		costs = append(costs, cost{timed(operate).Seconds(), site.megabytes("VmHWM")})
		r.say("%s, %d teams: %.2f s, %.0f MB", operations[i], s.teams, costs[i].seconds, costs[i].megabytes)
	}
	return costs
}

func (r *run) measureScaling() {
	usual := r.usualSize()
	tenfold := size{10 * usual.teams, 10 * usual.solves, 10 * usual.wrong}
	small, large := r.writeExport(usual), r.writeExport(tenfold)
	var ours, theirs [][]cost
	for range r.sized(3) {
		ours, theirs = append(ours, r.costs(tenfold, large)), append(theirs, r.costs(usual, small))
	}
	for i, operation := range operations {
		column := func(repeats [][]cost, figure func(cost) float64) (values []float64) {
			for _, repeat := range repeats {
				values = append(values, figure(repeat[i]))
			}
			return values
		}
		seconds, megabytes := func(c cost) float64 { return c.seconds }, func(c cost) float64 { return c.megabytes }
		r.report(Row{Name: operation + "-time", What: "Time to " + operation + " at ten times the size", Unit: "s"}.
			of(column(ours, seconds), column(theirs, seconds)).atMost(15))
		memory := Row{
			Name: operation + "-memory",
			What: "Peak memory for that",
			Unit: "MB",
		}.of(column(ours, megabytes), column(theirs, megabytes))
		if memory.Podium > 0 {
			r.report(memory.atMost(12))
		}
	}
}
