package lms_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/site"
	"podium/internal/teaching/grading"
	"podium/internal/testing/ltitest"
	"podium/internal/testing/sitetest"
)

// has waits until the platform has got as many scores of a student as are wanted, and fails unless it has got just those.
func (c *school) has(column, subject, want string) {
	c.T.Helper()
	sitetest.Eventually(c.T, subject+"'s scores "+want, func() bool {
		return len(strings.Fields(c.platform.Scores(column, subject))) >= len(strings.Fields(want))
	})
	if got := c.platform.Scores(column, subject); got != want {
		c.T.Fatalf("the platform has got %q for %s, want %q", got, subject, want)
	}
}

// reports waits until the first homework has so many grades sent, waiting and refused, with some words in the reason.
func (c *school) reports(counts, reason string) {
	c.T.Helper()
	sitetest.Eventually(c.T, counts+" "+reason, func() bool {
		report := c.Assistant.Get(c.Path + "/lms")
		return fmt.Sprint(report.Int("homework.0.sent"), report.Int("homework.0.waiting"), report.Int("homework.0.refused")) == counts &&
			strings.Contains(report.Text("homework.0.failure"), reason)
	})
}

func TestReleasedGradesAndEachLaterChangeGoBack(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := newSchool(s, "filed").linked()
		c.Teacher.Patch("/contests/h/tasks/A/rubric", M{"hand_points": 20})
		c.Teacher.Patch("/contests/h/tasks/A", M{"points": M{"curve": "static", "initial": 120}})
		item := c.Teacher.Post("/contests/h/tasks/A/rubric/items", M{"text": "Tidy", "points": 10}).Int("id")
		for _, label := range []string{"quiz", "essay", "lab"} {
			c.platform.AddColumn(M{"label": label})
		}
		ada, _, _ := c.student("ada"), c.student("bob"), c.student("cy")
		c.Teacher.Post("/contests/h/work-groups", M{"name": "pair", "members": []string{"ada", "bob"}})
		id := ada.Submit("h", "A")
		s.Judge(spec.Accepted)
		c.Assistant.Put(fmt.Sprint("/contests/h/submissions/", id, "/grade"), M{"items": []int64{item}})
		c.Teacher.Patch("/contests/h/students/bob/adjustment", M{"points": -5})
		c.Assistant.Get(c.Path+"/lms").Expect("homework.0.grades.#", 0, "unknown.*.name", "[filed]")

		c.Teacher.Put("/contests/h/grades/release", M{})
		c.has("h", "ada", "110/120")
		c.has("h", "bob", "105/120")
		c.Teacher.Patch("/contests/h/students/bob/adjustment", M{"points": 2.5})
		c.has("h", "bob", "105/120 112.5/120")
		c.platform.ForgetTokens()
		c.Teacher.Patch(fmt.Sprint("/contests/h/tasks/A/rubric/items/", item), M{"points": 20})
		c.has("h", "ada", "110/120 120/120")
		c.has("h", "cy", "")
		c.Teacher.Post("/contests/h/work-groups", M{"name": "pair", "members": []string{"cy"}})
		c.has("h", "cy", "120/120")
		c.Teacher.Get(c.Path+"/grades").Expect("rows.*.cells.0.points", "[120 122.5 120 0]")
		c.has("h", "bob", "105/120 112.5/120 122.5/120")

		c.Teacher.Delete("/contests/h/grades/release")
		c.has("h", "ada", "110/120 120/120 none")
		c.reports("0 0 0", "")
		if columns := c.platform.Columns(); !slices.Equal(columns, []string{"quiz", "essay", "lab", "h"}) {
			t.Errorf("the platform has the columns %v", columns)
		}
		c.Teacher.Delete(c.Path)
	})
}

