package printing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const path = "/contests/c/printouts"

// hall starts a site whose printer is a script. It appends to the returned file, and fails while a
// file with ".jam" after that name exists.
func hall(t *testing.T, database string) (s *sitetest.Site, tray string) {
	folder := t.TempDir()
	script, tray := filepath.Join(folder, "printer"), filepath.Join(folder, "the tray")
	err := os.WriteFile(script,
		[]byte(`if [ -e "$1.jam" ]; then echo paper jam >&2; exit 1; fi; { echo "$# $PRINT_NAME $PODIUM_DB"; cat; } >>"$1"`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	s = sitetest.Start(t, func(config *site.Config) {
		config.DatabaseURL = database
		if err := config.PrintCommand.UnmarshalText(fmt.Appendf(nil, `sh %s  "%s"`, script, tray)); err != nil {
			t.Fatal(err)
		}
	})
	s.Contest("c", nil)
	return s, tray
}

func await(t *testing.T, c *sitetest.Client, status string) {
	t.Helper()
	sitetest.Eventually(t, "a printout to be "+status, func() bool { return c.Get(path).Text("printouts.0.status") == status })
}

func TestATextReachesThePrinterAsTextUnderABanner(t *testing.T) {
	t.Setenv("PODIUM_DB", "secret")
	s, tray := hall(t, "")
	ada := s.Entrant("c", "ada")
	s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", ada.Entrant), M{"location": "B4"})
	ada.Try("POST", path, M{"text": "x"}).Refused(409, "printing_off")
	s.Admin.Put("/contests/c/printing", M{"mode": "at_once"})

	ada.Post(path, M{"name": "-o $(date); a.cpp", "text": "%!PS\r\n\t$HOME 你好\r\n"}).Expect("pages", 1)
	await(t, ada, "printed")
	paper, _ := os.ReadFile(tray)
	want := "1 -o $(date); a.cpp \nPrintout 1: -o $(date); a.cpp\nTeam: ada\nSeat: B4\n" + strings.Repeat("-", 80) + "\n%!PS\n\t$HOME 你好\n"
	if string(paper) != want {
		t.Errorf("printed %q, want %q", paper, want)
	}
	if page := ada.Page("/contests/c/print"); !strings.Contains(page, "Pages left: 199") {
		t.Errorf("the page does not count the printout:\n%s", page)
	}
	bob := s.Entrant("c", "bob")
	bob.Get(path).Expect("printouts.#", 0)
	bob.Try("GET", path+"/1/text", nil).Refused(403, "not_jury")
	bob.Try("POST", path, M{"text": "a\n\x1b%-12345X"}).Refused(422, "not_plain_text")
	bob.Try("POST", path, M{"text": "\n \n"}).Refused(422, "missing_field")
	bob.Try("POST", path, M{"text": strings.Repeat("x", 100_000)}).Refused(413, "too_many_pages")
	s.User("eve").Try("POST", path, M{"text": "x"}).Refused(403, "not_entered")
}

func TestTheJuryApprovesRetriesAndRejectsWithinAQuota(t *testing.T) {
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			s, tray := hall(t, dbtest.URL(t, kind))
			ada := s.Entrant("c", "ada")
			s.Admin.Put("/contests/c/printing", M{"mode": "at_once"})
			s.Admin.Put("/contests/c/printing", M{"mode": "approved", "quota": 2})
			long := ada.Post(path, M{"text": strings.Repeat("x\n", 100)}).Expect("status", "held", "pages", 2).Text("id")
			ada.Try("POST", path, M{"text": "x"}).Refused(409, "print_quota")
			s.Admin.Patch(path+"/"+long, M{"status": "rejected"})
			short := path + "/" + ada.Post(path, M{"text": "x"}).Text("id")

			s.Must(os.WriteFile(tray+".jam", nil, 0o600))
			s.Admin.Patch(short, M{"status": "queued"})
			await(t, ada, "failed")
			ada.Get(path).Expect("printouts.0.failure", "")
			s.Admin.Get(path+"?open=true").Expect("printouts.*.failure", "[exit status 1: paper jam]")
			if page := s.Admin.Page("/contests/c/jury/printouts"); !strings.Contains(page, "Print again") {
				t.Errorf("the queue offers no second try:\n%s", page)
			}
			s.Must(os.Remove(tray + ".jam"))
			s.Admin.Patch(short, M{"status": "queued"})
			await(t, ada, "printed")
			s.Admin.Patch(short, M{"status": "delivered"})
			s.Admin.Try("PATCH", short, M{"status": "rejected"}).Refused(409, "printout_moved")
			if paper, _ := os.ReadFile(tray); strings.Count(string(paper), "Printout") != 1 {
				t.Errorf("printed %q, want the short text once", paper)
			}
		})
	}
}
