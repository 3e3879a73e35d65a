package archive_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestAnEndedContestTellsNothingOfAProblemThatAnotherUses(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Contest("old", M{}, "A")
	ada := s.Entrant("old", "ada")
	inTime := fmt.Sprint("/submissions/", ada.Submit("old", "A"))
	s.Judge(spec.WrongAnswer)
	s.Admin.Patch("/contests/old", M{"ends_at": time.Now()})
	ada.Post("/contests/old/virtual", M{})
	s.Contest("new", M{})
	s.Admin.Post("/contests/new/tasks", M{"problem": "sum", "label": "A"})

	practice := M{"task": "A", "language": "cpp", "source": sitetest.RightCpp, "practice": true}
	ada.Try("POST", "/contests/old/submissions", practice).Refused(403, "problem_in_use")
	s.User("outsider").Try("POST", "/contests/old/runs", M{"task": "A", "language": "cpp", "source": "x"}).Refused(403, "problem_in_use")
	late := fmt.Sprint("/submissions/", ada.Submit("old", "A"))
	s.Judge(spec.Accepted)
	ada.Get(late).Expect("expired", true, "withheld", true, "status", "done", "verdict", "")
	ada.Get("/contests/old/submissions").Expect("submissions.*.verdict", "[<nil> WA]")
	ada.Get("/contests/old/virtual").Expect("own.cells.0.solved", "")
	ada.Get(inTime).Expect("verdict", "WA")
	s.Admin.Get(late).Expect("verdict", "AC")

	s.Admin.Patch("/contests/new", M{"ends_at": time.Now()})
	ada.Get(late).Expect("expired", true, "verdict", "AC")
	ada.Get("/contests/old/virtual").Expect("own.cells.0.solved", true)
	ada.Post("/contests/old/submissions", practice)
}

func TestAnEndedContestGivesAwayNoHintThatAnotherSells(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/problems",
		M{"slug": "f", "title": "F", "kind": "flag", "flags": []M{{"value": "flag{x}"}}, "hints": []M{{"markdown": "Look up.", "cost": 10}}})
	for _, slug := range []string{"old", "new"} {
		s.Contest(slug, M{"rules": "ctf"})
		s.Admin.Post("/contests/"+slug+"/tasks", M{"problem": "f", "label": "F"})
	}
	s.Admin.Patch("/contests/old", M{"ends_at": time.Now()})
	s.Visitor.Get("/contests/old/tasks/F").Expect("hints.0.markdown", "")
	s.Admin.Patch("/contests/new", M{"ends_at": time.Now()})
	s.Visitor.Get("/contests/old/tasks/F").Expect("hints.0.markdown", "Look up.")
}

func TestAJuryThatBorrowsAPublicProblemLearnsNoneOfItsSecrets(t *testing.T) {
	t.Parallel()
	const secret = "41337"
	c := sitetest.Start(t).Class("c", "ada")
	publish(c.Site, M{})
	c.Homework("h", M{"feedback": "full"})
	c.Teacher.Post("/contests/h/tasks", M{"problem": "sum", "label": "borrowed"})
	c.Admin.Post("/contests/h/tasks", M{"problem": "sum", "label": "given"})
	// Neither a change of the task nor the owner on the jury may clear the mark.
	c.Teacher.Patch("/contests/h/tasks/borrowed", M{"attempts": 9})
	c.Teacher.Put(c.Path+"/members/admin", M{"role": "assistant"})
	c.Admin.Patch("/problems/sum", M{"public": false})
	failed := job.Result{
		Verdict: spec.WrongAnswer,
		Tests:   []job.TestResult{{Name: "secret/1", Verdict: spec.WrongAnswer, JuryMessage: "expected " + secret}},
	}
	expect := func(reader *sitetest.Client, path string, told bool) {
		t.Helper()
		if body := string(reader.Get(path).Body); strings.Contains(body, secret) != told {
			t.Errorf("%s reads %s as %s", reader.Name, path, body)
		}
	}
	for label, told := range map[string]bool{"borrowed": false, "given": true} {
		sent := fmt.Sprint("/submissions/", c.Students[0].Submit("h", label))
		c.Judge(spec.Accepted)
		rejudge := "/rejudges/" + c.Teacher.Post("/contests/h/rejudges", M{"task": label}).Text("id")
		c.Record(failed)
		expect(c.Teacher, rejudge, told)
		c.Teacher.Post(rejudge+"/apply", M{})
		expect(c.Teacher, sent, told)
		expect(c.Students[0], sent, told)
		expect(c.Admin, sent, true)
	}

	c.Teacher.Post(c.Path+"/copy", M{"slug": "next", "days": 0})
	for label, told := range map[string]bool{"borrowed": false, "given": true} {
		sent := fmt.Sprint("/submissions/", c.Teacher.Submit("next-1", label))
		c.Record(failed)
		expect(c.Teacher, sent, told)
	}

	c.Admin.Patch("/problems/sum", M{"public": true})
	c.Admin.Put("/problems/sum/solutions", M{"name": "a.cpp", "expected": "accepted", "source": sitetest.RightCpp})
	c.Judge(spec.Accepted)
	c.Teacher.Post("/contests/h/solutions/run", M{})
	c.Record(failed)
	table := c.Teacher.Get("/contests/h/solutions").Expect("tasks.0.solutions.0.runs.0.disagreement", "",
		"tasks.1.solutions.0.runs.0.disagreement", "Test secret/1 got WA.\nexpected "+secret)
	c.Teacher.Try("GET", "/submissions/"+table.Text("tasks.0.solutions.0.runs.0.submission")+"/files",
		nil).Refused(404, "submission_not_found")
}
