package contest_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func newContest(changes sitetest.M) sitetest.M {
	settings := sitetest.M{"slug": "new", "title": "New", "rules": "icpc", "starts_at": time.Now(), "ends_at": time.Now().Add(time.Hour)}
	maps.Copy(settings, changes)
	return settings
}

func TestAContestAllowsOnlyLanguagesThatExist(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Admin.Try("POST", "/contests", newContest(sitetest.M{"languages": []string{"cpp", "C++"}})).Refused(422, "unknown_language")
		s.Contest("c", sitetest.M{"languages": []string{"kotlin"}})
		s.Admin.Try("PATCH", "/contests/c", sitetest.M{"languages": []string{"python"}}).Refused(422, "unknown_language")

		s.Must(s.DB.Exec(t.Context(), "UPDATE contests SET settings = REPLACE(settings, 'kotlin', 'retired')"))
		s.Admin.Patch("/contests/c", sitetest.M{"languages": []string{"retired", "cpp"}})
		if page := s.Admin.Page("/contests/c/jury/settings"); !strings.Contains(page, `value="retired" data-list checked`) {
			t.Errorf("saving the settings would drop a language that no worker has:\n%s", page)
		}
	})
}

func TestNoContestTakesTheSlugOfTheImportRoutes(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Try("POST", "/contests", newContest(sitetest.M{"slug": "Import"})).Refused(422, "invalid_slug")
	s.Contest("apply", nil, "A")
	s.Admin.Try("PATCH", "/contests/apply", sitetest.M{"slug": "import"}).Refused(422, "invalid_slug")
}

func TestATimedContestSaysHowToReachItsTasksAndCountsFromTheOwnStart(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", sitetest.M{"timer_minutes": 90}, "A")
	if page := s.Visitor.Page("/contests/c"); !strings.Contains(page, "You have 90 minutes") || strings.Contains(page, "No task is open yet") {
		t.Errorf("the front page does not explain the timer:\n%s", page)
	}
	ada := s.Entrant("c", "ada")
	if reply := ada.Fetch("GET", "/contests/c/board", nil); reply.Status != 403 ||
		!strings.Contains(string(reply.Body), `href="/contests/c"`) {
		t.Errorf("the refusal does not lead to the timer: %d %s", reply.Status, reply.Body)
	}
	ada.Post("/contests/c/timer", sitetest.M{})
	if page := s.Admin.Page(fmt.Sprint("/submissions/", ada.Submit("c", "A"))); !strings.Contains(page, "<b>0:0") {
		t.Errorf("the submission's time is not counted from its entrant's start:\n%s", page)
	}
}

func TestTheAuditLogTranslatesRolesButNotNames(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil)
	s.User("judge")
	s.Admin.Put("/contests/c/jury/judge", sitetest.M{"role": "observer"})
	s.Admin.Get("/contests/c/audit").Expect("entries.0.description", "Put judge on the jury as observer.")
	s.Admin.With("Accept-Language", "zh-CN").Get("/contests/c/audit").Expect("entries.0.description", "将 judge 加入裁判组，角色为 观察员。")
}
