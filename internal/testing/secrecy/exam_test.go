package secrecy

import (
	"fmt"
	"regexp"
	"testing"
	"time"

	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// newClass returns a course with the homework "old", and its students ada and bob.
func newClass(t *testing.T) (c *sitetest.Class, ada, bob *sitetest.Client) {
	t.Parallel()
	c = sitetest.Start(t).Class("cs", "ada", "bob")
	c.Homework("old", M{"due_at": in(day)}, "A")
	return c, c.Students[0], c.Students[1]
}

func setExam(c *sitetest.Class, settings M) {
	settings["exam"], settings["starts_at"], settings["due_at"], settings["ends_at"] = true, in(-time.Hour), nil, in(time.Hour)
	c.Homework("exam", settings, "A")
}

func TestAnExamClosesOlderClarificationsAndAllElseThatDoesNotDeclareOtherwise(t *testing.T) {
	c, ada, _ := newClass(t)
	ada.Post("/contests/old/clarifications", M{"text": "zqnotes"})
	ada.Post("/users/ada/tokens", M{"label": "zqnotes"})
	notes := []string{"/contests/old/clarifications", "/api/v1/contests/old/clarifications", "/settings", "/api/v1/users/ada/tokens"}
	shows(t, ada, "zqnotes", notes...)
	socket := ada.Socket("/contests/old/notices")
	setExam(c, M{})
	hides(t, ada, "zqnotes", notes...)

	for _, page := range []string{"/", "/courses", c.Path, "/contests/old", "/contests/old/tasks/A", "/contests/exam/clarifications"} {
		ada.Page(page)
	}
	hides(t, ada, `href="/contests/old/clarifications"`, "/contests/old")
	ada.Submit("old", "A")
	c.Judge(spec.Accepted)
	socket.Until("verdict")
}

func TestAnExamKeepsTheEditorFromTheDraftOfOlderHomework(t *testing.T) {
	c, ada, _ := newClass(t)
	draft := func() string {
		return regexp.MustCompile(`data-draft="[^"]+"`).FindString(ada.Page("/contests/old/tasks/A"))
	}
	before := draft()
	setExam(c, M{})
	if during := draft(); during == "" || during == before {
		t.Errorf("the draft is kept under %s before the exam, and under %s during it", before, during)
	}
	c.Teacher.Patch("/contests/exam", M{"ends_at": time.Now()})
	if draft() != before {
		t.Error("the draft is not back after the exam")
	}
}

func TestAnExamClosesAContestThatTheStudentObserves(t *testing.T) {
	c, ada, _ := newClass(t)
	older := fmt.Sprint("/submissions/", ada.Submit("old", "A"))
	c.Teacher.Put("/contests/old/jury/ada", M{"role": "observer"})
	setExam(c, M{})
	for _, path := range []string{older, older + "/files", "/contests/old/sources", "/contests/old/submissions", "/contests/old/tasks/A"} {
		ada.Try("GET", path, nil).Refused(403, "sitting_exam")
	}
}

func TestAnExamsSubmissionsAndRunsAreReadOnlyFromItsAddresses(t *testing.T) {
	c, ada, bob := newClass(t)
	setExam(c, M{})
	sent := fmt.Sprint("/submissions/", ada.Submit("exam", "A"))
	run := "/runs/" + ada.Post("/contests/exam/runs", M{"task": "A", "language": "cpp", "source": "x"}).Text("id")
	ada.Get(run)
	c.Teacher.Patch("/contests/exam", M{"networks": []string{"192.0.2.0/24"}})
	for _, path := range []string{sent, sent + "/files", sent + "/files/main.cpp", sent + "/feedback", run} {
		ada.Try("GET", path, nil).Refused(403, "wrong_network")
	}
	hides(t, ada, "scanf", sent)
	bob.Try("GET", sent, nil).Refused(404, "submission_not_found")
	c.Assistant.Get(sent + "/files")
	ada.Submit("old", "A")
}

func TestAnnouncementsWaitForTheTimer(t *testing.T) {
	c, ada, _ := newClass(t)
	c.Homework("exam", M{"exam": true, "timer_minutes": 30, "starts_at": in(time.Minute)}, "A")
	c.Teacher.Post("/contests/exam/announcements", M{"text": "zqroom"})
	c.Teacher.Patch("/contests/exam", M{"starts_at": time.Now()})
	c.Teacher.Post("/contests/exam/announcements", M{"text": "zqerratum"})
	paths := []string{"/contests/exam/clarifications", "/api/v1/contests/exam/clarifications", "/api/v1/contests/exam/clarifications/latest"}
	hides(t, ada, "zqerratum", paths...)
	shows(t, ada, "zqroom", paths...)
	ada.Post("/contests/exam/timer", M{})
	shows(t, ada, "zqerratum", paths...)
}

func TestARunFromBeforeTheTimerIsClosed(t *testing.T) {
	c, ada, _ := newClass(t)
	setExam(c, M{"timer_minutes": 30})
	run := "/runs/" + ada.Post("/contests/old/runs", M{"task": "A", "language": "cpp", "source": "x"}).Text("id")
	ada.Get(run)
	ada.Post("/contests/exam/timer", M{})
	ada.Try("GET", run, nil).Refused(404, "run_not_found")
}

func TestThePaperWaitsForTheLastMakeUp(t *testing.T) {
	c, ada, bob := newClass(t)
	setExam(c, M{"timer_minutes": 30})
	c.Teacher.Put("/contests/exam/extensions/ada", M{"days": 1})
	c.Teacher.Patch("/contests/exam", M{"ends_at": time.Now()})
	bob.Try("GET", "/contests/exam/tasks/A", nil).Refused(404, "task_not_found")
	ada.Post("/contests/exam/timer", M{})
	ada.Get("/contests/exam/tasks/A")
	c.Teacher.Patch("/contests/exam", M{"ends_at": time.Now()})
	c.Teacher.Patch("/contests/exam/entrants/"+ada.Get("/contests/exam").Text("entrant"), M{"extra_minutes": 0})
	bob.Get("/contests/exam/tasks/A")
}

func TestATakeHomeExamIsClosedDuringOneThatEndsSooner(t *testing.T) {
	c, ada, _ := newClass(t)
	c.Homework("home", M{"exam": true, "due_at": in(3 * day)}, "A")
	notes := fmt.Sprint("/submissions/", ada.Submit("home", "A"))
	ada.Get(notes)
	setExam(c, M{})
	ada.Try("GET", notes, nil).Refused(403, "sitting_exam")
	ada.Submit("home", "A")
}

func isFree(user *sitetest.Client) bool { return user.Try("GET", "/forum/threads", nil).Status == 200 }

func TestAnExamBindsAStrangerOnlyOnceTheyOpenItsTasks(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := s.Class("cs", "ada")
		ada, judge := c.Students[0], staff(s, "judge")
		trap := host(judge, "trap", M{"exam": true, "ends_at": in(3650 * day)})
		judge.Post(trap+"/tasks/import", sitetest.Zip(t, sitetest.SumPackage()))
		judge.Post(trap+"/registrations", M{"members": []string{"ada"}})
		judge.Post(trap+"/registrations", M{"members": []string{c.Teacher.Name}})
		other := s.Class("other", "ada")
		other.Homework("exam", M{"exam": true}, "A")
		ada.Get("/search?q=sum")
		ada.Page(trap)
		ada.With("Accept", "image/avif,image/webp,*/*").Try("GET", trap+"/tasks/A", nil)
		if !isFree(ada) || !isFree(c.Teacher) {
			t.Fatal("a stranger's exam binds")
		}
		ada.Get("/contests/exam/tasks/A")
		if isFree(ada) {
			t.Error("the exam does not bind one who has opened it")
		}
		other.Teacher.Patch("/contests/exam", M{"starts_at": time.Now()})
		if !isFree(ada) {
			t.Error("moving the exam binds her again")
		}
	})
}

