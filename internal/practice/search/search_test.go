package search_test

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"podium/internal/practice/search"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

func find(user *sitetest.Client, words string) sitetest.Reply {
	user.T.Helper()
	return user.Get("/search?q=" + url.QueryEscape(words))
}

func addProblem(s *sitetest.Site, title, text string) string {
	files := sitetest.SumPackage()
	files["sum/problem.yaml"].Data = []byte(strings.Replace(string(files["sum/problem.yaml"].Data), "Sum", title, 1))
	files["sum/statement/problem.en.md"].Data = []byte(text)
	return s.Import(files)
}

func TestEveryDatabaseFindsTheSameInTheSameOrder(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		addProblem(s, "Trams", "Find the shortest path in a graph. Graphs are fun, and this graph is large.")
		addProblem(s, "Graph", "Colour it.")
		addProblem(s, "迷宫", "给定一张图，求最短路径。")
		s.Admin.Post("/forum/threads", M{"title": "Help", "text": "My graph has a café and a path in C++."})
		s.Admin.Post("/threads/1/posts", M{"text": "最短的路不一定好走, in a cafe or a graph."})
		for words, want := range map[string]string{
			"GRAPHS": "[Graph Trams Help]", "graph path": "[Trams Help]", "graph zebra": "[]", "迷宫": "[迷宫]", "最短": "[迷宫 Help]", "最短路": "[迷宫]",
			"图": "[迷宫]", "路短": "[]", "c++": "[Help]", "%": "[]", "": "[]",
		} {
			if got := find(s.Admin, words).Text("results.*.title"); got != want {
				t.Errorf("%q finds %s, want %s", words, got, want)
			}
		}
		find(s.Admin, "café").Expect("results.*.url", "[/threads/1?post=1#post-1]", "results.0.kind", "post")
		find(s.Admin, "cafe").Expect("results.*.url", "[/threads/1?post=2#post-2]")
		s.Admin.Get("/search?q=graph&limit=1&after=1").Expect("results.*.url", "[/problems/sum]", "next", 2)
		s.Admin.Get("/search?q=graph&kind=post").Expect("results.*.title", "[Help]", "next", "")
		s.Admin.Try("GET", "/search?q="+strings.Repeat("a", 201), nil).Refused(422, "too_long")

		s.Admin.Patch("/threads/1", M{"title": "Zebras"})
		s.Admin.Patch("/posts/1", M{"text": "Solved."})
		s.Admin.Patch("/problems/sum-2", M{"title": "Zebra crossing"})
		find(s.Admin, "zebra").Expect("results.*.title", "[Zebras Zebra crossing]")
		find(s.Admin, "help").Expect("results.#", 0)
		find(s.Admin, "café").Expect("results.#", 0)
		if page := s.Admin.Page("/search?q=" + url.QueryEscape("最短路")); !strings.Contains(page, "<mark>最短路</mark>") {
			t.Error("the page marks no match")
		}
	})
}

func TestOnlyWhatTheReaderMayOpenIsFound(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	slug := addProblem(s, "Walrus", "Count the tusks.")
	s.Admin.Patch("/problems/"+slug, M{"tags": []string{"greedy"}})
	s.Admin.Post("/problems/"+slug+"/forum/threads", M{"title": "Editorial", "text": "Tusks come in pairs."})
	s.Contest("c", M{"visibility": "private", "entry": "open"})
	ada, outsider := s.Entrant("c", "ada"), s.User("outsider")
	expect := func(user *sitetest.Client, urls string) {
		t.Helper()
		reply := find(user, "tusks").Expect("results.*.url", urls)
		for _, path := range reply.At("results.*.url").([]any) {
			user.Page(path.(string))
		}
	}
	const post = "/threads/1?post=1#post-1"
	s.Admin.Post("/contests/c/tasks", M{"problem": slug, "label": "A", "held": true})
	expect(ada, "[]")
	s.Admin.Patch("/contests/c/tasks/A", M{"held": false})
	expect(ada, "[/contests/c/tasks/A]")
	find(ada, "greedy").Expect("results.#", 0)
	expect(outsider, "[]")
	expect(s.Visitor, "[]")
	s.Admin.Patch("/contests/c", M{"networks": []string{"192.0.2.0/24"}})
	expect(ada, "[]")

	s.Admin.Patch("/problems/"+slug, M{"public": true})
	expect(s.Visitor, "[/problems/sum]")
	s.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
	find(s.Visitor, "pairs").Expect("results.*.url", "["+post+"]")
	for _, path := range []string{"/posts/1", "/threads/1"} {
		s.Admin.Patch(path, M{"hidden": true})
		expect(s.Visitor, "[/problems/sum]")
		s.Admin.Patch(path, M{"hidden": false})
	}
}

func TestAFlagIsNeverIndexed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/problems", M{"slug": "f", "title": "Locksmith", "kind": "flag", "flags": []M{{"value": "flag{marzipan}"}}})
	find(s.Admin, "locksmith").Expect("results.#", 1)
	find(s.Admin, "marzipan").Expect("results.#", 0)
}

func TestOneWhoSearchesTooFastIsSlowedAlone(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := s.User("ada")
	for range search.Burst {
		find(ada, "graph")
	}
	// A turn or two may have come back meanwhile.
	reply := ada.Try("GET", "/search?q=graph", nil)
	for tries := 0; reply.Status == 200 && tries < search.Burst; tries++ {
		reply = ada.Try("GET", "/search?q=graph", nil)
	}
	reply.Refused(429, "too_many_searches")
	find(s.Visitor, "graph")
}

func TestVisitorsInOneIPv6NetworkShareTheirSearches(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t, func(config *site.Config) {
		config.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	})
	var reply sitetest.Reply
	for host := 0; reply.Status != 429 && host < 2*search.Burst; host++ {
		reply = s.Visitor.With("X-Forwarded-For", fmt.Sprint("2001:db8::", host)).Try("GET", "/search?q=graph", nil)
	}
	reply.Refused(429, "too_many_searches")
	find(s.Visitor.With("X-Forwarded-For", "2001:db8:0:1::1"), "graph")
}
