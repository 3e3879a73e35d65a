package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/http/server"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/standings/live"
	"podium/internal/testing/sitetest"
)

// frozen is the contest "c", in which ada's results since the freeze are hidden from the viewers.
type frozen struct {
	*sitetest.Site
	random  *rand.Rand
	ada     *sitetest.Client
	viewers map[string]*sitetest.Client
	// hidden lists ada's programs that came in the freeze.
	hidden []int64
}

var codeTasks, flagTasks = []string{"A", "B"}, []string{"F", "G"}

func newFrozen(t *testing.T, rules string, seed uint64) *frozen {
	s := sitetest.Start(t)
	s.Contest("c", M{"rules": rules, "open_board": rules == "homework", "team_size": 1 + seed/5}, codeTasks...)
	for _, label := range flagTasks {
		s.Admin.Post("/problems", M{"slug": "flag-" + label, "title": label, "kind": "flag", "flags": []M{{"value": "flag{right}"}},
			"hints": []M{{"markdown": "Try right.", "cost": 5}}})
		task := M{"problem": "flag-" + label, "label": label}
		if rules == "ctf" {
			task["points"] = M{"curve": "linear", "initial": 500, "minimum": 100, "decay": 50}
		}
		s.Admin.Post("/contests/c/tasks", task)
	}
	// A public problem has statistics and a place in the site's ranking, which must not leak either.
	for _, slug := range []string{"sum", "flag-F"} {
		s.Admin.Patch("/problems/"+slug, M{"public": true})
	}
	f := &frozen{Site: s, random: rand.New(rand.NewPCG(seed, 0)), ada: s.Entrant("c", "ada")}
	f.viewers = map[string]*sitetest.Client{"visitor": s.Visitor, "outsider": s.User("outsider"), "rival": s.Entrant("c", "rival")}
	s.Admin.Patch("/users/outsider", M{"role": "staff"})
	s.Admin.Put("/contests/c/grades/release", M{})
	s.Admin.Patch("/contests/c/entry-form", M{"divisions": []M{{"name": "Open"}}})
	s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", f.ada.Entrant), M{"groups": []string{"Open"}})

	f.ada.Submit("c", "B")
	s.Judge(spec.WrongAnswer)
	f.viewers["rival"].Submit("c", "A")
	f.judge()
	f.viewers["rival"].Post("/contests/c/submissions", M{"task": "F", "flag": "flag{right}"})
	s.Admin.Patch("/contests/c", M{"freezes_at": time.Now()})
	awaitStep(s, event.StepFreeze)
	for range 4 {
		f.hidden = append(f.hidden, f.ada.Submit("c", codeTasks[f.random.IntN(2)]))
	}
	return f
}

func (f *frozen) judge() {
	result := job.Result{Verdict: spec.Accepted, Score: spec.FullScore}
	if f.random.IntN(2) == 0 {
		result = job.Result{
			Verdict: []spec.Verdict{spec.WrongAnswer, spec.TimeLimit, spec.CompileError}[f.random.IntN(3)],
			Score:   spec.FullScore / 4,
		}
	}
	f.Record(result)
}

// changeHiddenResults judges what waits, overrules and grades some of it, buys hints and sends flags.
func (f *frozen) changeHiddenResults() {
	for range f.hidden {
		f.judge()
	}
	f.Admin.Put(fmt.Sprintf("/contests/c/submissions/%d/ruling", f.hidden[f.random.IntN(len(f.hidden))]),
		M{"verdict": "AC", "reason": "by eye"})
	f.Admin.Put(fmt.Sprintf("/contests/c/submissions/%d/grade", f.hidden[0]), M{"score": 60})
	for _, label := range flagTasks {
		f.ada.Post("/contests/c/tasks/"+label+"/hints/1", M{})
		for _, flag := range []string{"flag{wrong}", "flag{right}"}[f.random.IntN(2):] {
			f.ada.Post("/contests/c/submissions", M{"task": label, "flag": flag})
		}
	}
}

