package secrecy

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/http/route"
	"podium/internal/http/server"
	"podium/internal/standings/live"
	"podium/internal/testing/sitetest"
)

var seeds = flag.Int("seeds", 2, "how many histories the secrecy property plays")

var (
	markerPattern = regexp.MustCompile(`zq([a-z]+)\d+x`)
	wildcard      = regexp.MustCompile(`\{([\w$]+)(?:\.\.\.)?\}`)
	base64Field   = regexp.MustCompile(`"base64":\s*"([^"]*)"`)
	// shutDoor matches the refusals with which package route turns a caller away before any handler.
	shutDoor = regexp.MustCompile(`"code":"(signed_out|(contest|problem|course|submission)_not_found|` +
		`not_(self|staff|admin|editor|jury|assistant|teacher)|sitting_exam|wrong_network)"`)
)

// crawler reads every GET route of the table, so a new one needs no entry here. Its wildcards are filled by their names.
type crawler struct {
	*history
	table *route.Table
	// sample is apart from the history's numbers, so that a new route changes no history.
	sample *rand.Rand
	// reached holds the kinds of marker that have been found where they belong.
	reached map[string]bool
	// sockets holds, for each caller, the paths that were sockets at the last crawl.
	sockets map[person][]string
}

func TestNoRouteGivesASecretToACallerWhomTheModelRefusesIt(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, seed)
			c := &crawler{history: h, table: server.Routes(h.Site.Site), sample: rand.New(rand.NewPCG(seed, 1)), reached: map[string]bool{}}
			c.crawl()
			for _, next := range h.plan() {
				if t.Failed() {
					return
				}
				t.Log(next.name)
				c.listenDuring(next.take)
				c.crawl()
			}
			for _, kind := range []string{
				"flag", "hint", "test", "source", "grade", "number", "text", "announcement",
				"hint through CTFd's API", "text through CTFd's API", "announcement through CTFd's API", "source among changes",
			} {
				if !c.reached[kind] {
					t.Errorf("no %s was found anywhere, so its absence proves nothing", kind)
				}
			}
		})
	}
}

func apiFirst(r route.Route) int {
	if strings.HasPrefix(r.Path, "/api/v1") {
		return 1
	}
	return 0
}

func (c *crawler) crawl() {
	c.sockets = map[person][]string{}
	routes := slices.DeleteFunc(slices.Clone(c.table.Routes()), func(r route.Route) bool { return r.Method != http.MethodGet })
	// Only the routes of /api/v1 say why they refuse, so they come first.
	slices.SortStableFunc(routes, func(a, b route.Route) int { return apiFirst(b) - apiFirst(a) })
	// The teacher may know nearly everything.
	for _, caller := range []person{visitor, assistant, borrower, outsider, ada, bob} {
		shut := map[string]bool{}
		for _, r := range routes {
			for _, call := range c.calls(r) {
				// Routes that declare the same share their door. Once it has refused the caller, they are only sampled.
				door := fmt.Sprint(r.Access, r.ExamRule(), r.NetworkRule(), call.subject)
				if shut[door] && c.sample.IntN(50) > 0 {
					continue
				}
				reply := c.get(caller, call.path+"?stream=false&all=true&q="+searchWord)
				if _, tried := shut[door]; !tried {
					shut[door] = call.subject != "" && shutDoor.Match(reply.Body.Bytes())
				}
				if reply.Code == http.StatusUpgradeRequired {
					c.sockets[caller] = append(c.sockets[caller], strings.TrimPrefix(call.path, "/api/v1"))
				}
				if r.Access == route.Spectator && !shut[door] {
					c.get(caller, call.path+"?stream=false&view=jury")
				}
			}
		}
	}
}

