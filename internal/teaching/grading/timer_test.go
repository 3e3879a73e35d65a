package grading_test

import (
	"strings"
	"testing"
	"time"

	"podium/internal/testing/sitetest"
)

// sitting returns when a student's time in the course's only exam began and ends.
func sitting(c *sitetest.Class, student *sitetest.Client) (start, end time.Time) {
	var own struct {
		Homework []struct {
			Start time.Time `json:"starts_at"`
			End   time.Time `json:"ends_at"`
		}
	}
	student.Get(c.Path + "/homework").Into(&own)
	return own.Homework[0].Start, own.Homework[0].End
}

func TestWhenAnExamMayBeSatAndForHowLongAreTwoThings(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob")
	ada, bob := c.Students[0], c.Students[1]
	c.Homework("exam", M{"exam": true, "timer_minutes": 60, "due_at": nil, "ends_at": time.Now().Add(5 * time.Hour)}, "A")
	has := func(student *sitetest.Client, want time.Duration) {
		t.Helper()
		if start, end := sitting(c, student); end.Sub(start) != want {
			t.Errorf("%s has %s, not %s", student.Name, end.Sub(start), want)
		}
	}
	const extension = "/contests/exam/extensions/ada"
	c.Teacher.Put(extension, M{"days": 2})
	if page := ada.Page("/contests/exam"); !strings.Contains(page, "You have 60 minutes</h2>") || !strings.Contains(page, "does not count") {
		t.Error("the page does not say what the timer gives")
	}
	ada.Try("POST", "/contests/exam/finish", M{}).Refused(409, "not_sitting")
	ada.Post("/contests/exam/timer", M{})
	bob.Post("/contests/exam/timer", M{})
	has(ada, time.Hour)
	c.Teacher.Patch(extension, M{"timer_minutes": 20})
	has(ada, 80*time.Minute)
	c.Teacher.Patch("/contests/exam", M{"timer_minutes": 75})
	has(ada, 95*time.Minute)
	has(bob, 75*time.Minute)
	c.Teacher.Put(extension, M{"days": 2})
	has(ada, 75*time.Minute)

	start, _ := sitting(c, bob)
	c.Teacher.Post("/contests/exam/pauses", M{"from": start.Add(time.Minute), "until": start.Add(6 * time.Minute), "reason": "fire drill"})
	has(bob, 80*time.Minute)
	c.Teacher.Patch("/contests/exam", M{"ends_at": start.Add(30 * time.Minute)})
	has(bob, 30*time.Minute)
	has(ada, 80*time.Minute)
	rebuildsTheSame(c, "exam")
}

func TestAStudentFinishesEarlyAndOnlyMoreTimeTakesThatBack(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	ada := c.Students[0]
	c.Homework("exam", M{"exam": true, "timer_minutes": 60, "due_at": nil, "ends_at": time.Now().Add(5 * time.Hour)}, "A")
	ada.Post("/contests/exam/timer", M{})
	ada.Submit("exam", "A")
	ada.Try("GET", "/search?q=x", nil).Refused(403, "sitting_exam")
	window := ada.Window()
	window.Go("/contests/exam/tasks/A")
	window.Click("button", "Finish early")
	window.ClickAndLoad("dialog button.primary", "")
	window.See("#task-state", "Your time is over")
	ada.Post("/contests/exam/finish", M{}).Expect("timer.finished", true)
	ada.Get("/search?q=x")
	c.Teacher.Patch("/contests/exam", M{"timer_minutes": 90})
	ada.Submit("exam", "A")
	ada.Get("/submissions/1").Expect("expired", false)
	ada.Get("/submissions/2").Expect("expired", true)
	c.Teacher.Put("/contests/exam/extensions/ada", M{"minutes": 1})
	ada.Get("/submissions/2").Expect("expired", false)
}

func TestEveryReplyWithAnEntrantHasTheTimersEndWhereTheFirstReleaseHadIt(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	ada := c.Students[0]
	c.Homework("exam", M{"exam": true, "timer_minutes": 60, "due_at": nil, "ends_at": time.Now().Add(5 * time.Hour)}, "A")
	started := ada.Post("/contests/exam/timer", M{})
	start, _ := sitting(c, ada)
	end := start.Add(time.Hour).Format(time.RFC3339Nano)
	started.Expect("ends_at", end)
	c.Teacher.Put("/contests/exam/extensions/ada", M{"minutes": 10})
	ada.Get("/contests/exam/entrants/"+started.Text("id")).Expect("ends_at", end, "extra_minutes", 10)
	c.Teacher.Get("/contests/exam/entrants").Expect("entrants.0.ends_at", end)
}
