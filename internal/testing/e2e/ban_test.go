package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// race makes calls at once, and counts their statuses.
func race(calls int, call func(i int) sitetest.Reply) map[int]int {
	var (
		mu       sync.Mutex
		running  sync.WaitGroup
		statuses = map[int]int{}
	)
	for i := range calls {
		running.Go(func() {
			status := call(i).Status
			mu.Lock()
			defer mu.Unlock()
			statuses[status]++
		})
	}
	running.Wait()
	return statuses
}

// podium is the contest "c", in which ada leads bob, who leads cy.
type podium struct {
	*sitetest.Site
	ada, bob, cy *sitetest.Client
}

func newPodium(s *sitetest.Site) podium {
	s.Contest("c", M{"team_size": 3}, "A", "B", "C")
	p := podium{s, s.Entrant("c", "ada"), s.Entrant("c", "bob"), s.Entrant("c", "cy")}
	p.solve(p.ada, "A")
	p.solve(p.ada, "B")
	p.solve(p.bob, "A")
	return p
}

func (p podium) solve(who *sitetest.Client, task string) {
	who.Submit("c", task)
	p.Judge(spec.Accepted)
}

func (p podium) board() sitetest.Reply { return p.Visitor.Get("/contests/c/board") }

func (p podium) setAda(field string, value bool) {
	p.Admin.Patch(fmt.Sprint("/contests/c/entrants/", p.ada.Entrant), M{field: value, "reason": "shared code"})
}

func (p podium) finalize() {
	p.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
	p.Admin.Post("/contests/c/finalize", M{})
}

func TestABanTakesTheRowAndLiftingItBringsItBackWhole(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		p := newPodium(s)
		before := p.board().Text("rows")
		s.Admin.Try("PATCH", fmt.Sprint("/contests/c/entrants/", p.ada.Entrant), M{"banned": true}).Refused(422, "missing_field")

		p.setAda("banned", true)
		p.board().Expect("rows.*.name", "[bob cy]", "rows.*.rank", "[1 2]", "total", 2)
		refusal := p.ada.Try("POST", "/contests/c/submissions", M{"task": "C", "language": "cpp", "source": "x"}).Refused(403, "banned")
		if !strings.Contains(refusal.Text("detail"), "shared code") {
			t.Errorf("the refusal lacks the reason: %s", refusal.Body)
		}

		p.setAda("banned", false)
		p.board().Expect("rows", before)
		s.Admin.Get(
			"/contests/c/audit?limit=2",
		).Expect("entries.*.description", "[Lifted the ban on ada. Banned ada.]", "entries.0.reason", "shared code")
	})
}

func TestAVerdictFromTheQueueNeverBringsABannedRowBack(t *testing.T) {
	t.Parallel()
	p := newPodium(sitetest.Start(t))
	p.ada.Submit("c", "C")
	p.setAda("banned", true)
	p.Judge(spec.Accepted)
	p.board().Expect("rows.*.name", "[bob cy]")
	p.setAda("banned", false)
	p.board().Expect("rows.0.name", "ada", "rows.0.solved", 3)
}

func TestTheBannedCannotEnterAgainAloneOrInATeam(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		p := newPodium(s)
		invitation := s.User("dee").Post("/contests/c/entrants", M{"team": "Others"}).Text("invitation")
		p.setAda("banned", true)
		p.ada.Try("DELETE", fmt.Sprintf("/contests/c/entrants/%d/members/ada", p.ada.Entrant), nil).Refused(403, "banned")
		ways := []M{{}, {"team": "Fresh start"}, {"invitation": invitation}}
		if got := race(20, func(i int) sitetest.Reply { return p.ada.Try("POST", "/contests/c/entrants", ways[i%3]) }); got[403] != 20 {
			t.Errorf("statuses: %v", got)
		}
		p.board().Expect("total", 3)
	})
}

func TestTwentyAttemptsToEnterAtOnceMakeOneEntrant(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"team_size": 3})
		ada := s.User("ada")
		got := race(20, func(i int) sitetest.Reply {
			return ada.Try("POST", "/contests/c/entrants", []M{{}, {"team": fmt.Sprint("Team ", i)}}[i%2])
		})
		if got[200] != 1 || got[409] != 19 {
			t.Errorf("statuses: %v", got)
		}

		invitation := s.User("captain").Post("/contests/c/entrants", M{"team": "Three"}).Text("invitation")
		joiners := make([]*sitetest.Client, 20)
		for i := range joiners {
			joiners[i] = s.User(fmt.Sprint("joiner", i))
		}
		got = race(20, func(i int) sitetest.Reply {
			return joiners[i].Try("POST", "/contests/c/entrants", M{"invitation": invitation})
		})
		if got[200] != 2 || got[409] != 18 {
			t.Errorf("statuses of joining a team of three: %v", got)
		}
		s.Visitor.Get("/contests/c/board").Expect("total", 2)
	})
}

func TestACheatMarkOnlyLabelsTheRow(t *testing.T) {
	t.Parallel()
	p := newPodium(sitetest.Start(t))
	queued := p.ada.Submit("c", "C")
	p.setAda("cheated", true)
	p.board().Expect("rows.*.name", "[ada bob cy]", "rows.0.rank", 1, "rows.0.solved", 2, "rows.0.cheated", true)
	if page := p.Visitor.Page("/contests/c/board"); strings.Count(page, ">Cheating<") != 1 {
		t.Errorf("the board's page should have one label:\n%s", page)
	}
	p.ada.Try("POST", "/contests/c/entrants", M{}).Refused(409, "already_entered")

	p.Judge(spec.Accepted)
	p.ada.Get(fmt.Sprint("/submissions/", queued)).Expect("verdict", "AC")
	p.board().Expect("rows.0.solved", 3)
	p.ada.Submit("c", "C")

	p.setAda("cheated", false)
	p.board().Expect("rows.0.name", "ada", "rows.0.cheated", "")
}

func TestFinalResultsTakeInALaterBanOrMark(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		p := newPodium(s)
		p.finalize()
		p.setAda("cheated", true)
		s.Visitor.Get("/contests/c/results").Expect("rows.*.rank", "[1 2 3]", "rows.0.cheated", true)
		p.setAda("banned", true)
		s.Visitor.Get("/contests/c/results").Expect("rows.*.name", "[bob cy]", "rows.*.rank", "[1 2]")
		p.board().Expect("final", true, "rows.*.name", "[bob cy]")
		s.Admin.Get("/contests/c/results?table=1").Expect("rows.*.name", "[ada bob cy]")
	})
}

func TestAnOpenQuestionHoldsBackFinalResultsUntilItIsAnswered(t *testing.T) {
	t.Parallel()
	p := newPodium(sitetest.Start(t))
	question := p.cy.Post("/contests/c/clarifications", M{"text": "Is A right?"}).Int("id")
	p.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
	p.Admin.Try("POST", "/contests/c/finalize", M{}).Refused(409, "unanswered_clarifications")
	p.Admin.Post(fmt.Sprintf("/contests/c/clarifications/%d/answers", question), M{"text": "Yes."})
	sitetest.Eventually(t, "it finalizes itself", func() bool { return p.board().Text("final") == "true" })
	p.Admin.Fetch("GET", "/api/clics/contests/c/clarifications", nil).Expect("*.text", "[Is A right? Yes.]", "1.reply_to_id", question)
}
