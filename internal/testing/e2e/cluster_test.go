package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv/daemon"
	"podium/internal/text/fault"
)

// on returns the same user's client of another node.
func on(node *sitetest.Site, client *sitetest.Client) *sitetest.Client {
	moved := *client
	moved.URL = node.URL
	return &moved
}

func TestWhatOneNodeChangesHoldsOnTheOtherWithRedisAndWithout(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"mysql", "postgres"} {
		t.Run(kind, func(t *testing.T) {
			redis, database, blobs := daemon.Redis(t), dbtest.URL(t, kind), "file://"+t.TempDir()
			shared := func(config *site.Config) {
				config.DatabaseURL, config.RedisURL, config.BlobsURL = database, "redis://"+redis.Address, blobs
			}
			a, b := sitetest.Start(t, shared), sitetest.Start(t, shared)
			a.Contest("c", M{"freezes_at": time.Now().Add(time.Hour)}, "A")
			b.Bus.CatchUp(t.Context())
			for _, name := range []string{"ada", "bob"} {
				entrant := a.Entrant("c", name)
				there := on(b, entrant)
				socket := there.Socket("/contests/c/live")
				there.Submit("c", "A")
				a.Judge(spec.Accepted)
				socket.Until("verdict").Expect("verdict", "AC")
				if here, other := entrant.Get("/contests/c/board"), there.Get("/contests/c/board"); string(here.Body) != string(other.Body) {
					t.Errorf("the boards differ:\n%s\n%s", here.Body, other.Body)
				}

				a.Admin.Patch(fmt.Sprint("/contests/c/entrants/", entrant.Entrant), M{"banned": true, "reason": "because"})
				there.Try("POST", "/contests/c/submissions", M{"task": "A", "language": "cpp", "source": "x"}).Refused(403, "banned")
				a.Admin.Patch("/users/"+name, M{"role": "staff"})
				sitetest.Eventually(t, "the new role", func() bool { return there.Get("/session").Text("role") == "staff" })
				entrant.Delete("/users/" + name + "/tokens/" + entrant.Get("/users/"+name+"/tokens").Text("tokens.0.id"))
				sitetest.Eventually(t, "the token's end", func() bool { return there.Try("GET", "/session", nil).Status == 401 })
				redis.Kill()
			}

			a.Admin.Patch("/contests/c", M{"freezes_at": time.Now().Add(300 * time.Millisecond), "ends_at": time.Now().Add(600 * time.Millisecond)})
			awaitStep(b, event.StepEnd)
			if got := fmt.Sprint(steps(a)); got != "[start freeze end]" {
				t.Errorf("two nodes took the steps %s", got)
			}
		})
	}
}

func TestNodesThatStartTogetherMigrateOnceAndRefuseNewerData(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			address, folder := dbtest.URL(t, kind), t.TempDir()
			var starting sync.WaitGroup
			for range 3 {
				starting.Go(func() {
					if database, err := db.Open(t.Context(), address, folder); err != nil {
						t.Error(err)
					} else {
						t.Cleanup(func() { database.Close() })
					}
				})
			}
			starting.Wait()
			database, err := db.Open(t.Context(), address, folder)
			if err != nil {
				t.Fatal(err)
			}
			defer database.Close()
			if err := database.Exec(t.Context(), "INSERT INTO schema_versions (version_id, is_applied) VALUES (99999, TRUE)"); err != nil {
				t.Fatal(err)
			}
			if _, err := db.Open(t.Context(), address, folder); fault.Code(err) != "newer_database" {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestBoardsAreServedWhileTheDatabaseIsAwayAndWritesReturnWithIt(t *testing.T) {
	t.Parallel()
	database, url := daemon.Database(t, "postgres")
	s := sitetest.Start(t, func(config *site.Config) { config.DatabaseURL = url(database.Address) })
	s.Contest("c", nil, "A")
	ada := s.Entrant("c", "ada")
	window := ada.Window()
	window.Go("/contests/c/tasks/A")
	window.Write(sitetest.RightCpp)
	s.Bus.CatchUp(t.Context())
	ada.Page("/contests/c/board")

	database.Kill()
	ada.Get("/contests/c/board").Expect("rows.0.name", "ada")
	if !strings.Contains(ada.Page("/contests/c/board"), "ada") {
		t.Error("the page has no rows")
	}
	ada.Try("POST", "/contests/c/submissions", M{"task": "A", "language": "cpp", "source": "x"}).Refused(503, "storage_away")
	window.Click("button", "Submit")
	window.See("form", "cannot reach its database")

	database.Start()
	sitetest.Eventually(t, "the database's return", func() bool { return !s.Bus.CutOff() })
	window.Click("button", "Submit")
	if source := s.Lease().Job.Files[0].Content; string(source) != sitetest.RightCpp {
		t.Errorf("the browser kept %q", source)
	}
}

func TestFilesInABucketReachANodeThatNeverHadThem(t *testing.T) {
	t.Parallel()
	_, bucket := daemon.S3(t)
	database := dbtest.URL(t, "postgres")
	shared := func(config *site.Config) { config.DatabaseURL, config.BlobsURL = database, bucket }
	a, b := sitetest.Start(t, shared), sitetest.Start(t, shared)
	a.Contest("c", nil, "A")
	b.StartJudge(1)
	ada := a.Entrant("c", "ada")
	ada.Await(ada.Submit("c", "A")).Expect("verdict", "AC")

	if _, err := b.Blobs.Open(strings.Repeat("0", 64)); fault.Code(err) != "file_not_found" {
		t.Errorf("an absent file gave %v", err)
	}
	file, restored := t.TempDir()+"/site.zip", t.TempDir()
	mustRun(t, "backup", file, "--data", t.TempDir(), "--db", database, "--blobs", bucket)
	mustRun(t, "restore", file, "--data", restored)
	alone := sitetest.Start(t, func(config *site.Config) { config.DataDir = restored })
	alone.Admin.Get("/contests/c/tasks/A").Expect("samples.0.input.text", "1 2\n")

	if _, log, status := sitetest.Run(t, "serve", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--blobs",
		strings.Replace(bucket, "@podium", "@absent", 1)); status != 1 ||
		!strings.Contains(log, "There is no bucket absent") ||
		strings.Contains(log, "secret") {
		t.Errorf("status %d: %s", status, log)
	}
}
