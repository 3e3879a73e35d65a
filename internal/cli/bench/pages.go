package bench

import (
	"fmt"
	"net/http"
	"strings"
)

const statementCode = "```cpp\n#include <vector>\nint sum(const std::vector<int>& all) {\n  int total = 0;\n" +
	"  for (int one : all) total += one;\n  return total;\n}\n```\n\nAdd up $a_1, \\ldots, a_n$, and print the sum.\n\n"

// cpuOfEach returns the server's processor time for one reading of a path, by each team in turn.
func (c *ctf) cpuOfEach(path string, readers func(i int) caller) float64 {
	count := c.run.sized(1000)
	spread(2, count/4, func(i int) { readers(i).discard(path) })
	return c.cpu(func() { spread(2, count, func(i int) { readers(i % (count / 4)).discard(path) }) }) / float64(count)
}

func (r *run) measurePages() {
	c := r.usualContest()
	c.openContest(1)
	c.fetch(http.MethodPut, "/api/v1/problems/ok/statements/en", object{"markdown": strings.Repeat(statementCode, 8)})
	for _, page := range []struct{ name, what, path string }{
		{"board", "the board's page", ctfPath + "/board"},
		{"challenges", "the page of challenges", ctfPath + "/challenges"},
		{"challenge", "a challenge's page", ctfPath + "/tasks/" + label(0)},
		{"statement", "a statement with code", codePath + "/tasks/1"},
	} {
		cost := c.cpuOfEach(page.path, func(i int) caller { return c.team(i % c.teams) })
		r.report(Row{Name: "page-" + page.name, What: "Processor time of " + page.what, Unit: "ms", Podium: cost})
	}
}

func (r *run) measureFeeds() {
	c := r.usualContest()
	for _, feed := range []struct{ name, what, path string }{
		{"ctftime", "the CTFtime feed", "/api/v1" + ctfPath + "/ctftime"},
		{"scoreboard", "the CLICS scoreboard", "/api/clics" + ctfPath + "/scoreboard"},
		{"balloons", "the list of balloons", "/api/v1" + ctfPath + "/balloons"},
	} {
		c.discard(feed.path)
		c.solve()
		first := milliseconds(timed(func() { c.discard(feed.path) }))
		cost := c.cpuOfEach(feed.path, func(int) caller { return c.caller })
		_, header := c.status(http.MethodGet, feed.path, nil, http.Header{"Accept-Encoding": {"gzip"}})
		again, _ := c.status(http.MethodGet, feed.path, nil, http.Header{"If-None-Match": {header.Get("ETag")}})
		row := Row{Name: "feed-" + feed.name, What: "Processor time of " + feed.what + ", against the first after a solve", Unit: "ms"}
		met := cost < first/10 && header.Get("Content-Encoding") == "gzip" && again == http.StatusNotModified
		r.report(row.of([]float64{cost}, []float64{first}).judged("built once; compressed; ETag", met))
	}
}

// measureEventFeed compares the server's peak memory with one reader of a large contest's feed and with a hundred.
func (r *run) measureEventFeed() {
	s, submissions, readers := r.newServer(0, ""), r.sized(100_000), r.sized(100)
	defer func() { s.stop() }()
	var feed strings.Builder
	line := func(kind, data string, args ...any) {
		fmt.Fprintf(&feed, `{"type":"`+kind+`","data":{`+data+"}}\n", args...)
	}
	line("contest", `"id":"old","name":"Old","start_time":"2020-01-01T10:00:00Z","duration":"5:00:00"`)
	for i := range tasks {
		line("problems", `"id":"%d","label":"P%[1]d"`, i)
	}
	for i := range r.usualSize().teams {
		line("teams", `"id":"%d","name":"team-%[1]d"`, i)
	}
	for i := range submissions {
		second := i * 17_000 / submissions
		line("submissions", `"id":"%d","team_id":"%d","problem_id":"%d","contest_time":"%d:%02d:%02d"`,
			i, i%r.usualSize().teams, i/31%tasks, second/3600, second/60%60, second%60)
		line("judgements", `"id":"%d","submission_id":"%[1]d","judgement_type_id":%q`, i,
			[]string{"AC", "WA", "WA", "TLE", "WA", "WA", "WA"}[i%7])
	}
	s.fetch(http.MethodPost, "/api/v1/contests/import?slug=old&public=true", strings.NewReader(feed.String()))
	s.restart()
	read := func(int) { caller{ctx: s.ctx, url: s.url}.discard("/api/clics/contests/old/event-feed?stream=false") }
	read(0)
	alone := s.megabytes("VmHWM")
	took := timed(func() { spread(readers, readers, read) })
	row := Row{Name: "event-feed", What: fmt.Sprintf("Peak memory as %d read a feed of %d submissions", readers, submissions), Unit: "MB"}
	row = row.of([]float64{s.megabytes("VmHWM")}, []float64{alone})
	r.report(row.judged("within 200 MB of one reader's", row.Podium-alone <= 200).noting("all had it after %.0f s", took.Seconds()))
}
