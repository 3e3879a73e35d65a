package queue_test

import (
	"strings"
	"testing"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestAJobThatNeedsANewOptionWaitsForAWorkerThatHasIt(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		t.Helper()
		s.Contest("cup", sitetest.M{"languages": []string{"cpp"}}, "A", "B")
		ada, old := s.Entrant("cup", "ada"), newHand(s, "veteran")
		for _, task := range []string{"A", "B"} {
			ada.Post("/contests/cup/submissions", sitetest.M{"task": task, "language": "cpp", "source": task})
		}
		// The job was queued before its problem came to need anything.
		s.Admin.Put("/problems/sum/checker", sitetest.M{"convention": "lines", "spacing": "indented"})
		if lease := old.take(); string(lease.Job.Files[0].Content) != "B" {
			t.Fatalf("the old worker got %+v", lease.Job)
		}
		old.expectNone("it would ignore the spacing")
		s.Admin.Get("/workers").Expect("unmet", "[line-spacing]", "workers.0.outdated", true)
		found := s.Admin.Get("/contests/cup/checklist").Expect("findings.2.code", "no_able_worker", "findings.2.task", "A")
		if !strings.Contains(found.Text("findings.2.message"), "veteran") {
			t.Errorf("the worker is not named: %s", found.Body)
		}
		if spacing := s.Lease().Job.Revision.Checker.Spacing; spacing != spec.Indented {
			t.Errorf("the new worker got the spacing %q", spacing)
		}
	})
}
