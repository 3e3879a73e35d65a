package e2e

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/site"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestKillingTheServerAmidSubmissionsLosesNoneAndJudgesEachOnce(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	// The contest is made on a server in this process, and the binary then takes over its folder.
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	entrants := []*sitetest.Client{s.Entrant("c", "ada"), s.Entrant("c", "bob"), s.Entrant("c", "cy")}
	s.Stop()
	serve := func() *sitetest.Process {
		server := sitetest.Spawn(t, "serve", "--data", s.Config.DataDir, "--listen", strings.TrimPrefix(s.URL, "http://"), "--slots", "2")
		if server.URL(); strings.Contains(server.Log(), "will not judge") {
			testenv.Missing(t, "this host cannot judge: %s", server.Log())
		}
		return server
	}

	const each, kills = 20, 3
	var (
		sending      sync.WaitGroup
		count        atomic.Int64
		acknowledged sync.Map
	)
	server := serve()
	for _, entrant := range entrants {
		sending.Go(func() {
			for i := 0; i < each && t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
				reply := entrant.With("Idempotency-Key",
					fmt.Sprint(i)).Try("POST", "/contests/c/submissions", M{"task": "A", "language": "python3", "source": sitetest.RightPython})
				if reply.Status == 200 {
					acknowledged.Store(reply.Int("id"), entrant)
					count.Add(1)
					i++
				}
			}
		})
	}
	for kill := range int64(kills) {
		sitetest.Eventually(t, "more submissions", func() bool { return count.Load() >= (kill+1)*12 })
		server.Kill()
		server = serve()
	}
	sending.Wait()

	for id, entrant := range acknowledged.Range {
		entrant.(*sitetest.Client).Await(id.(int64)).Expect("verdict", "AC")
	}
	s.Admin.Get("/contests/c/submissions?limit=100").Expect("submissions.#", each*len(entrants))
	stored, err := site.Open(t.Context(), s.Config)
	s.Must(err)
	defer stored.Close()
	verdicts := map[int64]int{}
	s.Must(stored.Ledger.Read(t.Context(), 1, 0, func(entry event.Entry) {
		if entry.Kind == event.KindJudgement {
			verdicts[entry.Submission]++
		}
	}))
	for id := range acknowledged.Range {
		if verdicts[id.(int64)] != 1 {
			t.Errorf("submission %d has %d verdicts", id, verdicts[id.(int64)])
		}
	}
}

func TestARepeatedKeyReturnsItsSubmissionWhateverHasHappenedSince(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"submissions_per_minute": 1}, "A")
		ada, bob := s.Entrant("c", "ada").With("Idempotency-Key", "k"), s.Entrant("c", "bob").With("Idempotency-Key", "k")
		body := M{"task": "A", "language": "cpp", "source": sitetest.RightCpp}
		if got := race(20, func(int) sitetest.Reply { return ada.Try("POST", "/contests/c/submissions", body) }); got[200] != 20 {
			t.Errorf("statuses: %v", got)
		}
		id := s.Admin.Get("/contests/c/submissions").Expect("submissions.#", 1).Int("submissions.0.id")
		if bob.Submit("c", "A") == id {
			t.Error("another user's key gave ada's submission")
		}
		ada.Try("POST", "/contests/c/submissions", M{"task": "A", "language": "cpp", "source": "other"}).Refused(422, "idempotency_key_reused")
		tooFast := ada.With("Idempotency-Key", "new").Try("POST", "/contests/c/submissions", body).Refused(429, "too_many_submissions")
		if tooFast.Header.Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}

		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", ada.Entrant), M{"banned": true, "reason": "because"})
		s.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
		ada.Post("/contests/c/submissions", body).Expect("id", id, "expired", false)
	})
}