func TestLatePenaltiesExtensionsAndRejudgesGoBack(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	for _, label := range []string{"quiz", "essay", "lab"} {
		c.platform.AddColumn(M{"label": label, "resourceLinkId": "link-" + label})
	}
	c.platform.AddColumn(M{"label": "Theirs", "resourceLinkId": "link-h"})
	c.Teacher.Patch("/contests/h", M{"due_at": time.Now().Add(-time.Hour), "ends_at": time.Now().Add(time.Hour), "late_percent": []int{25}})
	c.student("ada").Submit("h", "A")
	c.student("bob")
	c.Judge(spec.Accepted)
	c.Teacher.Put("/contests/h/grades/release", M{})
	c.has("Theirs", "ada", "75/100")
	c.Teacher.Put("/contests/h/extensions/ada", M{"days": 1})
	c.has("Theirs", "ada", "75/100 100/100")

	batch := c.Teacher.Post("/contests/h/rejudges", M{"reason": "A test was wrong."}).Text("id")
	c.Judge(spec.WrongAnswer)
	c.Teacher.Post("/rejudges/"+batch+"/apply", M{})
	c.has("Theirs", "ada", "75/100 100/100 0/100")

	// Nothing handed in is a 0 once the time is over, which no request marks.
	c.has("Theirs", "bob", "")
	c.Teacher.Patch("/contests/h", M{"ends_at": time.Now().Add(time.Second)})
	c.has("Theirs", "bob", "0/100")

	// Sending again looks the column up anew, also if all that is left to send is an empty grade.
	c.platform.Refuse("bob", 403)
	c.Teacher.Delete("/contests/h/grades/release")
	c.reports("0 0 1", "403 Forbidden")
	c.platform.Refuse("bob", 0)
	c.Teacher.Post(c.Path+"/lms/homework/h/resend", M{})
	c.has("Theirs", "bob", "0/100 none")
}

func TestHiddenTestsPointsLeaveOnlyWhenTheirStudentSeesThem(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	c.Homework("hidden", nil)
	c.Teacher.Post("/problems/blank", M{"slug": "p", "title": "P", "kind": "batch"})
	result := job.Result{Verdict: spec.Accepted, Score: spec.FullScore}
	for i, shown := range []spec.Shown{spec.ShownAlways, spec.ShownAfterDue, spec.ShownAfterRelease, spec.ShownNever} {
		points := spec.Score(i+1) * 10
		c.Teacher.Post("/problems/p/subtasks", M{"name": shown, "points": int(points), "shown": shown})
		c.Teacher.Put("/problems/p/tests", M{"name": shown, "subtask": shown, "input": string(shown), "answer": "1"})
		result.Tests = append(result.Tests, job.TestResult{Name: string(shown), Verdict: spec.Accepted, Score: points * spec.Point})
		result.Subtasks = append(result.Subtasks, points*spec.Point)
	}
	c.Teacher.Post("/contests/hidden/tasks", M{"problem": "p"})
	for _, name := range []string{"ada", "bob"} {
		c.student(name).Submit("hidden", "A")
		c.Record(result)
	}
	c.Teacher.Put("/contests/hidden/extensions/bob", M{"days": 1})
	c.Teacher.Patch("/contests/hidden", M{"due_at": time.Now()})
	c.Teacher.Put("/contests/hidden/grades/release", M{})
	c.has("hidden", "ada", "100/100")
	c.has("hidden", "bob", "10/100")
	c.Teacher.Patch("/contests/hidden", M{"due_at": time.Now().Add(time.Second - 24*time.Hour)})
	c.has("hidden", "bob", "10/100 100/100")
}

