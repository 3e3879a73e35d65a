package grading_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

func TestAGroupHandsInOnceAndGetsOneMark(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("c", "ada", "bob", "cy")
		c.Homework("h", nil, "A")
		ada, bob, cy := c.Students[0], c.Students[1], c.Students[2]
		const groups = "/contests/h/work-groups"
		c.Teacher.Try("POST", groups+"/import", sitetest.CSV("username,group\nada,Owls\nzed,Owls")).Refused(422, "not_a_student")
		c.Teacher.Post(groups+"/import", sitetest.CSV("\ufeffProject\r\nStudent ID;Team\r\nADA;Owls\r\nbob; owls\r\ncy;\r\n")).Expect("moved", 2)
		c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,name,section\nada,Ada L,Mon\nbob,Bob B,Thu"))
		bob.Get("/contests/h/work-group").Expect("name", "Owls", "members.0", "Ada L", "code", "", "may_change", false)

		ada.Submit("h", "A")
		s.Judge(spec.Accepted)
		cy.Try("GET", "/submissions/1", nil).Refused(404, "submission_not_found")
		bob.Post("/contests/h/submissions/1/regrade", M{"text": "Why?"})
		ada.Try("POST", "/contests/h/submissions/1/regrade", M{"text": "Why?"}).Refused(409, "regrade_asked")
		c.Assistant.Put("/contests/h/submissions/1/grade", M{"hand_score": -20})
		c.Assistant.Patch("/contests/h/students/bob/adjustment", M{"points": -30, "reason": "zq-absent"})
		c.Teacher.Get("/contests/h/grades?group=Thu").Expect("rows.#", 1, "rows.0.total", 80, "rows.0.members.1.total", 50)
		c.Teacher.Get("/contests/h/similarity").Expect("pairs.#", 0)
		bob.Get(c.Path+"/homework").Expect("homework.0.points", 100)
		c.Teacher.Put("/contests/h/grades/release", M{})
		bob.Get(c.Path+"/homework").Expect("homework.0.points", 50)
		if !strings.Contains(bob.Page("/contests/h"), "zq-absent") || strings.Contains(ada.Page("/contests/h"), "zq-absent") {
			t.Error("the reason of an adjustment is not its student's alone")
		}
		if export := string(c.Teacher.Get("/contests/h/grades/export").Body); !strings.Contains(export, "bob,Bob B,Thu,80,50,,,Owls,-30") {
			t.Errorf("the export has no line of bob's own:\n%s", export)
		}

		c.Teacher.Delete(c.Path + "/members/ada")
		c.Teacher.Get(c.Path+"/grades").Expect("rows.0.name", "bob", "rows.0.cells.0.points", 50)
		c.Homework("g", nil)
		c.Teacher.Post("/contests/g/work-groups/copy", M{"from": "h"}).Expect("moved", 1)
		c.Teacher.Post(groups, M{"members": []string{"bob"}})
		bob.Try("GET", "/submissions/1", nil).Refused(404, "submission_not_found")
		c.Teacher.Get("/contests/h/grades").Expect("rows.#", 2, "rows.0.members.0.total", 0)
		c.Teacher.Post(groups, M{"name": "Owls", "members": []string{"cy"}})
		cy.Get(c.Path+"/homework").Expect("homework.0.points", 80)
		rebuildsTheSame(c, "h")
		c.Teacher.Delete(c.Path)
	})
}

func TestStudentsFormGroupsUntilTheFirstHandIn(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob", "cy")
	c.Homework("h", nil, "A")
	const own = "/contests/h/work-group"
	ada := c.Students[0]
	ada.Try("POST", own, M{"name": "Owls"}).Refused(403, "groups_fixed")
	c.Teacher.Patch("/contests/h", M{"team_size": 2})
	ada.Post(own, M{"name": "Owls"})
	ada.Delete(own)
	ada.Post(own, M{"name": "Owls"})
	c.Students[1].Try("POST", own, M{"name": "owls"}).Refused(409, "name_taken")
	c.Students[1].Try("POST", own, M{"code": "guess"}).Refused(403, "wrong_invitation")

	code := ada.Get(own).Text("code")
	var both sync.WaitGroup
	for _, student := range c.Students[1:] {
		both.Go(func() { student.Try("POST", own, M{"code": code}) })
	}
	both.Wait()
	ada.Get(own).Expect("members.#", 2, "code", "")
	ada.Submit("h", "A")
	ada.Try("DELETE", own, nil).Refused(409, "groups_fixed")
	ada.Try("POST", own, M{"name": "Larks"}).Refused(409, "groups_fixed")
	rebuildsTheSame(c, "h")
}

