package e2e

import (
	"fmt"
	"sync"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv/daemon"
)

func TestASiteRunsBehindPgBouncer(t *testing.T) {
	t.Parallel()
	for mode, query := range map[string]string{"session": "", "transaction": "default_query_exec_mode=cache_describe"} {
		t.Run(mode, func(t *testing.T) {
			address := daemon.PgBouncer(t, dbtest.URL(t, "postgres"), mode)
			address.RawQuery = query
			s := sitetest.Start(t, func(config *site.Config) { config.DatabaseURL = address.String() })
			s.Contest("c", nil, "A")
			const entrants = 8
			var senders sync.WaitGroup
			for i := range entrants {
				entrant := s.Entrant("c", fmt.Sprint("user", i))
				senders.Go(func() {
					reply := entrant.Try("POST", "/contests/c/submissions", sitetest.M{"task": "A", "language": "cpp", "source": "x"})
					if reply.Status != 200 {
						t.Errorf("got %d %s", reply.Status, reply.Body)
					}
				})
			}
			senders.Wait()
			for range entrants {
				s.Judge(spec.Accepted)
			}
			// A lock of the schema that the first start had left behind would hold this one up.
			s.Restart()
			s.Visitor.Get("/contests/c/board").Expect("tasks.0.solves", entrants)
		})
	}
}
