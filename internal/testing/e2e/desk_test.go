package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func judgeOf(s *sitetest.Site, name string) *sitetest.Client {
	judge := s.User(name)
	s.Admin.Put("/contests/c/jury/"+name, M{"role": "judge"})
	return judge
}

func onSubmission(id int64, action string) string {
	return fmt.Sprintf("/contests/c/submissions/%d/%s", id, action)
}

// Before, the programs are being judged. After, they have been, and rejudged. Not even their own author can tell.
func TestAHeldVerdictChangesNoByteOfAnyRouteOrSocket(t *testing.T) {
	t.Parallel()
	f := newFrozen(t, "icpc", 1)
	f.viewers = map[string]*sitetest.Client{"visitor": f.Visitor, "ada": f.ada}
	f.Admin.Post("/contests/c/unfreeze", M{})
	f.Admin.Put("/contests/c/verification", M{"required": true})
	var leases []job.Lease
	for range f.hidden {
		leases = append(leases, f.Lease())
	}
	ofJury := func() (all string) {
		for _, path := range []string{"/api/v1/contests/c/board?view=jury", "/api/v1/contests/c/balloons?frozen=true",
			"/api/clics/contests/c/event-feed?stream=false", "/api/v1/contests/c/ceremony?force=true"} {
			all += f.Admin.Page(path)
		}
		return all
	}
	before, _ := f.look()
	juryBefore, own := ofJury(), f.ada.Socket("/contests/c/live")
	own.Until("reset")

	for _, lease := range leases {
		f.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &job.Result{Verdict: spec.WrongAnswer, TimeMS: 77}})
	}
	rejudge := f.Admin.Post("/contests/c/rejudges", M{"submission": f.hidden[0], "verdict": "WA"}).Text("id")
	f.Judge(spec.Accepted)
	f.Admin.Get("/rejudges/"+rejudge).Expect("changes.*.old_verdict", "[WA]", "ranks.#", 0)
	f.Admin.Post("/rejudges/"+rejudge+"/apply", M{})
	after, _ := f.look()
	for _, call := range slices.Sorted(maps.Keys(before)) {
		if before[call] != after[call] {
			t.Errorf("%s:\n%s", call, firstDifference(before[call], after[call]))
		}
	}
	if heard := f.hear(own); len(heard) > 0 {
		t.Errorf("the entrant was sent %s", heard)
	}
	if juryAfter := ofJury(); juryAfter != juryBefore {
		t.Error(firstDifference(juryBefore, juryAfter))
	}

	f.Admin.Get("/contests/c/verification").Expect("waiting.*.verdict", "[AC WA WA WA]")
	f.Admin.Try("POST", onSubmission(f.hidden[0], "confirm"), M{"generation": 1}).Refused(409, "rejudged_since")
	f.Admin.Post(onSubmission(f.hidden[0], "confirm"), M{"generation": 2}).Expect("verdict", "AC")
	own.Until("verdict").Expect("submission", f.hidden[0], "verdict", "AC")
	f.Admin.Get("/contests/c/balloons").Expect("due.#", strings.Count(juryBefore, `"solved_at"`)+1)
}

func TestVerificationIsAsItStandsWhenAVerdictComes(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada := s.Entrant("c", "ada")
	for _, required := range []bool{true, false} {
		sent, lease := ada.Submit("c", "A"), s.Lease()
		s.Admin.Put("/contests/c/verification?force=true", M{"required": required})
		s.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &job.Result{Verdict: spec.WrongAnswer}})
		if shown := ada.Get(fmt.Sprint("/submissions/", sent)).Text("verdict") == "WA"; shown == required {
			t.Errorf("verification is %v, and the verdict's being shown is %v", required, shown)
		}
	}
}

