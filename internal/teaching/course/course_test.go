package course_test

import (
	"fmt"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestStudentsJoinByTheCodeAndFindWhatIsDue(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c, ada := s.Class("c", "bob"), s.User("ada")
		c.Homework("later", M{"due_at": time.Now().Add(48 * time.Hour)}, "A")
		c.Homework("sooner", nil)
		c.Homework("over", M{"due_at": time.Now().Add(-time.Hour)})
		ada.Try("POST", "/courses/join", M{"code": ""}).Refused(403, "wrong_join_code")
		code := c.Teacher.Patch(c.Path, M{"joinable": true}).Text("join_code")

		ada.Post("/courses/join", M{"code": code}).Expect("slug", "c", "role", "student", "join_code", "")
		c.Assistant.Post("/courses/join", M{"code": code}).Expect("role", "assistant")
		ada.Submit("later", "A")
		s.Judge(spec.Accepted)
		ada.Get("/due").Expect("homework.*.slug", "[sooner later]", "homework.1.points", 100, "homework.1.tried", 1)
		ada.Get("/courses").Expect("courses.*.slug", "[c]")
		ada.Get(c.Path+"/members").Expect("members.*.name", "[c-teacher c-assistant ada]")

		c.Teacher.Patch(c.Path, M{"joinable": false})
		s.User("late").Try("POST", "/courses/join", M{"code": code}).Refused(403, "wrong_join_code")
	})
}

func TestWhoLeavesLosesAccessAndFindsTheirWorkOnReturn(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	ada := c.Students[0]
	sent := fmt.Sprint("/submissions/", ada.Submit("h", "A"))
	c.Judge(spec.Accepted)

	for _, member := range []*sitetest.Client{ada, c.Assistant} {
		member.Get(sent)
		c.Teacher.Delete(c.Path + "/members/" + member.Name)
		member.Try("GET", "/contests/h", nil).Refused(404, "contest_not_found")
		member.Try("GET", sent, nil).Refused(404, "submission_not_found")
	}
	c.Teacher.Get("/contests/h/grades").Expect("rows.#", 0)
	c.Teacher.Put(c.Path+"/members/ada", M{})
	ada.Get(c.Path+"/homework").Expect("total", 100)
	c.Teacher.Try("DELETE", c.Path+"/members/c-teacher", nil).Refused(409, "last_teacher")
}

func TestAStudentCannotChangeTheNameUnderWhichTheyAreGraded(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	c.Students[0].Patch("/users/ada", M{"display_name": "Bob"}).Expect("display_name", "Bob")
	c.Teacher.Get("/contests/h/grades").Expect("rows.*.name", "[ada]")
	c.Teacher.Get(c.Path+"/grades").Expect("rows.*.display_name", "[ada]")
}

func TestHomeworkThatIsTakenOutLeavesTheBookAndStaysWithTheStaff(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	c, other := s.Class("c", "ada"), s.Class("other")
	c.Homework("mistake", M{"exam": true}, "A")
	id := c.Students[0].Submit("mistake", "A")
	other.Teacher.Try("DELETE", other.Path+"/homework/mistake", nil).Refused(404, "contest_not_found")
	c.Teacher.Try("PATCH", "/contests/mistake", M{"visibility": "public"}).Refused(422, "invalid_homework")

	c.Teacher.Delete(c.Path + "/homework/mistake")
	c.Teacher.Get(c.Path+"/grades").Expect("homework.#", 0)
	c.Students[0].Try("GET", "/contests/mistake", nil).Refused(404, "contest_not_found")
	c.Teacher.Get(fmt.Sprint("/submissions/", id)).Expect("user", "ada")
}

