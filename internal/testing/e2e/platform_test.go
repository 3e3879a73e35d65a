package e2e

import (
	"fmt"
	"strings"
	"testing"

	"podium/internal/testing/ltitest"
	"podium/internal/testing/sitetest"
	"podium/internal/testing/testenv"
)

func TestALaunchLeadsToAScoreAtThePlatformThroughAnOutageAndAKill(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "python3")
	// The course is made on a server in this process, and the binary then takes over its folder.
	s := sitetest.Start(t)
	c, platform := s.Class("cs"), ltitest.Start(t, s.URL)
	c.Homework("h", M{"title": "Sums"}, "A")
	s.Admin.Post("/lti/platforms", platform.Registration())
	s.Stop()
	serve := func() *sitetest.Process {
		server := sitetest.Spawn(t, "serve", "--data", s.Config.DataDir, "--listen", strings.TrimPrefix(s.URL, "http://"), "--slots", "1")
		if server.URL(); strings.Contains(server.Log(), "will not judge") {
			testenv.Missing(t, "this host cannot judge: %s", server.Log())
		}
		return server
	}
	server := serve()
	command := func(args ...string) string {
		return mustRun(t, append(args, "--server", s.URL, "--token", c.Teacher.Token)...)
	}

	teacher := c.Teacher.Window()
	choosing := teacher.OpenFromFrame(platform.CoursePage(platform.Launch("tess", "Instructor", "", platform.DeepLinking())))
	choosing.See("p", "You are signed in as cs-teacher")
	choosing.Fill("course", "cs")
	choosing.Click("button", "Continue")
	choosing.Click("label", "Sums")
	choosing.Eval("setTimeout(() => document.querySelector('main button').click()), true")
	sitetest.Eventually(t, "the link", func() bool {
		items, _ := platform.Links()
		return items != nil
	})
	items, framed := platform.Links()
	link := items[0].(M)
	if !framed || fmt.Sprint(link["url"], link["custom"], link["lineItem"]) !=
		s.URL+"/lti/launchmap[homework:h] map[label:Sums resourceId:h scoreMaximum:100]" {
		t.Fatalf("the platform got %v, in its frame: %v", items, framed)
	}
	graded := M{ltitest.GradesClaim: M{"lineitem": platform.AddColumn(link["lineItem"].(M))}}

	browser := s.Visitor.Window()
	student := browser.OpenFromFrame(platform.CoursePage(platform.Launch("ada", "Learner", "h", graded)))
	student.See("#contest-title", "Sums")
	student.Go("/contests/h/tasks/A")
	student.Fill("language", "python3")
	student.Write(sitetest.RightPython)
	student.Click("button", "Submit")
	student.See("#latest-submissions", "Accepted")

	platform.SetMembers(M{"user_id": "id-bob", "name": "Bob", "roles": []string{"Learner"}})
	expectText(t, command("lms", "roster", "cs", "--preview"), "New: 1.")
	teacher.Go(c.Path + "/lms")
	teacher.Click("button", "Fetch the roster")
	teacher.See("[data-preview]", "New account")
	teacher.ClickAndLoad("button", "Import")
	c.Teacher.Get(c.Path+"/members").Expect("members.#", 4)

	c.Assistant.Put("/contests/h/submissions/1/grade", M{"hand_score": -12.5})
	platform.SetAway(true)
	teacher.Go("/contests/h/jury/grading")
	teacher.Click("button", "Release the grades")
	teacher.ClickAndLoad("button.primary, button.danger", "")
	sitetest.Eventually(t, "a failed try", func() bool { return c.Teacher.Get(c.Path+"/lms").Text("homework.0.failure") != "" })
	teacher.Go(c.Path + "/lms?homework=h")
	teacher.See("#lms-grades .notice", "503 Service Unavailable")

	server.Kill()
	serve()
	platform.SetAway(false)
	sitetest.Eventually(t, "the score", func() bool { return c.Teacher.Get(c.Path+"/lms").Int("homework.0.sent") == 1 })
	if got := platform.Scores("Sums", "ada"); got != "87.5/100" {
		t.Errorf("the platform has got %q", got)
	}
	expectText(t, command("lms", "grades", "cs"), "h: 1 sent, 0 waiting, 0 refused.")
}
