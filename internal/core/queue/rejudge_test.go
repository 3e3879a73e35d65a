package queue_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/testing/sitetest"
)

func TestRejudging(t *testing.T) {
	t.Parallel()
	scenarios(t, map[string]func(*testing.T, *sitetest.Site, string){
		"nothing counts until all of it is applied":          previewAndApply,
		"a discarded one changes nothing":                    discardAndRepeat,
		"rulings and faults keep what counted":               rulingsAndFaults,
		"that of a problem gives each contest one entry":     acrossContests,
		"a result from before it cannot undo it":             overtakenJudgement,
		"it still counts after its generation was passed by": overtakenGeneration,
	})
}

func startRejudge(s *sitetest.Site, subject string, request sitetest.M) string {
	s.T.Helper()
	return fmt.Sprint("/rejudges/", s.Admin.Post(subject+"/rejudges", request).Int("id"))
}

func ledgerLength(s *sitetest.Site, contest string) (length int) {
	host, err := s.Contests.BySlug(s.T.Context(), contest)
	s.Must(err)
	s.Must(s.DB.Get(s.T.Context(), &length, "SELECT COUNT(*) FROM ledger_entries WHERE contest_id = ? AND kind IN (?, ?)",
		host.ID, int64(event.KindJudgement), int64(event.KindRejudge)))
	return length
}

func previewAndApply(t *testing.T, s *sitetest.Site, contest string) {
	base, worker := "/contests/"+contest, newHand(s, "w")
	ada, bob := s.Entrant(contest, contest+"ada"), s.Entrant(contest, contest+"bob")
	first, second, same := send(ada, contest, "a"), send(bob, contest, "b"), send(bob, contest, "c")
	worker.judge(spec.Accepted, spec.WrongAnswer, spec.WrongAnswer)
	s.Admin.Try("POST", base+"/rejudges", sitetest.M{"language": "python3"}).Refused(422, "nothing_to_rejudge")
	s.Admin.Try("POST", base+"/rejudges", sitetest.M{"verdict": "maybe"}).Refused(422, "unknown_verdict")
	entries := ledgerLength(s, contest)
	rejudge := startRejudge(s, base, sitetest.M{"task": "a", "reason": "new tests"})
	s.Admin.Try("POST", base+"/rejudges", sitetest.M{"submission": first}).Refused(409, "rejudge_overlaps")

	worker.judge(spec.TimeLimit, spec.Accepted)
	s.Admin.Try("POST", rejudge+"/apply", nil).Refused(409, "rejudge_unfinished")
	last := worker.take()
	statusOf(bob, same).Expect("status", "done")
	s.Must(worker.Finish(t.Context(), job.Outcome{Ticket: last.Ticket, Result: &job.Result{Verdict: spec.WrongAnswer, TimeMS: 77}}))
	s.Admin.Get(rejudge).Expect("total", 3, "changed", 2, "changes.*.old_verdict", "[WA AC]", "changes.*.verdict", "[AC TLE]",
		"ranks.*.name", []string{bob.Name, ada.Name}, "ranks.*.before.rank", "[2 1]", "ranks.*.after.rank", "[1 2]")
	if page := s.Admin.Page(rejudge) + s.Admin.Page(base+"/jury/rejudges"); strings.Count(page, "new tests") != 2 {
		t.Error("the pages do not show the rejudge")
	}
	statusOf(ada, first).Expect("verdict", "AC")
	ada.Get(base+"/board").Expect("rows.0.name", ada.Name)
	ada.Try("GET", rejudge, nil).Refused(404, "rejudge_not_found")
	ada.Try("POST", rejudge+"/apply", nil).Refused(404, "rejudge_not_found")
	observer := s.User(contest + "observer")
	s.Admin.Put(base+"/jury/"+observer.Name, sitetest.M{"role": "observer"})
	observer.Get(rejudge).Expect("may_decide", false)
	observer.Try("POST", rejudge+"/discard", nil).Refused(403, "not_jury")

	s.Admin.Post(rejudge+"/apply", nil)
	s.Admin.Try("POST", rejudge+"/discard", nil).Refused(409, "rejudge_closed")
	statusOf(ada, first).Expect("verdict", "TLE")
	statusOf(bob, second).Expect("verdict", "AC")
	statusOf(s.Admin, same).Expect("verdict", "WA", "time_ms", 77)
	ada.Get(base+"/board").Expect("rows.0.name", bob.Name, "rows.*.solved", "[1 0]")
	s.Admin.Get(base+"/submissions?verdict=TLE").Expect("submissions.*.id", []int64{first})
	if added := ledgerLength(s, contest) - entries; added != 1 {
		t.Errorf("the rejudge took %d entries", added)
	}
}