func TestATeacherHandsInForAStudent(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", M{"due_at": time.Now().Add(-time.Hour)})
	c.Teacher.Post("/contests/h/questions", M{"title": "Why?"})
	c.Teacher.Patch("/contests/h/tasks/A", M{"attempts": 1})
	const path = "/contests/h/students/ada/submissions"
	c.Assistant.Try("POST", path, M{"task": "A", "source": "x"}).Refused(403, "not_jury")
	c.Teacher.Post(path, M{"task": "A", "source": "By mail."}).Expect("expired", true)
	for range 2 {
		c.Teacher.With("Idempotency-Key", "k").Post(path, M{"task": "A", "source": "By post.", "on_time": true}).Expect("id", 2)
	}
	c.Students[0].Get("/submissions/2").Expect("user", "ada", "handed_in_by", "c-teacher", "expired", false, "late", "")
	c.Teacher.Get("/contests/h/grades").Expect("rows.0.cells.0.submission", 2)
	if log := string(c.Teacher.Get("/contests/h/audit").Body); !strings.Contains(log, "Handed in submission 2 for ada") {
		t.Errorf("the audit log does not tell of it: %s", log)
	}
}

func TestStudentsAreToldOfTheReleaseAndStaffOfAQuestion(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob")
	c.Homework("h", nil)
	ada, bob := c.Students[0], c.Students[1]
	ada.Get("/notifications").Expect("messages.#", 0)
	for range 2 {
		c.Teacher.Put("/contests/h/grades/release", M{})
	}
	id := ada.Get("/notifications").Expect("messages.#", 1, "messages.0.url", "/contests/h").Text("messages.0.id")
	bob.Delete("/notifications/messages/" + id)
	ada.Get("/notifications").Expect("messages.#", 1)
	ada.Delete("/notifications/messages/" + id)
	ada.Get("/notifications").Expect("messages.#", 0)
	bob.Get("/notifications").Expect("messages.#", 1)
	c.Teacher.Delete("/contests/h/grades/release")

	ada.Post(c.Path+"/forum/threads", M{"title": "Help", "text": "How?"})
	c.Teacher.Post(c.Path+"/forum/threads", M{"title": "News", "text": "So."})
	c.Assistant.Get("/notifications").Expect("messages.#", 1, "messages.0.kind", "question_asked", "messages.0.title", "Help")
	c.Teacher.Delete(c.Path + "/members/" + c.Assistant.Name)
	c.Assistant.Get("/notifications").Expect("messages.#", 0)
	bob.Get("/notifications").Expect("messages.#", 0)
}

func TestASecondTeacherEditsTheCoursesQuestionsWhileTheyTeachIt(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c")
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/questions", M{"title": "Why"})
	second := c.Class("d").Teacher
	refused := func(user *sitetest.Client) {
		t.Helper()
		user.Try("PATCH", "/problems/why", M{"title": "Mine"}).Refused(404, "problem_not_found")
	}
	refused(second)
	c.Teacher.Put(c.Path+"/members/"+second.Name, M{"role": "teacher"})
	second.Patch("/problems/why", M{"title": "Why not"})
	second.Post("/contests/h/questions", M{"title": "How"})
	c.Teacher.Patch("/problems/how", M{"title": "How so"})
	refused(c.Assistant)
	second.Post(c.Path+"/copy", M{"slug": "next", "days": 365})
	c.Teacher.Delete(c.Path + "/members/" + second.Name)
	refused(second)
	c.Teacher.Put(c.Path+"/members/"+second.Name, M{"role": "teacher"})
	second.Patch("/problems/why", M{"title": "Why"})
	c.Teacher.Delete("/contests/h")
	refused(second)
}

func TestAddingAMemberAgainKeepsTheirSection(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Teacher.Put(c.Path+"/members/ada", M{"section": "Mon"})
	c.Teacher.Put(c.Path+"/members/ada", M{"role": "student"})
	c.Teacher.Get(c.Path+"/members").Expect("members.2.section", "Mon")
	c.Teacher.Patch(c.Path+"/members/ada", M{"section": nil})
	c.Teacher.Get(c.Path+"/members").Expect("members.2.section", "")
}

func TestAGroupKeepsTheQuizAnswersOfOneWhoLeavesIt(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada", "bob")
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/tasks/import", sitetest.Zip(t, sitetest.Files(map[string]string{"q.gift": "So?{T}"})))
	c.Teacher.Post("/contests/h/work-groups", M{"name": "Owls", "members": []string{"ada", "bob"}})
	ada, bob := c.Students[0], c.Students[1]
	ada.Put("/contests/h/tasks/A/answers/"+ada.Get("/contests/h/tasks/A").Text("questions.0.id"), M{"given": []string{"true"}})
	c.Teacher.Post("/contests/h/work-groups", M{"members": []string{"ada"}})
	c.Teacher.Patch("/contests/h", M{"due_at": time.Now(), "ends_at": time.Now()})
	c.Restart()
	sitetest.Eventually(t, "the answers are handed in", func() bool {
		return bob.Get(c.Path+"/homework").Text("homework.0.points") == "100"
	})
}
