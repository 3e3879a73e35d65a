package grading_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// handIn sends a text to homework h as of some time, which the API cannot.
func handIn(s *sitetest.Site, student, task, language, text string, at time.Time) int64 {
	s.T.Helper()
	ctx := s.T.Context()
	user, err := s.Accounts.ByName(ctx, student)
	s.Must(err)
	host, err := s.Contests.BySlug(ctx, "h")
	s.Must(err)
	seat, err := s.Contests.Seat(ctx, host, user)
	s.Must(err)
	sent, err := s.Submissions.Submit(ctx, seat, submission.Request{
		Task: task, Language: language, Files: submission.InMemory(job.File{Content: []byte(text)}), ReceivedAt: at,
	})
	s.Must(err)
	return sent.ID
}

func rebuildsTheSame(c *sitetest.Class, slug string) {
	c.T.Helper()
	c.Teacher.Post("/contests/"+slug+"/rebuild", M{}).Expect("differences.#", 0, "rows.#", 0)
}

func TestATaskThatIsHeldBackAfterItWasTriedKeepsItsMaximum(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil, "A", "B")
	c.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 30})
	c.Students[0].Submit("h", "A")
	c.Judge(spec.Accepted)
	c.Teacher.Patch("/contests/h/tasks/A", M{"held": true})
	c.Teacher.Patch("/contests/h/tasks/B", M{"held": true})
	c.Teacher.Get(c.Path+"/grades").Expect("homework.0.out_of", 130, "rows.0.cells.0.points", 100, "rows.0.total", 76.92)
	c.Students[0].Get(c.Path+"/homework").Expect("homework.0.out_of", 130, "homework.0.points", 100, "homework.0.tasks", 1)
}

func TestTheBestOfTwoGradesCountsButStoredOnesStayAsTheyWere(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c, now := s.Class("c", "ada", "bob"), time.Now()
		c.Homework("h", M{"due_at": now.Add(-time.Hour), "ends_at": now.Add(time.Hour), "late_percent": []int{50}})
		c.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 10})
		for _, student := range []string{"ada", "bob"} {
			handIn(s, student, "A", "", "Since.", now.Add(-2*time.Hour))
			grade(c.Teacher, "h", handIn(s, student, "A", "", "Because.", now), 10)
		}
		c.Teacher.Get("/contests/h/grades").Expect("rows.0.total", 5, "rows.0.cells.0.pending", true, "rows.0.cells.0.submission", 1)
		grade(c.Teacher, "h", 1, 10)
		grade(c.Teacher, "h", 3, 10)
		// This is how the upgrade leaves the grades of format 1.
		s.Must(s.DB.Exec(t.Context(), "UPDATE grades SET competes = FALSE, parts = NULL WHERE submission_id > 2"))
		c.Teacher.Put("/contests/h/grades/release", M{})
		rebuildsTheSame(c, "h")
		c.Teacher.Get("/contests/h/grades").Expect("rows.0.total", 10, "rows.0.cells.0.late", "", "rows.1.total", 5)
	})
}

func TestTheSameBytesDoNotUndoADeduction(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada")
		c.Homework("h", nil, "A")
		ada := c.Students[0]
		send := func(name, source string) sitetest.Reply {
			defer s.Judge(spec.Accepted)
			return ada.Post("/contests/h/submissions", M{"task": "A", "language": "cpp", "files": []M{{"name": name, "source": source}}})
		}
		send("a.cpp", "int main() {}")
		grade(c.Teacher, "h", 1, 60)
		c.Teacher.Put("/contests/h/grades/release", M{})
		send("b.cpp", "int main() {}").Expect("repeats", 1)
		send("a.cpp", "int main() {}").Expect("repeats", 1)
		rebuildsTheSame(c, "h")
		for _, last := range []bool{true, false} {
			c.Teacher.Patch("/contests/h", M{"last_counts": last})
			ada.Get(c.Path+"/homework").Expect("homework.0.points", 60)
			c.Teacher.Get("/contests/h/grades").Expect("rows.0.cells.0.submission", 1, "rows.0.cells.0.graded", true)
		}
		if !strings.Contains(ada.Page("/submissions/3"), "The same was sent before") {
			t.Error("the page does not say why its score does not count")
		}
		send("a.cpp", "int main() { return 0; }").Expect("repeats", "")
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 100)

		c.Teacher.Post("/contests/h/questions", M{"title": "Why?"})
		for i, appendix := range []string{"one", "two", "one"} {
			files := []M{{"name": "a.txt", "source": strings.Repeat("long ", 60_000)}, {"name": "b.txt", "source": appendix}}
			ada.Post("/contests/h/submissions", M{"task": "B", "files": files}).Expect("repeats", []string{"", "", "5"}[i])
		}
	})
}