func TestTheTeacherSeesWhatWaitsAndWhatIsRefused(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	click := func(name string, grades any) *sitetest.Client {
		return c.click(c.platform.Launch(name, "Learner", "h", M{ltitest.GradesClaim: grades}), "/contests/h")
	}
	for _, name := range []string{"ada", "bob"} {
		click(name, nil).Submit("h", "A")
		c.Judge(spec.Accepted)
	}
	c.Teacher.Put("/contests/h/grades/release", M{})
	c.reports("0 2 0", "has not said where")

	c.platform.Refuse("bob", 422)
	click("ada", M{"lineitem": c.platform.AddColumn(M{"label": "First"})})
	c.reports("1 0 1", "422 Unprocessable Entity User not found")
	if page := c.Teacher.Page(c.Path + "/lms?homework=h"); !strings.Contains(page, "User not found") || !strings.Contains(page, "100 / 100") {
		t.Errorf("the page lacks the reason or the grade: %s", page)
	}
	click("bob", M{"lineitem": c.platform.AddColumn(M{"label": "Second"})})
	c.platform.Refuse("bob", 0)
	c.Teacher.Post(c.Path+"/lms/homework/h/resend", M{})
	c.has("First", "bob", "100/100")
	c.reports("2 0 0", "")

	// A grade that is taken back during an outage never arrives.
	c.platform.SetAway(true)
	c.Teacher.Patch("/contests/h/students/bob/adjustment", M{"points": -1})
	c.reports("1 1 0", "503 Service Unavailable")
	c.Teacher.Delete("/contests/h/grades/release")
	c.platform.SetAway(false)
	c.has("First", "bob", "100/100 none")
	c.has("Second", "bob", "")
}

func TestAChangeThatNoNodeHasReviewedGoesAfterARestart(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	id := c.student("ada").Submit("h", "A")
	c.Judge(spec.Accepted)
	c.Teacher.Put("/contests/h/grades/release", M{})
	c.has("h", "ada", "100/100")
	c.Stop()

	idle, err := site.Open(t.Context(), c.Config)
	c.Must(err)
	admin, err := idle.Accounts.FirstAdmin(t.Context())
	c.Must(err)
	homework, err := idle.Contests.BySlug(t.Context(), "h")
	c.Must(err)
	seat, err := idle.Contests.Seat(t.Context(), homework, admin)
	c.Must(err)
	c.Must(idle.Grading.Grade(t.Context(), seat, id, grading.Given{Score: new(40 * spec.Point)}))
	c.Must(idle.Close())
	c.Restart()
	c.has("h", "ada", "100/100 40/100")
}

func TestTheGradeBookExportsAsCanvasAndMoodleImport(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("cs")
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,name,email,section\nS007,Ada L,ada@example.edu,B\n"))
	c.Homework("h", M{"title": "Lab"}, "A")
	c.Homework("i", M{"title": "Lab"}, "A", "B")
	c.As("S007").Submit("h", "A")
	c.Judge(spec.Accepted)
	for layout, want := range map[string]string{
		"canvas": "Student,ID,SIS User ID,SIS Login ID,Section,Lab,Lab [i]\r\nPoints Possible,,,,,100,200\r\nAda L,,S007,S007,B,100,0\r\n",
		"moodle": "Username,ID number,Email address,Full name,Lab,Lab [i]\r\ns007,S007,ada@example.edu,Ada L,100,0\r\n",
	} {
		if got := c.Teacher.With("Accept-Language", "zh-CN").Get(c.Path + "/grades/export?layout=" + layout).Body; string(got) != "\uFEFF"+want {
			t.Errorf("for %s the book is %q", layout, got)
		}
	}
	c.Teacher.Try("GET", c.Path+"/grades/export?layout=other", nil).Refused(422, "unknown_layout")
}

func TestAMergeSendsTheGradeOfTheAccountThatStays(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := newSchool(s, "filed", "listed").linked()
		c.As("filed").Submit("h", "A")
		c.student("ada")
		c.student("bob").Submit("h", "A")
		s.Judge(spec.Accepted)
		s.Judge(spec.Accepted)
		c.platform.SetAway(true)
		c.Teacher.Put("/contests/h/grades/release", M{})
		c.reports("0 1 0", "503")
		s.Admin.Post("/users/ada/merge", M{"into": "filed"})
		c.platform.SetAway(false)
		c.has("h", "ada", "100/100")
		c.reports("2 0 0", "")
		s.Admin.Post("/users/bob/merge", M{"into": "listed"})
		c.reports("2 0 0", "")
		c.Teacher.Get(c.Path+"/lms").Expect("homework.0.grades.*.user", "[filed listed]")
	})
}
