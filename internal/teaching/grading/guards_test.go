package grading_test

import (
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

func TestWorkHandedInFromThePageAfterTheEndCountsWithAnExtension(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	c := s.Class("c", "ada")
	c.Homework("h", M{"due_at": time.Now().Add(-time.Hour), "late_percent": []int{10}})
	c.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 20})
	ada := c.Students[0]
	if strings.Contains(ada.Page("/contests/h"), "10%") {
		t.Error("the rules promise a penalty without a late period")
	}
	window := ada.Window()
	window.Go("/contests/h/tasks/A")
	window.See("#task-state", "Your time is over")
	window.Fill("source", "Because.")
	window.Click("button", "Submit")
	window.See("output", "Sent as")

	const grade = "/contests/h/submissions/1/grade"
	c.Teacher.With("Prefer", "caution").Try("PUT", grade, M{"score": 15}).Refused(409, "graded_too_late")
	c.Teacher.Put(grade, M{"score": 15})
	c.Teacher.Put("/contests/h/extensions/ada", M{"days": 1})
	c.Teacher.Get("/contests/h/grades").Expect("rows.0.total", 15)
}

func TestTheFormAsksForALatePeriodAndReadsPenaltiesWithBlanksBetween(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c")
	c.Homework("h", nil)
	window := c.Teacher.Window()
	window.Go("/contests/h/jury/settings")
	window.Fill("late_percent", "10 25 50")
	window.Click("form:has([name=late_percent]) button", "Save")
	window.Wait("document.querySelector('[name=ends_at]').validity.valueMissing")
	window.Fill("ends_at", time.Now().Add(100*time.Hour).Format("2006-01-02T15:04"))
	window.Click("form:has([name=late_percent]) button", "Save")
	sitetest.Eventually(t, "the penalties", func() bool { return c.Teacher.Get("/contests/h").Text("late_percent") == "[10 25 50]" })
}

func TestExportsTellWorkToGradeFromNoWork(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada", "bob", "cy")
		c.Homework("h", nil)
		c.Teacher.Post("/contests/h/questions", M{"title": "Why", "points": 20})
		for _, student := range c.Students[:2] {
			student.Post("/contests/h/submissions", M{"task": "A", "source": "Because."})
		}
		grade(c.Teacher, "h", 2, 15)
		bob := c.Teacher.Get("/contests/h/grades").Text("rows.1.entrant")
		c.Teacher.Patch("/contests/h/entrants/"+bob, M{"cheated": true, "reason": "copied"})
		for path, want := range map[string]string{
			"/contests/h": "Total,State of A,Cheating\r\nada,ada,,0,0,To grade,\r\nbob,bob,,15,15,,Cheating\r\ncy,cy,,0,0,Not handed in,\r\n",
			c.Path:        "Total (%),State of h,Cheating\r\nada,ada,,0,0,To grade,\r\nbob,bob,,15,75,,h\r\ncy,cy,,0,0,Not handed in,\r\n",
		} {
			if got := string(c.Teacher.Get(path + "/grades/export?format=csv").Body); !strings.HasSuffix(got, want) {
				t.Errorf("%s gives %q", path, got)
			}
		}

		const answer = "/problems/why/subtasks?name=answer"
		c.Teacher.Try("PATCH", answer, M{"points": 10}).Refused(409, "grades_above_full")
		c.Teacher.Patch(answer, M{"points": 15})
	})
}

func TestARosterCorrectsAnAddressAndARemovedEntrantHasNothingDue(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	c := s.Class("c", "ada")
	s.Admin.Post("/users", M{"name": "bob", "email": "bob@example.org"})
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\nada,typo@example.org\nbob,"))
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\nada,ada@example.org\nbob,mine@example.org")).
		Expect("changed", 1, "unchanged", 1, "changes.0.was", "ada, typo@example.org")
	s.Admin.Get("/users/ada").Expect("email", "ada@example.org")
	s.Admin.Get("/users/bob").Expect("email", "bob@example.org")

	c.Homework("h", M{"title": "Sums to do"})
	isDue := func() bool { return strings.Contains(c.Students[0].Page("/"), "Sums to do") }
	before := isDue()
	c.Teacher.Delete("/contests/h/entrants/" + c.Teacher.Get("/contests/h/grades").Text("rows.0.entrant"))
	if !before || isDue() {
		t.Errorf("it was due: %t, and is now: %t", before, isDue())
	}
}