func discardAndRepeat(t *testing.T, s *sitetest.Site, contest string) {
	base, worker, ada := "/contests/"+contest, newHand(s, "w"), s.Entrant(contest, contest+"ada")
	id := send(ada, contest, "a")
	send(ada, contest, "b")
	send(ada, contest, "c")
	worker.judge(spec.WrongAnswer, spec.WrongAnswer, spec.CompileError)
	rejudge := startRejudge(s, base, sitetest.M{"verdict": "WA"})
	worker.judge(spec.Accepted)
	running := worker.take()
	s.Admin.Post(rejudge+"/discard", nil)
	if worker.finish(running, spec.Accepted) == nil {
		t.Fatal("a discarded rejudge took a result")
	}
	s.Admin.Get(rejudge).Expect("state", "discarded", "total", 2, "judged", 1)
	statusOf(ada, id).Expect("verdict", "WA")

	rejudge = startRejudge(s, base, sitetest.M{"submission": id})
	worker.judge(spec.RuntimeError)
	s.Admin.Post(rejudge+"/apply", nil)
	statusOf(ada, id).Expect("verdict", "RE")
	s.Admin.Get(base+"/rejudges").Expect("rejudges.*.state", "[applied discarded]")
}

func rulingsAndFaults(t *testing.T, s *sitetest.Site, contest string) {
	base, worker := "/contests/"+contest, newHand(s, "w")
	ada, bob := s.Entrant(contest, contest+"ada"), s.Entrant(contest, contest+"bob")
	ruled, unlucky := send(ada, contest, "a"), send(bob, contest, "b")
	worker.judge(spec.WrongAnswer, spec.Accepted)
	s.Admin.Put(fmt.Sprint(base, "/submissions/", ruled, "/ruling"), sitetest.M{"verdict": "AC", "reason": "appeal"})
	rejudge := startRejudge(s, base, sitetest.M{})
	worker.judge(spec.TimeLimit)
	for range 3 {
		lapse(s)
		s.Must(worker.Finish(t.Context(), job.Outcome{Ticket: worker.take().Ticket, Failure: "the checker crashed"}))
	}
	s.Admin.Get(
		rejudge,
	).Expect("failed", 1, "changed", 1, "changes.0.explanation", "the checker crashed", "changes.1.ruled", true, "ranks.#", 0)
	s.Admin.Post(rejudge+"/apply", nil)
	statusOf(s.Admin, ruled).Expect("verdict", "AC", "jury.judged_verdict", "TLE")
	statusOf(bob, unlucky).Expect("verdict", "AC")
	s.Admin.Get(base+"/board").Expect("rows.*.solved", "[1 1]")
}

func acrossContests(t *testing.T, s *sitetest.Site, contest string) {
	worker, setter := newHand(s, "w"), s.User(contest+"setter")
	s.Admin.Patch("/users/"+setter.Name, sitetest.M{"role": "staff"})
	slug := setter.Post("/problems/import", sitetest.Zip(t, sitetest.SumPackage())).Text("problems.0.slug")
	hosts := []string{contest + "x", contest + "y", contest + "foreign"}
	for _, host := range hosts {
		s.Contest(host, nil)
		s.Admin.Post("/contests/"+host+"/tasks", sitetest.M{"problem": slug, "label": "A"})
		entrant := s.Entrant(host, host+"ada")
		send(entrant, host, "a")
		send(entrant, host, "b")
		worker.judge(spec.WrongAnswer, spec.WrongAnswer)
	}
	for _, host := range hosts[:2] {
		s.Admin.Put("/contests/"+host+"/jury/"+setter.Name, sitetest.M{"role": "judge"})
	}
	rejudge := fmt.Sprint("/rejudges/", setter.Post("/problems/"+slug+"/rejudges", nil).Int("id"))
	worker.judge(spec.Accepted, spec.Accepted, spec.Accepted, spec.Accepted)
	setter.Get(rejudge).Expect("total", 4, "ranks.*.contest", hosts[:2])
	setter.Get("/problems/"+slug+"/rejudges").Expect("rejudges.#", 1)
	setter.Page(rejudge)
	setter.Post(rejudge+"/apply", nil)
	for i, solved := range []int{1, 1, 0} {
		s.Admin.Get("/contests/"+hosts[i]+"/board").Expect("rows.0.solved", solved)
		if length := ledgerLength(s, hosts[i]); length != 2+solved {
			t.Errorf("%s has %d entries of results", hosts[i], length)
		}
	}
}

