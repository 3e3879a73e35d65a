package e2e

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"podium/internal/testing/sitetest"
)

func TestTheAuditLogHasOldValuesAndOutlastsAContest(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"rules": "ioi"}, "A")
		ada := s.Entrant("c", "ada")
		latest := func(log, description string) {
			t.Helper()
			s.Admin.Get(log).Expect("entries.0.description", description)
		}
		s.Admin.Patch("/users/ada", M{"role": "staff"})
		latest("/audit", "Gave ada the role staff. Before: member.")
		s.Admin.Patch("/site", M{"name": "Judge"})
		latest("/audit", `Changed the site's name, logo or front page. name = "Judge" (was null).`)
		s.Admin.Put("/languages/cpp/time-factor", M{"time_factor": 2})
		latest("/audit", "Changed the time factor of cpp. time_factor = 2 (was 1).")
		grade := fmt.Sprint("/contests/c/submissions/", ada.Submit("c", "A"), "/grade")
		s.Admin.Patch(grade, M{"score": 40})
		s.Admin.Patch(grade, M{"score": 50})
		latest("/contests/c/audit", "Graded submission 1 with 50. Before: 40.")

		s.Admin.Delete("/contests/c")
		s.Admin.Get("/audit").Expect("entries.0.action", "contest_deleted", "entries.1.action", "submission_graded",
			"entries.1.description", "In the deleted contest c: Graded submission 1 with 50. Before: 40.")
		translated := s.Admin.With("Accept-Language", "zh-CN").Get("/audit").Text("entries.1.description")
		expectText(t, translated, "原为：40。")
		s.Contest("c", nil)
		s.Admin.Get("/contests/c/audit").Expect("entries.#", 1)
	})
}

func TestOfAdministratorsWhoExpectTheSameValueOneIsFirst(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Worker()
		for path, body := range map[string]M{
			"/languages/cpp/time-factor": {"time_factor": 2, "expected": M{"time_factor": 1}},
			"/workers/1":                 {"draining": true, "expected": M{"draining": false}},
			"/site":                      {"name": "New", "expected": M{"name": ""}},
			"/site/sign-up":              {"domains": []string{"example.edu"}, "expected": M{"domains": nil}},
		} {
			statuses := make([]int, 4)
			var sends sync.WaitGroup
			for i := range statuses {
				sends.Go(func() { statuses[i] = s.Admin.Try("PATCH", path, body).Status })
			}
			sends.Wait()
			if slices.Sort(statuses); !slices.Equal(statuses, []int{200, 409, 409, 409}) {
				t.Errorf("%s: %v", path, statuses)
			}
		}
	})
}
