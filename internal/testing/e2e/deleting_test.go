package e2e

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"podium/internal/hall/printing"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/store/sweep"
	"podium/internal/testing/sitetest"
)

// lasting names the tables whose rows belong to no contest, course or problem. Any other must end up empty,
// so a new table that nobody deletes from fails the test once the furnished site has a row in it.
var lasting = []string{
	"users", "credentials", "user_addresses", "audit_entries", "workers", "bus_messages", "ranking", "ranking_sizes",
	"threads", "posts", "post_reports", "thread_followers", "search_terms",
}

func TestDeletingEverythingLeavesNothingOfIt(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			url := dbtest.URL(t, kind)
			f := furnish(sitetest.Start(t, func(config *site.Config) {
				config.DatabaseURL, config.PrintCommand = url, printing.Command{Words: []string{"cat"}}
			}))
			f.rival.Post("/contests/ctf/tasks/other/hints/2", M{})
			f.Admin.Put("/contests/icpc/balloons/"+f.rival.Get("/contests/icpc").Text("entrant")+"/A", M{})
			f.Admin.Post("/contests/empty/webhooks", M{"url": f.URL + "/readyz", "format": "json"})
			f.Admin.Patch("/contests/empty", M{"exam": true})
			f.Admin.Post("/contests/over/finalize", M{})
			f.player.Post("/contests/over/virtual", M{})
			for _, board := range []string{"/courses/cs", "/problems/piles"} {
				f.player.Post(board+"/forum/threads", M{"title": "Doomed", "text": "Doomed."})
			}

			f.player.Try("DELETE", "/contests/icpc", nil).Refused(403, "not_jury")
			f.player.Try("DELETE", "/courses/cs", nil).Refused(403, "not_teacher")
			f.player.Try("DELETE", "/problems/piles", nil).Refused(403, "not_editor")
			expectText(t, f.Admin.Try("DELETE", "/problems/riddle", nil).Refused(409, "problem_in_use").Text("detail"), "Contest ctf (ctf)")
			asked := careful(f.Admin).Try("DELETE", "/contests/icpc", nil).Refused(409, "deletes_contest")
			expectText(t, asked.Text("detail"), "Entrants: 2. Submissions: 3.")

			for _, path := range strings.Fields("/contests/icpc /contests/ctf /contests/over /contests/empty /contests/shadow /courses/cs") {
				f.Admin.Delete(path)
			}
			f.Admin.Get("/audit").Expect("entries.0.action", "course_deleted", "entries.1.action", "contest_deleted")
			f.Admin.Delete("/lti/platforms/1")
			f.Admin.Delete("/archive/training/" + f.lists["/archive/training"])
			f.Admin.Try("GET", "/contests/h", nil).Refused(404, "contest_not_found")
			f.Visitor.Get("/archive/ranking").Expect("rows.#", 2)
			var library struct{ Problems []struct{ Slug string } }
			f.Admin.Get("/problems").Into(&library)
			for _, listed := range library.Problems {
				f.Admin.Delete("/problems/" + listed.Slug)
			}
			f.Visitor.Get("/archive/ranking").Expect("rows.#", 0)
			f.Admin.Get("/search?q=doomed").Expect("results.#", 0)
			for _, page := range []string{"/", "/courses", "/archive", "/archive/status", "/notifications", "/threads/" + f.thread} {
				f.player.Page(page)
			}
			f.Contest("icpc", nil, "A")
			f.player.Get("/contests/icpc").Expect("entrant", "")
			f.Admin.Delete("/contests/icpc")
			f.Admin.Delete("/problems/sum")

			var tables []string
			_, err := db.Dump(context.Background(), url, f.Config.DataDir, func(table string) (io.Writer, error) {
				tables = append(tables, table)
				return io.Discard, nil
			})
			f.Must(err)
			for _, table := range tables {
				var rows int
				f.Must(f.DB.Get(t.Context(), &rows, "SELECT COUNT(*) FROM "+table))
				if rows > 0 && !slices.Contains(lasting, table) || table == "threads" && rows != 1 {
					t.Errorf("%s still has %d rows", table, rows)
				}
			}
		})
	}
}

func TestAFileGoesOnlyWhenItHasLongBeenUnusedAndUntouched(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		s.Admin.Put("/problems/sum/tests", M{"name": "secret/1", "input": "2 2", "answer": "4"})
		s.Admin.Post("/contests/c/questions", M{"title": "Essay", "points": 10})
		s.Entrant("c", "ada").Post("/contests/c/submissions", M{"task": "B", "source": strings.Repeat("long ", 200_000)})
		start := time.Now()
		expectRemoved := func(graces float64, want int) {
			t.Helper()
			removed, err := s.Sweeper.Sweep(t.Context(), start.Add(time.Duration(graces*float64(sweep.Grace))))
			if err != nil || removed != want {
				t.Fatalf("after %v graces, %d files went and not %d: %v", graces, removed, want, err)
			}
		}
		stored, err := s.Blobs.Hashes(t.Context())
		s.Must(err)
		expectRemoved(-10, 0)
		expectRemoved(10, 0)

		for _, hash := range stored {
			s.Must(os.Chtimes(s.Blobs.Path(hash), time.Time{}, start.Add(-10*sweep.Grace)))
		}
		s.Admin.Delete("/contests/c")
		s.Admin.Delete("/problems/sum")
		// A backup that has read the rows still finds the old files.
		expectRemoved(-0.5, 0)
		expectRemoved(0.4, 0)
		// An upload stores one of them again, and has no row for it yet.
		again, err := s.Blobs.Put(strings.NewReader("41337\n"))
		s.Must(err)
		expectRemoved(0.6, len(stored)-1)
		if !s.Blobs.Has(again.Hash) || len(stored) != 7 {
			t.Errorf("of %d files, the one that was stored again is gone", len(stored))
		}
		expectRemoved(1.1, 1)
	})
}

func TestAnAdministratorEditsAUserAndDeletesAContestInPages(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	s.Entrant("c", "ada")
	w := s.Admin.Window()
	w.Go("/admin")
	w.ClickAndLoad("td a", "ada")
	w.Fill("display_name", "Ada L.", "email", "ada@example.org")
	w.ClickAndLoad("button", "Save")
	s.Admin.Get("/audit").Expect("entries.0.description", `Changed ada: display_name = "Ada L." (was ""), email = "ada@example.org" (was "").`)

	w.Go("/contests/c/jury/settings")
	w.Click("button", "Delete the contest")
	w.See(".consequence", "Entrants: 1. Submissions: 0.")
	w.ClickAndLoad("button", "Go on")
	s.Admin.Get("/contests").Expect("contests.#", 0)

	// An arrow key on a closed list only looks at the next choice.
	become(w, s.Admin, "/archive")
	w.Eval("document.querySelector('[name=difficulty]').focus()")
	w.Press(kb.ArrowDown + kb.ArrowDown + kb.Enter)
	w.Wait("location.search.includes('difficulty=2')")
}