func TestHeldVerdictsWaitThroughTheFreezeAndKeepResultsFromBeingFinal(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		s.Contest("c", M{"freezes_at": time.Now().Add(time.Hour)}, "A", "B")
		ada := s.Entrant("c", "ada")
		s.Admin.Put("/contests/c/verification", M{"required": true})
		send := func(task string, verdict spec.Verdict) int64 {
			id := ada.Submit("c", task)
			s.Record(job.Result{Verdict: verdict, Tests: []job.TestResult{{Name: "sample/1", Verdict: verdict}}})
			return id
		}
		early, overruled := send("A", spec.Accepted), send("B", spec.Accepted)
		s.Admin.Patch("/contests/c", M{"freezes_at": time.Now()})
		frozen, left := send("B", spec.Accepted), send("A", spec.WrongAnswer)
		ada.Get(fmt.Sprint("/submissions/", early)).Expect("status", "judging", "verdict", "", "unconfirmed", "", "tests.#", 0)
		s.Admin.Get(fmt.Sprint("/submissions/", early)).Expect("verdict", "", "unconfirmed", true, "jury.judged_verdict", "AC", "tests.#", 1)
		ada.Try("POST", onSubmission(early, "confirm"), M{}).Refused(403, "not_jury")

		s.Admin.Put(onSubmission(overruled, "ruling"), M{"verdict": "WA", "reason": "by eye"})
		s.Admin.Post(onSubmission(early, "confirm"), M{})
		s.Admin.Post(onSubmission(frozen, "confirm"), M{})
		s.Admin.Try("POST", onSubmission(frozen, "confirm"), M{}).Refused(409, "nothing_to_confirm")
		s.Visitor.Get("/contests/c/board").Expect("rows.0.solved", 1)
		s.Admin.Get("/contests/c/board?view=jury").Expect("rows.0.solved", 2, "rows.0.cells.1.attempts", 2)
		s.Admin.Get("/contests/c/verification").Expect("waiting.*.submission.id", []int64{left})
		s.Admin.Post("/contests/c/rebuild", M{}).Expect("found", 0)

		s.Admin.Patch("/contests/c", M{"ends_at": time.Now()})
		s.Admin.Try("POST", "/contests/c/finalize", M{}).Refused(409, "unconfirmed_verdicts")
		s.Admin.Try("PUT", "/contests/c/verification", M{"required": false}).Refused(409, "unconfirmed_verdicts")
		s.Admin.Put("/contests/c/verification?force=true", M{"required": false})
		ada.Get(fmt.Sprint("/submissions/", left)).Expect("verdict", "WA")
		ada.Get(fmt.Sprint("/submissions/", overruled)).Expect("verdict", "WA")
		s.Admin.Post("/contests/c/finalize", M{})
		s.Admin.Post("/contests/c/rebuild", M{}).Expect("found", 0)
	})
}

func TestTwoJudgesNeverTakeOneSubmissionOrQuestion(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A")
		s.Contest("other", nil, "A")
		ada, judges := s.Entrant("c", "ada"), []*sitetest.Client{judgeOf(s, "jo"), judgeOf(s, "kim"), judgeOf(s, "lee")}
		s.Admin.Put("/contests/c/verification", M{"required": true})
		for range 2 {
			ada.Submit("c", "A")
			s.Judge(spec.WrongAnswer)
		}
		taken, together := make([]int64, len(judges)), sync.WaitGroup{}
		for i, judge := range judges {
			together.Go(func() { taken[i] = judge.Try("POST", "/contests/c/verification/next", M{}).Int("id") })
		}
		together.Wait()
		if fmt.Sprint(slices.Sorted(slices.Values(taken))) != "[0 1 2]" {
			t.Fatalf("three judges took %v", taken)
		}
		holder, other := judges[slices.Index(taken, 1)], judges[slices.Index(taken, 0)]
		other.Try("POST", onSubmission(1, "confirm"), M{}).Refused(409, "claimed")
		other.Try("PUT", onSubmission(1, "ruling"), M{"ignored": true, "reason": "r"}).Refused(409, "claimed")
		other.Try("DELETE", onSubmission(1, "claim"), nil).Refused(409, "claimed")
		other.Try("PUT", onSubmission(1, "claim"), M{}).Refused(409, "claimed").Expect("go_on_with", "force")
		other.Put(onSubmission(1, "claim?force=true"), M{})
		holder.Try("POST", onSubmission(1, "confirm"), M{}).Refused(409, "claimed")
		other.Post(onSubmission(1, "confirm"), M{})
		s.Admin.Try("PUT", "/contests/other/submissions/2/claim", M{}).Refused(404, "submission_not_found")

		question := "/contests/c/clarifications/" + ada.Post("/contests/c/clarifications", M{"text": "Why?"}).Text("id")
		holder.Put(question+"/claim", M{})
		expectText(t, other.Page("/contests/c/clarifications"), "Claimed by "+holder.Name)
		if strings.Contains(ada.Page("/contests/c/clarifications"), "Claim") {
			t.Error("the entrant is told of a claim")
		}
		other.Try("POST", question+"/answers", M{"text": "No."}).Refused(409, "claimed")
		holder.Post(question+"/answers", M{"text": "Yes."})
		s.Admin.Get("/contests/c/claims").Expect("claims.*.id", "[2]", "claims.*.subject", "[submission]")
	})
}

