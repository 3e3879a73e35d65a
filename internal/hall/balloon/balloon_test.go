package balloon_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

const path = "/contests/c/balloons"

func TestBalloonsFollowTheBoardAndAreHandedOutOnce(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		s.Admin.Patch("/contests/c/tasks/A", M{"color": "#ff8800"})
		ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", ada.Entrant), M{"location": "B4"})
		adas := fmt.Sprint(path, "/", ada.Entrant, "/A")
		s.Admin.Try("PUT", adas, M{}).Refused(404, "balloon_not_found")
		for _, solver := range []*sitetest.Client{ada, bob, ada} {
			solver.Submit("c", "A")
			s.Judge(spec.Accepted)
		}
		s.Admin.Get(path).Expect("due.*.name", "[ada bob]", "due.*.first", "[true <nil>]", "due.0.location", "B4", "due.0.color", "#ff8800")
		ada.Try("GET", path, nil).Refused(403, "not_jury")

		jury := s.Admin.Socket("/contests/c/notices")
		s.Admin.Put(adas, M{})
		jury.Until("notice balloons")
		s.Admin.Try("PUT", adas, M{}).Refused(409, "balloon_taken")
		s.Admin.Get(path).Expect("due.*.name", "[bob]", "handed.*.handed_by", "[admin]")
		if page := s.Admin.Page("/contests/c/jury/balloons"); !strings.Contains(page, "Taken out by admin") {
			t.Errorf("the page does not say who took the balloon:\n%s", page)
		}
		s.Admin.Delete(adas)
		s.Admin.Get(path).Expect("due.*.name", "[ada bob]", "handed.#", 0)

		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", ada.Entrant), M{"banned": true, "reason": "Phone"})
		s.Admin.Get(path).Expect("due.*.name", "[bob]", "due.0.first", true)
	})
}

func TestAFreezeWithholdsBalloonsUnlessTheJuryAsks(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"freezes_at": time.Now().Add(-time.Minute)}, "A")
	s.Entrant("c", "ada").Submit("c", "A")
	s.Judge(spec.Accepted)
	s.Admin.Get(path).Expect("due.#", 0, "withheld", 1)
	s.Admin.Get(path+"?frozen=true").Expect("due.*.frozen", "[true]", "withheld", 0)
	s.Admin.Post("/contests/c/unfreeze", M{})
	s.Admin.Get(path).Expect("due.*.name", "[ada]", "due.0.frozen", "")
}