func TestAnExamBindsThoseWhoJoinedOrWereListedButNotBeyondAWeek(t *testing.T) {
	c, ada, _ := newClass(t)
	joiner, entrant := c.User("joiner"), c.User("entrant")
	joiner.Post("/courses/join", M{"code": c.Teacher.Patch(c.Path, M{"joinable": true}).Text("join_code")})
	c.Teacher.Put(c.Path+"/members/joiner", M{"section": "B"})
	setExam(c, M{})
	open := host(c.Teacher, "open", M{"exam": true})
	entrant.Post(open+"/entrants", M{})
	c.Teacher.Post(open+"/entrants/import", sitetest.CSV("username,name\nlisted,Listed\n"))
	for _, user := range []*sitetest.Client{ada, joiner, entrant, c.As("listed")} {
		if isFree(user) {
			t.Errorf("%s is not bound", user.Name)
		}
	}
	for _, began := range []time.Duration{7*day - time.Minute, 7*day + time.Minute} {
		c.Teacher.Patch("/contests/exam/entrants/"+ada.Get("/contests/exam").Text("entrant"), M{"starts_at": in(-began)})
		if free := began > 7*day; isFree(ada) != free {
			t.Errorf("%s after her start, free is %t", began, !free)
		}
	}
}

func TestMovingAStartDoesNotRenewTheWeek(t *testing.T) {
	for name, move := range map[string]func(c *sitetest.Class, own string){
		"the exam's": func(c *sitetest.Class, _ string) {
			c.Teacher.Patch("/contests/exam", M{"starts_at": in(-6 * day)})
			c.Teacher.Patch("/contests/exam", M{"exam": false})
			c.Teacher.Patch("/contests/exam", M{"exam": true, "starts_at": in(-time.Minute), "ends_at": in(2 * day)})
		},
		"her own": func(c *sitetest.Class, own string) {
			c.Teacher.Patch(own, M{"starts_at": in(-8 * day)})
			c.Teacher.Patch(own, M{"starts_at": in(-2 * time.Hour)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, ada, _ := newClass(t)
			setExam(c, M{})
			c.Teacher.Patch("/contests/exam", M{"starts_at": in(-time.Minute)})
			if isFree(ada) {
				t.Fatal("a move within the week frees her")
			}
			move(c, "/contests/exam/entrants/"+ada.Get("/contests/exam").Text("entrant"))
			if !isFree(ada) {
				t.Error("the week began again")
			}
			ada.Get("/contests/exam/tasks/A")
			if isFree(ada) {
				t.Error("the exam does not bind her once she has opened it")
			}
		})
	}
}

func TestSharedAddressesLeaveOutSignInsFromBeforeTheEntry(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	judge := staff(s, "judge")
	trap := host(judge, "trap", nil)
	for _, name := range []string{"ada", "bob"} {
		s.Visitor.Post("/sign-up", M{"name": name, "password": password})
		judge.Post(trap+"/registrations", M{"members": []string{name}})
	}
	judge.Get(trap+"/shared-addresses").Expect("addresses.#", 0)
	for _, name := range []string{"ada", "bob"} {
		s.Visitor.Post("/session", M{"name": name, "password": password})
	}
	judge.Get(trap+"/shared-addresses").Expect("addresses.0.entrants", 2)
}
