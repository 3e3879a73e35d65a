package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// steps lists the timed steps in the ledger of a site's first contest.
func steps(s *sitetest.Site) (taken []event.Step) {
	s.Must(s.Ledger.Read(s.T.Context(), 1, 0, func(entry event.Entry) {
		if entry.Kind == event.KindStep {
			taken = append(taken, entry.Detail.Step)
		}
	}))
	return taken
}

func awaitStep(s *sitetest.Site, step event.Step) {
	sitetest.Eventually(s.T, "the step "+string(step), func() bool { return slices.Contains(steps(s), step) })
}

// playRandomHistory submits, judges out of order and twice, and lets the jury meddle.
func playRandomHistory(s *sitetest.Site, slug, rules string, random *rand.Rand) {
	s.Contest(slug, M{"rules": rules}, "A", "B", "C")
	base := "/contests/" + slug
	var (
		entrants []*sitetest.Client
		leased   []job.Lease
		sent     []int64
	)
	for i := range 5 {
		entrants = append(entrants, s.Entrant(slug, fmt.Sprint(slug, i)))
	}
	finish := func() {
		index := random.IntN(len(leased))
		result := []job.Result{
			{Verdict: spec.Accepted, Score: spec.FullScore}, {Verdict: spec.WrongAnswer, Score: spec.FullScore / 3}, {Verdict: spec.CompileError},
		}[random.IntN(3)]
		s.Worker().Post("/queue/finish", job.Outcome{Ticket: leased[index].Ticket, Result: &result})
		s.Worker().Try("POST", "/queue/finish", job.Outcome{Ticket: leased[index].Ticket, Result: &job.Result{Verdict: spec.TimeLimit}})
		leased = slices.Delete(leased, index, index+1)
	}
	for range 80 {
		who := entrants[random.IntN(len(entrants))]
		entrant := fmt.Sprint(base, "/entrants/", who.Entrant)
		switch step := random.IntN(14); {
		case step < 6:
			if reply := who.Try("POST", base+"/submissions", M{"task": string(rune('A' + step%3)), "language": "cpp", "source": "x"}); reply.Text(
				"code",
			) != "banned" {
				sent, leased = append(sent, reply.OK().Int("id")), append(leased, s.Lease())
			}
		case step < 9 && len(leased) > 0:
			finish()
		case step == 9:
			s.Admin.Patch(entrant, M{"banned": random.IntN(3) == 0, "cheated": random.IntN(2) == 0, "reason": "because"})
		case step == 10:
			s.Admin.Post(entrant+"/adjustments",
				M{map[bool]string{true: "penalty", false: "score"}[rules == "icpc"]: 2*random.IntN(20) - 19, "reason": "because"})
		case step == 11 && len(sent) > 0:
			ruling := []M{{"ignored": true}, {"verdict": "AC"}, {}}[random.IntN(3)]
			ruling["reason"] = "because"
			s.Admin.Put(fmt.Sprintf("%s/submissions/%d/ruling", base, sent[random.IntN(len(sent))]), ruling)
		case step == 12:
			s.Admin.Patch(base,
				M{"starts_at": time.Now().Add(-time.Duration(10+random.IntN(100)) * time.Minute), "freezes_at": []any{nil, time.Now()}[random.IntN(2)]})
		default:
			// Reading keeps the board in memory, so that it is folded step by step.
			s.Visitor.Get(base + "/board")
		}
	}
	for len(leased) > 0 {
		finish()
	}
}

func TestARandomHistoryGivesOneBoardLiveRebuiltAndAfterARestart(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		allRules := []string{"icpc", "ioi", "oi", "ctf"}
		boards := func() (all string) {
			for _, slug := range allRules {
				all += fmt.Sprintf("%s\n%s\n", s.Visitor.Get("/contests/"+slug+"/board").Body, s.Admin.Get("/contests/"+slug+"/board?view=jury").Body)
			}
			return all
		}
		for i, rules := range allRules {
			playRandomHistory(s, rules, rules, rand.New(rand.NewPCG(uint64(i), uint64(len(t.Name())))))
		}
		live := boards()
		if !strings.Contains(live, `"solved":true`) {
			t.Fatalf("nothing was solved: %s", live)
		}
		for _, slug := range allRules {
			s.Admin.Post("/contests/"+slug+"/rebuild", M{}).Expect("differences.#", 0)
		}
		if rebuilt := boards(); rebuilt != live {
			t.Error(firstDifference(live, rebuilt))
		}
		s.Restart()
		if restarted := boards(); restarted != live {
			t.Error(firstDifference(live, restarted))
		}
	})
}

func TestTasksAreUnreachableUntilTheStartWhichIsPushed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", M{"starts_at": time.Now().Add(time.Hour)}, "A")
	ada := s.Entrant("c", "ada")
	ada.Get("/contests/c/tasks").Expect("tasks.#", 0)
	ada.Try("GET", "/contests/c/tasks/A", nil).Refused(404, "task_not_found")
	ada.Try("GET", "/contests/c/tasks/A/files/samples.zip", nil).Refused(404, "task_not_found")
	ada.Try("GET", "/problems/sum", nil).Refused(404, "problem_not_found")
	ada.Try("POST", "/contests/c/submissions", M{"task": "A", "language": "cpp", "source": "x"}).Refused(404, "task_not_found")

	window := ada.Window()
	window.Go("/contests/c")
	window.See("main", "without a reload")
	sitetest.Eventually(t, "the page's socket", func() bool { return s.Boards.Sockets() == 1 })
	s.Admin.Patch("/contests/c", M{"starts_at": time.Now().Add(500 * time.Millisecond)})
	window.See("a", "Sum")
}

func TestOnlyTheTimeOfReceiptCounts(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A", "B")
	ada := s.Entrant("c", "ada")
	early := ada.Submit("c", "A")
	s.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
	late := ada.Submit("c", "B")
	s.Judge(spec.Accepted)
	s.Judge(spec.Accepted)
	ada.Get(fmt.Sprint("/submissions/", early)).Expect("verdict", "AC", "expired", false)
	ada.Get(fmt.Sprint("/submissions/", late)).Expect("verdict", "AC", "expired", true)
	s.Visitor.Get("/contests/c/board").Expect("rows.0.solved", 1, "rows.0.cells.*.task", "[A]")
}