func overtakenJudgement(_ *testing.T, s *sitetest.Site, contest string) {
	base, worker, ada := "/contests/"+contest, newHand(s, "w"), s.Entrant(contest, contest+"ada")
	id := send(ada, contest, "a")
	slow := worker.take()
	rejudge := startRejudge(s, base, sitetest.M{})
	worker.judge(spec.Accepted)
	s.Admin.Post(rejudge+"/apply", nil)
	s.Must(worker.finish(slow, spec.WrongAnswer))
	statusOf(ada, id).Expect("verdict", "AC")
	s.Admin.Get(base+"/board").Expect("rows.0.solved", 1)
}

func overtakenGeneration(t *testing.T, s *sitetest.Site, contest string) {
	base, worker, ada := "/contests/"+contest, newHand(s, "w"), s.Entrant(contest, contest+"ada")
	id := send(ada, contest, "a")
	worker.judge(spec.WrongAnswer)
	rejudge := startRejudge(s, base, sitetest.M{})
	worker.judge(spec.Accepted)
	reissued, err := s.Submissions.Reissue(t.Context(), event.Judgement{Submission: id, Generation: 1, Verdict: spec.WrongAnswer}, 1)
	s.Must(err)
	host, err := s.Contests.BySlug(t.Context(), contest)
	s.Must(err)
	s.Must(s.Ledger.Append(t.Context(), host.ID, event.Judge(db.Now().Time, reissued)))
	s.Admin.Post(rejudge+"/apply", nil)
	statusOf(ada, id).Expect("verdict", "AC")
	s.Admin.Get(base+"/board").Expect("rows.0.solved", 1)
}

func TestALiveSubmissionGoesBeforeAThousandRejudged(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("c", nil, "A")
	ada, worker := s.Entrant("c", "ada"), newHand(s, "w")
	const count = 1000
	host, err := s.Contests.BySlug(t.Context(), "c")
	s.Must(err)
	admin, err := s.Accounts.ByName(t.Context(), s.Admin.Name)
	s.Must(err)
	seat, err := s.Contests.Seat(t.Context(), host, admin)
	s.Must(err)
	old := submission.Foreign{
		Task:       host.Tasks[0],
		EntrantID:  ada.Entrant,
		Language:   "cpp",
		ReceivedAt: db.Now().Time,
		Verdict:    spec.WrongAnswer,
	}
	s.Must(s.Submissions.Adopt(t.Context(), seat, slices.Repeat([]submission.Foreign{old}, count)))
	s.Must(
		s.DB.Exec(t.Context(), "INSERT INTO submission_files (submission_id, position, name, content) SELECT id, 0, '', 'old' FROM submissions"),
	)
	rejudge := startRejudge(s, "/contests/c", sitetest.M{})
	for done := 0; done < count; done++ {
		running := worker.take()
		if done%100 == 0 {
			send(ada, "c", "live")
			next := worker.take()
			if textOf(next) != "live" {
				t.Fatalf("after %d rejudged, another went before a live submission", done)
			}
			s.Must(worker.finish(next, spec.WrongAnswer))
		}
		s.Must(worker.finish(running, []spec.Verdict{spec.WrongAnswer, spec.WrongAnswer, spec.CompileError}[done%3]))
	}
	s.Admin.Get(rejudge).Expect("judged", count, "changed", count/3, "changes.#", 100)
	s.Admin.Post(rejudge+"/apply", nil)
	s.Admin.Get("/contests/c/board").Expect("rows.0.cells.0.attempts", count-count/3+10)
}
