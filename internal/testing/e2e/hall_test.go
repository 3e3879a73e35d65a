package e2e

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/cli/bench"
	"podium/internal/testing/sitetest"
)

// recorder stands before a site, and notes each different request but for static files. Each live part counts by itself.
type recorder struct {
	*httptest.Server
	mu   sync.Mutex
	seen map[string]bool
}

func record(s *sitetest.Site) *recorder {
	target, err := url.Parse(s.URL)
	s.Must(err)
	proxy, r := httputil.NewSingleHostReverseProxy(target), &recorder{seen: map[string]bool{}}
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if query := request.URL.Query(); strings.Contains(request.URL.Path, "/contests/") {
			parts := query["part"]
			query.Del("part")
			r.mu.Lock()
			for _, part := range append(parts, "")[:max(1, len(parts))] {
				r.seen[fmt.Sprint(request.URL.Path, "?", query.Encode(), " ", part)] = true
			}
			r.mu.Unlock()
		}
		proxy.ServeHTTP(w, request)
	}))
	s.T.Cleanup(r.Close)
	return r
}

func (r *recorder) requests(forget bool) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if forget {
		defer clear(r.seen)
	}
	return slices.Sorted(maps.Keys(r.seen))
}

func challenges(s *sitetest.Site) {
	s.Contest("c", M{"rules": "ctf"})
	s.Admin.Post("/contests/c/challenges", M{"title": "Riddle", "label": "A", "flags": []M{{"value": "flag"}}})
}

func TestTheBenchmarksHallMakesTheRequestsThatChromiumDoes(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	challenges(s)
	ada, browsed, simulated := s.Entrant("c", "ada"), record(s), record(s)
	window := sitetest.NewClient(t, browsed.URL, ada.Token).Window()
	for i, page := range []string{"/board", "/challenges", "/tasks/A", ""} {
		ctx, leave := context.WithCancel(t.Context())
		window.Go("/contests/c" + page)
		tab, err := bench.OpenTab(ctx, simulated.URL, ada.Token, "/contests/c"+page, new(atomic.Int64), new(atomic.Int64))
		s.Must(err)
		sitetest.Eventually(t, "both sockets", func() bool { return s.Boards.Sockets() == 2 })
		s.Admin.Patch("/contests/c/tasks/A", M{"category": fmt.Sprint("moved ", i)})
		s.Admin.Patch("/contests/c", M{"ends_at": time.Now().Add(time.Duration(i+1) * time.Hour), "title": fmt.Sprint("Edition ", i)})
		window.See("#contest-title", fmt.Sprint("Edition ", i))
		for deadline := time.Now().Add(20 * time.Second); !slices.Equal(browsed.requests(false), simulated.requests(false)); {
			time.Sleep(50 * time.Millisecond)
			if time.Now().After(deadline) {
				t.Fatalf("on %s Chromium asked for\n%q\nand the benchmark for\n%q", page, browsed.requests(false), simulated.requests(false))
			}
		}
		s.Must(tab.Failure())
		leave()
		window.Go("/readyz")
		sitetest.Eventually(t, "no socket", func() bool { return s.Boards.Sockets() == 0 })
		browsed.requests(true)
		simulated.requests(true)
	}
}

func TestOpenChallengesFollowOthersSolvesWithoutAFetch(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	challenges(s)
	ada, bob, proxy := s.Entrant("c", "ada"), s.Entrant("c", "bob"), record(s)
	window := sitetest.NewClient(t, proxy.URL, ada.Token).Window()
	window.Go("/contests/c/challenges")
	sitetest.Eventually(t, "the page's own requests", func() bool { return len(proxy.requests(false)) == 3 })
	proxy.requests(true)
	bob.Post("/contests/c/submissions", M{"task": "A", "flag": "flag"})
	window.See(".tile", "1 solve")
	window.See("[data-own-rank]", "2")
	if fetched := proxy.requests(false); len(fetched) > 0 {
		t.Errorf("the page fetched %q", fetched)
	}
}