func TestACopyKeepsTheTimeOfDayAndHasNoStudents(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := s.Class("autumn", "ada")
		c.Homework("h", M{"starts_at": "2025-10-01T08:00:00+02:00", "due_at": "2025-10-08T23:00:00+02:00", "ends_at": "2025-10-10T23:00:00+02:00",
			"late_percent": []int{10, 30}, "weight": 2.5}, "A", "B")
		c.Teacher.Patch("/contests/h/tasks/A", M{"attempts": 3, "requires": []string{"B"}})
		colleague := s.User("colleague")
		s.Admin.Patch("/users/colleague", M{"role": "staff"})
		c.Teacher.Put(c.Path+"/members/colleague", M{"role": "teacher"})

		colleague.Try("POST", c.Path+"/copy", M{"slug": "autumn", "days": 7}).Refused(409, "slug_taken")
		colleague.Post(c.Path+"/copy",
			M{"slug": "winter", "days": 91, "zone": "Europe/Berlin"}).Expect("title", "Course autumn", "role", "teacher")
		colleague.Get("/courses/winter/members").Expect("members.*.name", "[colleague]")
		colleague.Get(
			"/contests/winter-1",
		).Expect("starts_at", "2025-12-31T07:00:00Z", "due_at", "2026-01-07T22:00:00Z", "ends_at", "2026-01-09T22:00:00Z", "late_percent",
			"[10 30]", "weight", 2.5)
		colleague.Get(
			"/contests/winter-1/tasks",
		).Expect("tasks.*.label", "[A B]", "tasks.0.settings.attempts", 3, "tasks.0.settings.requires", "[B]")
	})
}

func partly(points int) job.Result {
	return job.Result{Verdict: spec.WrongAnswer, Score: spec.Score(points) * spec.Point}
}

func TestLateWorkLosesItsStepsShareUntilAnExtensionCoversIt(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob")
	ada, bob, now := c.Students[0], c.Students[1], time.Now()
	c.Homework("h", M{"due_at": now.Add(-30 * time.Hour), "ends_at": now.Add(time.Hour), "late_percent": []int{10, 25, 50}}, "A")
	for _, student := range c.Students {
		student.Submit("h", "A")
		c.Record(partly(80))
	}
	ada.Get("/submissions/1").Expect("late", true, "late_percent", 25, "score", 80)
	for _, step := range []struct{ hours, points int }{{0, 60}, {7, 72}, {31, 80}, {0, 60}} {
		c.Teacher.Put("/contests/h/extensions/ada", M{"hours": step.hours})
		ada.Get(c.Path+"/homework").Expect("homework.0.points", step.points)
		bob.Get(c.Path+"/homework").Expect("homework.0.points", 60, "homework.0.overdue", true)
	}

	c.Teacher.Patch("/contests/h", M{"ends_at": now.Add(-time.Hour)})
	c.Teacher.Put("/contests/h/extensions/ada", M{"days": 2})
	ada.Get("/due").Expect("homework.0.extended", true, "homework.0.phase", "running")
	bob.Get("/due").Expect("homework.#", 0)
	bob.Get("/submissions/2").Expect("expired", true)
	c.Assistant.Get("/contests/h/grades").Expect("rows.*.total", "[80 0]")
}

func TestTheBestOrTheLastSubmissionCountsWithinTheAttempts(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	ada := c.Students[0]
	c.Homework("h", nil, "A")
	c.Teacher.Patch("/contests/h/tasks/A", M{"attempts": 3})
	for _, result := range []job.Result{partly(70), partly(40), {Verdict: spec.CompileError}} {
		ada.Submit("h", "A")
		c.Record(result)
	}
	ada.Try("POST", "/contests/h/submissions", M{"task": "A", "language": "cpp", "source": sitetest.RightCpp}).Refused(409, "no_attempts_left")
	ada.Get(c.Path+"/homework").Expect("total", 70)
	c.Teacher.Patch("/contests/h", M{"last_counts": true})
	ada.Get(c.Path+"/homework").Expect("total", 40)

	ada.Try("GET", "/contests/h/board", nil).Refused(403, "board_private")
	c.Teacher.Patch("/contests/h", M{"open_board": true})
	ada.Get("/contests/h/board").Expect("rows.0.score", 40)
}

