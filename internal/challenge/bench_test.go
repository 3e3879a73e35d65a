package challenge_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"podium/internal/sitetest"
)

// BenchmarkRightFlags compares first solves a second, at 64 clients, with a bare handler that commits
// one synced row for each request to the same database.
func BenchmarkRightFlags(b *testing.B) {
	const clients, teamsEach, tasks = 64, 4, 25
	for _, perMinute := range []int{0, 1000} {
		b.Run(fmt.Sprint("limit=", perMinute), func(b *testing.B) {
			var flags, bare, reads float64
			for b.Loop() {
				s := sitetest.Start(b)
				open(s, M{"submissions_per_minute": perMinute})
				for task := range tasks {
					place(s, fmt.Sprint(task), nil)
				}
				teams := make([]*sitetest.Client, clients*teamsEach)
				for i := range teams {
					teams[i] = s.Entrant("c", fmt.Sprint("team", i))
					teams[i].Get(base + "/tasks")
				}
				rate := func(url string) float64 {
					var senders sync.WaitGroup
					began := time.Now()
					for client := range clients {
						senders.Go(func() {
							for turn := range teamsEach * tasks {
								player, task := *teams[client*teamsEach+turn%teamsEach], fmt.Sprint(turn/teamsEach)
								player.URL = url
								if reply := send(&player, task, "flag{"+task+"}"); reply.Status != http.StatusOK {
									b.Errorf("%d %s", reply.Status, reply.Body)
								}
							}
						})
					}
					senders.Wait()
					return clients * teamsEach * tasks / time.Since(began).Seconds()
				}
				s.Must(s.DB.Exec(b.Context(), "CREATE TABLE bare (id INTEGER PRIMARY KEY, body BLOB)"))
				plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					body, _ := io.ReadAll(r.Body)
					if err := s.DB.Exec(context.Background(), "INSERT INTO bare (body) VALUES (?)", body); err != nil {
						http.Error(w, err.Error(), http.StatusInternalServerError)
					}
				}))
				bare += rate(plain.URL)
				plain.Close()
				before, _ := s.DB.Queries()
				flags += rate(s.URL)
				after, _ := s.DB.Queries()
				reads = float64(after-before) / (clients * teamsEach * tasks)
				s.Stop()
			}
			b.ReportMetric(flags/float64(b.N), "flags/s")
			b.ReportMetric(bare/float64(b.N), "bare/s")
			b.ReportMetric(flags/bare, "x-bare")
			b.ReportMetric(reads, "reads/flag")
		})
	}
}