func TestAMarkIsTheJudgesPartAndThePartByHand(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada")
		c.Homework("h", nil, "A")
		ada := c.Students[0]
		ada.Submit("h", "A")
		s.Judge(spec.Accepted)
		const given, rubric = "/contests/h/submissions/1/grade", "/contests/h/tasks/A/rubric"
		c.Teacher.Try("PUT", given, M{"hand_score": 8}).Refused(422, "invalid_score")
		c.Assistant.Try("PATCH", rubric, M{"hand_points": 10}).Refused(403, "not_jury")
		c.Teacher.Patch(rubric, M{"hand_points": 10})
		c.Teacher.Get(c.Path+"/grades").Expect("homework.0.out_of", 110, "rows.0.cells.0.pending", true)
		c.Teacher.Try("PUT", given, M{"hand_score": 8, "score": 8}).Refused(422, "invalid_score")
		c.Teacher.Try("PUT", given, M{"items": []int{99}}).Refused(422, "unknown_rubric_item")
		c.Assistant.Put(given, M{"hand_score": 8})
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 100, "homework.0.out_of", 110)
		ada.Get("/submissions/1/feedback").Expect("breakdown", "")
		c.Teacher.Put("/contests/h/grades/release", M{})
		ada.Get("/submissions/1/feedback").Expect("grade.score", 108, "out_of", 110, "breakdown.automatic", 100, "breakdown.by_hand", 8)
		if got := string(c.Teacher.Get("/contests/h/grades/export").Body); !strings.HasSuffix(got, "A by hand (10)\r\nada,ada,,108,108,,,8\r\n") {
			t.Errorf("the export is %q", got)
		}

		rejudge := c.Teacher.Post("/contests/h/rejudges", M{"reason": "new tests"}).Text("id")
		s.Record(job.Result{Verdict: spec.WrongAnswer, Score: 40 * spec.Point})
		c.Teacher.Post("/rejudges/"+rejudge+"/apply", M{})
		c.Teacher.Put("/contests/h/submissions/1/ruling", M{"ignored": true, "reason": "copied?"})
		c.Teacher.Put("/contests/h/submissions/1/ruling", M{"reason": "it was not"})
		ada.Get("/submissions/1").Expect("score", 48, "graded", true)
		rebuildsTheSame(c, "h")

		c.Teacher.Patch(given, M{"score": 105})
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 105)
		c.Teacher.Try("PATCH", rubric, M{"hand_points": 2}).Refused(409, "grades_above_full")
		c.Teacher.Patch(given, M{"hand_score": -5})
		ada.Get(c.Path+"/homework").Expect("homework.0.points", 35)

		c.Teacher.Post(rubric+"/items", M{"text": "Tidy", "points": 4})
		c.Teacher.Post(c.Path+"/copy", M{"slug": "next", "days": 180})
		c.Teacher.Get("/contests/next-1/tasks/A/rubric").Expect("hand_points", 10, "items.0.text", "Tidy")
		c.Teacher.Post("/contests/h/tasks/A/grading-turn", M{})
		c.Teacher.Delete("/courses/next")
	})
}

func TestTwoGradersApplyARubricByKeysToDifferentSubmissions(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob", "cy")
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/questions", M{"title": "Why?", "points": 20})
	for _, student := range c.Students {
		student.Post("/contests/h/submissions", M{"task": "A", "source": "Because."})
	}
	window := c.Teacher.Window()
	window.Go("/contests/h/jury/rubrics")
	for _, item := range [][2]string{{"Gives a reason", "15"}, {"Too short", "-3"}} {
		window.Click("section button", "Add an item")
		window.Fill("text", item[0], "points", item[1])
		window.Click("#rubric-add button", "Add")
		window.See(".rubric-item", item[0])
	}

	const turn = "/contests/h/tasks/A/grading-turn"
	c.Assistant.Post(turn, M{}).Expect("submission", 1)
	window.Go("/contests/h/jury/grading/next?task=A")
	for i, keys := range []string{"12\r", "1p2\r"} {
		window.Wait(fmt.Sprintf("location.pathname.endsWith('/%d') && document.activeElement.name === 'items'", i+2))
		window.Press(keys)
	}
	window.Wait("location.pathname.endsWith('/grading')")
	c.Teacher.Post(turn, M{}).Expect("submission", "")
	c.Teacher.Put("/contests/h/grades/release", M{})
	c.Teacher.Get("/contests/h/grades").Expect("rows.0.total", 0, "rows.1.total", 12, "rows.2.total", 17)

	window.Go("/contests/h/jury/grading/1")
	window.See(".notice", "c-assistant has been handed")
	window.Click(".rubric-item button", "Edit")
	window.Fill("points", "20")
	window.Click("#rubric-item button", "Save")
	window.See(".rubric-item", "+20")
	c.Students[1].Get("/submissions/2/feedback").Expect("grade.score", 17, "breakdown.items.1.text", "Too short")
	c.Students[2].Get("/submissions/3").Expect("score", 20, "verdict", "AC")

	window.Go("/contests/h/jury/grading/2")
	window.Wait("document.activeElement.name === 'items'")
	window.Press("2\r")
	window.Wait("location.pathname.endsWith('/grading')")
	c.Students[1].Get("/submissions/2").Expect("score", 20)
	c.Students[1].Try("GET", "/contests/h/tasks/A/rubric", nil).Refused(403, "not_jury")
}