func TestEveryTestIsRunAndTheTeacherChoosesHowMuchOfItIsShown(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A")
	c.Students[0].Submit("h", "A")
	lease := c.Lease()
	if lease.Job.StopAtFailure {
		t.Error("judging would stop at the first failure")
	}
	result := partly(0)
	result.Tests = []job.TestResult{{Name: "secret/1", Verdict: spec.WrongAnswer}}
	c.Worker().Post("/queue/finish", job.Outcome{Ticket: lease.Ticket, Result: &result})
	for level, want := range map[string][2]string{"verdict": {}, "tests": {"WA"}, "full": {"WA", "40000 1337\n"}} {
		c.Teacher.Patch("/contests/h", M{"feedback": level})
		c.Students[0].Get("/submissions/1").Expect("tests.0.verdict", want[0], "tests.0.input", want[1])
	}
}

func TestAPersonalTimerOpensTheExamAndClosesOlderWork(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada", "bob")
		ada, bob := c.Students[0], c.Students[1]
		c.Homework("h", nil, "A")
		older := fmt.Sprint("/submissions/", ada.Submit("h", "A"))
		c.Homework("exam", M{"exam": true, "timer_minutes": 90, "open_board": true, "due_at": nil, "ends_at": time.Now().Add(5 * time.Hour)}, "A")
		c.Teacher.Put("/contests/exam/extensions/ada", M{"minutes": 30})
		ada.Get("/contests/exam/tasks").Expect("tasks.#", 0)
		ada.Try("POST", "/contests/exam/submissions", M{"task": "A", "language": "cpp", "source": "x"}).Refused(404, "task_not_found")
		ada.Try("GET", "/contests/exam/board", nil).Refused(403, "board_private")
		ada.Get(older + "/files")

		ada.Post("/contests/exam/timer", M{})
		ada.Get("/contests/exam/board").Expect("tasks.#", 1)
		var own struct {
			Homework []struct {
				Start time.Time `json:"starts_at"`
				End   time.Time `json:"ends_at"`
			}
		}
		ada.Post("/contests/exam/timer", M{})
		ada.Get("/due").Into(&own)
		if length := own.Homework[1].End.Sub(own.Homework[1].Start); length != 2*time.Hour {
			t.Errorf("ada has %s", length)
		}
		ada.Get(fmt.Sprint("/submissions/", ada.Submit("exam", "A"), "/files"))
		for _, path := range []string{older, older + "/files", older + "/feedback", "/contests/h/submissions"} {
			ada.Try("GET", path, nil).Refused(403, "sitting_exam")
		}
		ada.Page("/contests/h/tasks/A")
		bob.Get("/contests/exam/tasks").Expect("tasks.#", 0)
		bob.Get("/contests/h/submissions")

		c.Teacher.Patch("/contests/exam", M{"exam": false})
		ada.Get(older + "/files")
	})
}

func TestAnExamAdmitsOnlyItsAddressRangesWhileItRuns(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	ada := c.Students[0]
	c.Homework("exam", M{"exam": true, "networks": []string{"192.0.2.0/24"}}, "A")
	ada.Try("GET", "/contests/exam/tasks/A", nil).Refused(403, "wrong_network")
	ada.With("X-Forwarded-For", "192.0.2.7").Try("GET", "/contests/exam/tasks/A", nil).Refused(403, "wrong_network")
	c.Assistant.Get("/contests/exam/tasks/A")
	c.Teacher.Try("PATCH", "/contests/exam", M{"networks": []string{"the lab"}}).Refused(422, "invalid_network")
	c.Teacher.Patch("/contests/exam", M{"networks": []string{"192.0.2.0/24", "127.0.0.1"}})
	ada.Submit("exam", "A")

	c.Teacher.Patch("/contests/exam", M{"networks": []string{"192.0.2.0/24"}, "due_at": nil, "ends_at": time.Now()})
	ada.Get("/contests/exam/tasks/A")
}
