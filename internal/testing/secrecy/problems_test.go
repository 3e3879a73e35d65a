package secrecy

import (
	"fmt"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// newCTF returns a site with the running contest "ctf", whose task F is the public challenge "f".
func newCTF(t *testing.T, settings M) *sitetest.Site {
	t.Parallel()
	s := sitetest.Start(t)
	settings["rules"] = "ctf"
	s.Contest("ctf", settings)
	s.Admin.Post("/contests/ctf/challenges", M{
		"label": "F", "slug": "f", "title": "F", "flags": []M{{"value": "zqflag"}, {"value": "zqown-[TEAM_HASH]"}},
		"hints": []M{{"markdown": "zqhint", "cost": 10}},
	})
	s.Admin.Patch("/problems/f", M{"public": true})
	return s
}

func TestABorrowerGetsNoFlag(t *testing.T) {
	s := newCTF(t, M{})
	judge := staff(s, "judge")
	own := host(judge, "own", M{"rules": "ctf"})
	judge.Post(own+"/tasks", M{"problem": "f"})
	sent := "/submissions/" + s.Entrant("own", "ada").Post(own+"/submissions", M{"task": "A", "flag": "zqflag"}).Text("id")
	hides(t, judge, "zqown", "/api/v1"+own+"/team-flags", "/api/v1"+own+"/team-flags.csv")
	hides(t, judge, "zqflag", sent, "/api/v1"+own+"/submissions")
	shows(t, s.Admin, "zqown", "/api/v1"+own+"/team-flags")
}

func TestHintsThatAContestSellsAreShutInEveryOther(t *testing.T) {
	s := newCTF(t, M{})
	judge := staff(s, "judge")
	own, ended := host(judge, "own", M{"rules": "ctf"}), host(s.Admin, "ended", M{"ends_at": in(-time.Minute)})
	judge.Post(own+"/tasks", M{"problem": "f"})
	s.Admin.Post(ended+"/tasks", M{"problem": "f"})
	hides(t, judge, "zqhint", own+"/tasks/A", "/api/v1"+own+"/tasks/A")
	hides(t, s.Visitor, "zqhint", ended+"/tasks/A", "/api/v1"+ended+"/tasks/A")
	s.Entrant("own", "puppet").Try("POST", own+"/tasks/A/hints/1", M{}).Refused(403, "problem_in_use")
	s.Entrant("ctf", "ada").Post("/contests/ctf/tasks/F/hints/1", M{}).Expect("markdown", "zqhint")

	s.Admin.Patch("/contests/ctf", M{"ends_at": time.Now()})
	shows(t, judge, "zqhint", own+"/tasks/A")
	judge.Patch(own, M{"ends_at": time.Now()})
	shows(t, s.Visitor, "zqhint", ended+"/tasks/A")
}

// newLoan returns a judge whose homework-like contest "own" has borrowed the public problem "sum" as task A.
func newLoan(t *testing.T) (s *sitetest.Site, judge, ada *sitetest.Client) {
	t.Parallel()
	s = sitetest.Start(t)
	s.Admin.Patch("/problems/"+s.Import(sitetest.SumPackage()), M{"public": true})
	judge = staff(s, "judge")
	judge.Post(host(judge, "own", M{"rules": "ioi"})+"/tasks", M{"problem": "sum"})
	return s, judge, s.Entrant("own", "ada")
}

func TestABorrowerKeepsWhatWasPublicAndNoMore(t *testing.T) {
	s, judge, ada := newLoan(t)
	sent := fmt.Sprint("/submissions/", ada.Submit("own", "A"))
	s.Admin.Patch("/problems/sum", M{"public": false, "title": "zqexam"})
	s.Admin.Put("/problems/sum/statements/en", M{"markdown": "zqexam"})
	s.Admin.Put("/problems/sum/tests", M{"name": "zqexam", "input": "zqexam", "answer": "1", "sample": true})
	const task = "/contests/own/tasks/A"
	for _, caller := range []*sitetest.Client{s.Visitor, ada, judge} {
		hides(t, caller, "zqexam", task, "/api/v1"+task, "/api/v1"+task+"/files/sample-2.in", "/contests/own", "/contests/own/board", sent,
			"/api/clics/contests/own/problems", "/api/v1/contests/own/solutions", "/api/v1/search?q=zqexam")
		shows(t, caller, "Print", task)
	}
	ada.Post("/contests/own/runs", M{"task": "A", "language": "cpp", "source": "x"})
	for _, tests := range []int{2, 1} {
		lease := s.Lease()
		if got := len(lease.Job.Revision.Tests); got != tests {
			t.Errorf("a borrower's job has %d tests, want %d", got, tests)
		}
	}
	s.Admin.Patch("/problems/sum", M{"public": true})
	shows(t, s.Visitor, "zqexam", task, "/contests/own/board")
}

func TestInsightNumbersABorrowedProblemsTests(t *testing.T) {
	s, judge, ada := newLoan(t)
	ada.Submit("own", "A")
	s.Record(job.Result{Verdict: spec.WrongAnswer, Tests: []job.TestResult{{Name: "secret/1", Verdict: spec.WrongAnswer}}})
	judge.Get("/contests/own/insight").Expect("failed_tests.*.test", "[#2]")
	s.Admin.Get("/contests/own/insight").Expect("failed_tests.*.test", "[secret/1]")
}

func TestALockedTaskOpensOnlyAfterTheLastEntrantsEnd(t *testing.T) {
	s := newCTF(t, M{})
	s.Admin.Post("/contests/ctf/challenges", M{"label": "G", "title": "G", "flags": []M{{"value": "x"}}, "requires": []string{"F"}})
	s.Entrant("ctf", "ada")
	s.Admin.Put("/contests/ctf/extensions/ada", M{"minutes": 30})
	s.Admin.Patch("/contests/ctf", M{"ends_at": time.Now()})
	s.Visitor.Try("GET", "/contests/ctf/tasks/G", nil).Refused(403, "task_locked")
	s.Admin.Put("/contests/ctf/extensions/ada", M{})
	s.Visitor.Get("/contests/ctf/tasks/G")
}

func TestAProblemIsInUseFromTheFirstEntrantsStart(t *testing.T) {
	s := newCTF(t, M{"starts_at": in(time.Hour)})
	ada, try := s.Entrant("ctf", "ada"), M{"flag": "guess"}
	ada.Post("/problems/f/submissions", try)
	s.Admin.Patch(fmt.Sprint("/contests/ctf/entrants/", ada.Entrant), M{"starts_at": in(-time.Minute)})
	ada.Try("POST", "/problems/f/submissions", try).Refused(403, "problem_in_use")
}

func TestAnAttemptLimitDoesNotTellAWithheldResult(t *testing.T) {
	s := newCTF(t, M{})
	s.Admin.Patch("/contests/ctf/tasks/F", M{"attempts": 1})
	late := map[string]*sitetest.Client{"zqflag": s.Entrant("ctf", "ada"), "wrong": s.Entrant("ctf", "bob")}
	s.Entrant("ctf", "extended")
	s.Admin.Put("/contests/ctf/extensions/extended", M{"minutes": 30})
	s.Admin.Patch("/contests/ctf", M{"ends_at": time.Now()})
	for flag, entrant := range late {
		entrant.Post("/contests/ctf/submissions", M{"task": "F", "flag": flag}).Expect("withheld", true)
		entrant.Try("POST", "/contests/ctf/submissions", M{"task": "F", "flag": "again"}).Refused(409, "no_attempts_left")
	}
}

func TestAnOpenBoardAndACoursesForumGiveNoStudentNumbers(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("cs", "ada")
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,name\n20269999,Bob Babbage\n"))
	c.Homework("h", M{"open_board": true}, "A")
	c.As("20269999").Submit("h", "A")
	const api = "/api/clics/contests/h/"
	paths := []string{api + "teams", api + "scoreboard", api + "submissions", api + "event-feed?stream=false"}
	hides(t, c.Students[0], "20269999", paths...)
	shows(t, c.Students[0], "Bob Babbage", paths[0])
	thread := "/threads/" + c.As("20269999").Post(c.Path+"/forum/threads", M{"title": "Hello", "text": "Hello"}).Text("id")
	hides(t, c.Students[0], "20269999", thread, "/api/v1"+thread, "/api/v1"+c.Path+"/forum/threads")
	shows(t, c.Assistant, "20269999", thread)
	shows(t, c.Teacher, "20269999", paths...)
}

func TestAContestsFilesMeetABorrowedProblemAsItWasLent(t *testing.T) {
	s := newCTF(t, M{})
	judge := staff(s, "judge")
	own := host(judge, "own", M{"rules": "ctf"})
	judge.Post(own+"/tasks", M{"problem": "f"})
	s.Admin.Patch("/problems/f", M{"public": false, "title": "zqexam"})
	upload := func(name, text string) sitetest.Upload {
		return sitetest.Zip(t, sitetest.Files(map[string]string{name: text}))
	}
	const emptied = "slug: own\ntitle: own\nrules: ctf\nstarts_at: 2020-01-01 10:00Z\nends_at: 2100-01-01 15:00Z\ntasks: []\n"
	judge.Post("/contests/apply?dry_run=true&prune=true", upload("podium.yaml", emptied)).Expect("changes.*.title", "[own F]")
	guess := upload("guess/challenge.yml", "name: zqexam\ncategory: web\ndescription: Guess.\nvalue: 100\nflags: ['ctf{a-guess}']\n")
	judge.Post(own+"/challenges/import", guess).Expect("challenges.#", 1, "refused.#", 0)
}