func TestTheDeskListsWhatDeservesALook(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil, "A", "B")
		var teams []*sitetest.Client
		for _, name := range []string{"ada", "bob", "cy", "tester"} {
			teams = append(teams, s.Entrant("c", name))
		}
		s.Admin.Patch(fmt.Sprint("/contests/c/entrants/", teams[3].Entrant), M{"hidden": true})
		send := func(team int, task string, verdict spec.Verdict, ms int64) {
			teams[team].Submit("c", task)
			tests := []job.TestResult{{Name: "sample/1", Verdict: spec.Accepted}, {Name: "secret/1", Verdict: verdict}}
			s.Record(job.Result{Verdict: verdict, TimeMS: ms, Tests: tests})
		}
		send(3, "A", spec.Accepted, 1999)
		send(0, "A", spec.TimeLimit, 2100)
		send(0, "A", spec.Accepted, 1500)
		send(0, "B", spec.WrongAnswer, 1)
		send(1, "B", spec.RuntimeError, 1)
		s.Admin.Get("/contests/c/leads").Expect("leads.*.id", "[first_solve-3]")

		s.Admin.Put("/contests/c/verification", M{"required": true})
		send(1, "A", spec.Accepted, 1700)
		send(2, "B", spec.WrongAnswer, 1)
		s.Admin.Get("/contests/c/leads").Expect("leads.*.reason", "[common_failure near_time_limit first_solve]",
			"leads.0.test", 2, "leads.0.failing", 3, "leads.1.name", "bob", "leads.1.time_ms", 1700, "leads.1.limit_ms", 2000)
		expectText(t, s.Admin.Page("/contests/c/jury"), "3 of 3 entrants fail on test 2")
		s.Admin.Post("/contests/c/leads/first_solve-3/dismiss", M{})
		s.Admin.Try("POST", "/contests/c/leads/made-up/dismiss", M{}).Refused(404, "lead_not_found")
		send(2, "B", spec.Accepted, 1)
		s.Admin.Get("/contests/c/leads").Expect("leads.*.id", "[first_solve-8 near_time_limit-6]")
	})
}

func TestASubmissionShowsWhatItsEntrantChanged(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A", "B")
	ada, bob := s.Entrant("c", "ada"), s.Entrant("c", "bob")
	send := func(who *sitetest.Client, task string, files ...M) string {
		return "/submissions/" + who.Post("/contests/c/submissions", M{"task": task, "language": "cpp", "files": files}).Text("id")
	}
	first := send(ada, "A", M{"name": "a.cpp", "source": "int x;\n"})
	send(bob, "A", M{"name": "a.cpp", "source": "rival"})
	send(ada, "B", M{"name": "b.cpp", "source": "other task"})
	second := send(ada, "A", M{"name": "renamed.cpp", "source": "<long> x;\n"})
	third := send(ada, "A", M{"name": "renamed.cpp", "source": "<long> x;\r\n"}, M{"name": "data.bin", "base64": "AAE="})
	ada.Get(first+"/changes").Expect("previous", "", "files.#", 0)
	ada.Get(second+"/changes").Expect("previous", 1, "files.0.rows.0.right.pieces.*.text", "[<long>  x;]")
	ada.Get(third+"/changes").Expect("previous", 4, "files.*.name", "[data.bin]", "files.0.not_shown", true)
	expectText(t, s.Admin.Page(second), "<mark>&lt;long&gt;</mark> x;")
	bob.Try("GET", second+"/changes", nil).Refused(404, "submission_not_found")
}

func TestAJudgeHoldsTakesOverAndConfirmsAVerdictInThePages(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada, window := s.Entrant("c", "ada"), judgeOf(s, "jo").Window()
	window.Go("/contests/c/jury/verification")
	window.Click("button", "Hold verdicts")
	window.See("p", "No verdict waits")
	id := ada.Submit("c", "A")
	s.Judge(spec.Accepted)
	window.ClickAndLoad("button", "Take the next")
	window.See("#decision", "Claimed by you")
	judgeOf(s, "kim").Put(onSubmission(id, "claim?force=true"), M{})
	window.Click("button", "Take it over")
	window.Click("dialog[open] button.primary, dialog[open] button.danger", "")
	window.ClickAndLoad("button", "Confirm the verdict")
	window.See("p", "No verdict waits")
	ada.Get(fmt.Sprint("/submissions/", id)).Expect("verdict", "AC")
}