// get checks what a path gives a caller. It spares the network, which would take most of the time.
func (c *crawler) get(caller person, path string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequestWithContext(c.T.Context(), http.MethodGet, path, nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:1"
	if caller != visitor {
		request.Header.Set("Authorization", "Bearer "+c.clients[caller].Token)
	}
	c.table.ServeHTTP(reply, request)
	if reply.Code >= 500 {
		c.T.Errorf("%s fails %q: %.300s", path, caller, reply.Body)
	}
	c.check(caller, path, append(unpacked(reply.Body.Bytes()), fmt.Sprint(reply.Header())...), nil)
	return reply
}

// check fails the test for each marker that the caller may not know, unless it is excused or they have sent it.
func (c *crawler) check(caller person, path string, text []byte, excused map[string]bool) {
	if !bytes.Contains(text, []byte("zq")) {
		return
	}
	for _, match := range markerPattern.FindAllSubmatch(text, -1) {
		marker := string(match[0])
		switch mayKnow := c.secrets[marker]; {
		case mayKnow == nil || excused[marker] || strings.Contains(path, marker):
		case c.exported[marker] != nil && c.exported[marker](caller) && strings.Contains(path, "/users/"+caller+"/export"):
		case mayKnow(caller):
			c.reached[string(match[1])] = true
			if strings.HasPrefix(path, "/ctfd/") {
				c.reached[string(match[1])+" through CTFd's API"] = true
			}
			if strings.Contains(path, "/changes") {
				c.reached[string(match[1])+" among changes"] = true
			}
		default:
			c.T.Errorf("%q finds %s at %s", caller, marker, path)
			return
		}
	}
}

// unpacked returns a reply with what it holds in base64, or in a zip such as a spreadsheet.
func unpacked(body []byte) []byte {
	text := slices.Clone(body)
	for _, match := range base64Field.FindAllSubmatch(body, -1) {
		text, _ = base64.StdEncoding.AppendDecode(text, match[1])
	}
	if !bytes.HasPrefix(body, []byte("PK")) {
		return text
	}
	if archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body))); err == nil {
		for _, file := range archive.File {
			if content, err := file.Open(); err == nil {
				inside, _ := io.ReadAll(content)
				text = append(text, inside...)
			}
		}
	}
	return text
}

// call is a path, and the contest, problem, course or submission that decides who is let in.
type call struct{ path, subject string }

func (c *crawler) calls(r route.Route) []call {
	calls := []call{{path: r.Path}}
	for _, match := range wildcard.FindAllStringSubmatch(r.Path, -1) {
		var filled []call
		for _, partial := range calls {
			for _, value := range c.values(r, match[1], partial.subject) {
				next := call{strings.Replace(partial.path, match[0], value, 1), partial.subject}
				if next.subject == "" && (r.Access != route.Anyone && r.Access != route.SignedIn) {
					next.subject = value
				}
				filled = append(filled, next)
			}
		}
		calls = filled
	}
	return calls
}

// values returns what a wildcard could name, within a contest if the path has named one.
func (c *crawler) values(r route.Route, name, contest string) (values []string) {
	switch name {
	case "$":
		return []string{""}
	case "contest":
		return []string{"homework", "exam", "ctf", "loan"}
	case "course":
		return []string{"cs"}
	case "user":
		return []string{ada}
	case "label":
		return []string{"A", "B"}
	case "challenge", "hint":
		return c.ctfdIDs(name, contest)
	case "name":
		return []string{"main.cpp"}
	case "problem":
		for _, problem := range c.problems {
			values = append(values, problem.slug)
		}
		return values
	}
	for _, work := range c.sent {
		if contest == "" || contest == work.contest.slug {
			values = append(values, work.id)
		}
	}
	if r.Access == route.Submitter && len(values) > 0 {
		return values
	}
	// Any other number may be that of a submission or of anything else.
	values = append(values, fmt.Sprint(1+c.sample.IntN(8)))
	return []string{values[c.sample.IntN(len(values))]}
}

// ctfdIDs returns the ids by which CTFd's API knows a contest's challenges, or the first hint of each.
func (c *crawler) ctfdIDs(name, contest string) (ids []string) {
	host, err := c.Contests.BySlug(c.T.Context(), contest)
	c.Must(err)
	for _, task := range host.Tasks {
		ids = append(ids, fmt.Sprint(task.ID, map[string]string{"hint": "00001"}[name]))
	}
	return ids
}

// listenDuring takes a step while every socket is open. What was sent may be what a caller could know before it.
func (c *crawler) listenDuring(step func(*history)) {
	type listener struct {
		sitetest.Socket
		caller person
		path   string
		knew   map[string]bool
	}
	var listeners []listener
	for caller, paths := range c.sockets {
		knew := map[string]bool{}
		for marker, mayKnow := range c.secrets {
			knew[marker] = mayKnow(caller)
		}
		for _, path := range paths {
			listeners = append(listeners, listener{c.clients[caller].Socket(path), caller, path, knew})
		}
	}
	step(c.history)
	heard := make(chan struct{})
	defer close(heard)
	go c.repeatNotice("enough", heard)
	for _, l := range listeners {
		for message, err := l.Next(); err == nil && message.Text("topic") != "enough"; message, err = l.Next() {
			c.check(l.caller, "the socket "+l.path, message.Body, l.knew)
		}
		_ = l.CloseNow()
	}
}

// repeatNotice sends every contest's sockets a notice until told to stop, since one may not have subscribed yet.
func (c *crawler) repeatNotice(topic string, stop <-chan struct{}) {
	for {
		for id := range int64(len(c.contests())) {
			c.Boards.Notify(id+1, live.Everyone, topic)
		}
		select {
		case <-stop:
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
}