// paths fills every GET route of the table in each way that could name something.
func (f *frozen) paths() []string {
	found := map[string]bool{}
	for _, r := range server.Routes(f.Site.Site).Routes() {
		for i := 1; i <= 11 && r.Method == http.MethodGet; i++ {
			path := fill(r.Path, map[string]string{
				"contest": "c",
				"user":    []string{"ada", "rival"}[i%2],
				"problem": []string{"sum", "flag-F"}[i%2],
				"label":   slices.Concat(codeTasks, flagTasks)[i%4],
				"hint":    fmt.Sprint(i, "00001"),
				"count":   fmt.Sprint(min(i, 2)),
			}, fmt.Sprint(i))
			found[path+"?stream=false"] = true
			if i == 1 {
				found[path+"?stream=false&view=jury&format=html&verdict=AC&entrant=1&user=ada&q=sum"] = true
				found[path+"?stream=false&group=Open&bracket_id=1"] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}

// serverTime is the clock that a page's countdown starts from.
var serverTime = regexp.MustCompile(`data-now="[^"]*"`)

// look returns all that the viewers can read, and the paths that turn out to be sockets.
func (f *frozen) look() (seen map[string]string, sockets []string) {
	seen = map[string]string{}
	for _, path := range f.paths() {
		for name, viewer := range f.viewers {
			reply := viewer.Fetch(http.MethodGet, path, nil)
			if isSocket(reply) && name == "visitor" {
				sockets = append(sockets, strings.TrimPrefix(path, "/api/v1"))
			}
			seen[name+" "+path] = fmt.Sprint(reply.Status, reply.Header["Etag"], "\n", serverTime.ReplaceAllString(string(reply.Body), ""))
		}
	}
	return seen, sockets
}

func firstDifference(a, b string) string {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	from := max(0, at-200)
	return fmt.Sprintf("%.400s\nbecame\n%.400s", a[from:], b[from:])
}

// Two histories, one the other's beginning, differ only in hidden results.
func TestHiddenResultsChangeNoByteOfAnyRouteOrSocket(t *testing.T) {
	t.Parallel()
	for seed, rules := range []string{"icpc", "ioi", "oi", "ctf", "icpc", "ctf", "homework"} {
		t.Run(rules, func(t *testing.T) {
			f := newFrozen(t, rules, uint64(seed))
			before, socketPaths := f.look()
			if len(socketPaths) == 0 {
				t.Fatal("no route was found to be a socket")
			}
			sockets, version := map[string]sitetest.Socket{}, f.Visitor.Get("/contests/c/board").Text("version")
			for name, viewer := range f.viewers {
				for _, path := range socketPaths {
					sockets[name+" "+path] = viewer.Socket(path + "&version=" + version)
				}
			}
			sitetest.Eventually(t, "the sockets are open", func() bool { return f.Boards.Sockets() == len(sockets) })
			juryBoard := f.Admin.Get("/contests/c/board?view=jury").Text("rows")

			f.changeHiddenResults()
			after, _ := f.look()
			for _, call := range slices.Sorted(maps.Keys(before)) {
				if before[call] != after[call] {
					t.Errorf("%s:\n%s", call, firstDifference(before[call], after[call]))
				}
			}
			for call, socket := range sockets {
				if heard := f.hear(socket); len(heard) > 0 {
					t.Errorf("%s was sent %s", call, heard)
				}
			}

			if f.Admin.Get("/contests/c/board?view=jury").Text("rows") == juryBoard {
				t.Error("the hidden results changed nothing for the jury either")
			}
		})
	}
}

// hear returns what a socket was sent before a notice that it sends now.
func (f *frozen) hear(socket sitetest.Socket) (heard []string) {
	marker := fmt.Sprint("marker ", f.random.Uint64())
	f.Boards.Notify(1, live.Everyone, marker)
	for {
		message, err := socket.Next()
		f.Must(err)
		switch topic := message.Text("topic"); {
		case topic == marker:
			return heard
		case !strings.HasPrefix(topic, "marker"):
			heard = append(heard, string(message.Body))
		}
	}
}

func TestEntrantsSeeTheirOwnFrozenVerdictsAndEveryoneAllAfterOneUnfreeze(t *testing.T) {
	t.Parallel()
	f := newFrozen(t, "icpc", 1)
	own, watcher := f.ada.Socket("/contests/c/live"), f.Visitor.Socket("/contests/c/live")
	own.Until("reset")
	watcher.Until("reset")
	f.Judge(spec.Accepted)
	own.Until("verdict").Expect("submission", f.hidden[0], "verdict", "AC")
	f.ada.Get(fmt.Sprint("/submissions/", f.hidden[0])).Expect("verdict", "AC")
	f.ada.Try("GET", "/contests/c/board?view=jury", nil).Refused(403, "not_jury")
	truth := f.Admin.Get("/contests/c/board?view=jury").Text("rows")
	if public := f.ada.Get("/contests/c/board").Expect("frozen", true); public.Text("rows") == truth {
		t.Fatal("the public board is the jury's")
	}

	f.Admin.Post("/contests/c/unfreeze", M{})
	f.Admin.Post("/contests/c/unfreeze", M{})
	f.Visitor.Get("/contests/c/board").Expect("rows", truth)
	heard := fmt.Sprint(f.hear(watcher))
	if strings.Count(heard, `"type":"unfreeze"`) != 1 {
		t.Errorf("the socket got %s", heard)
	}
}
