package secrecy

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// The tests of the problem below, each of which is a subtask of its own.
var hidingTests = []struct {
	shown  spec.Shown
	points spec.Score
}{{spec.ShownAlways, 10}, {spec.ShownAfterDue, 20}, {spec.ShownAfterRelease, 30}, {spec.ShownNever, 40}}

// hidingClass sets homework h, whose task A is the problem p with hidingTests.
func hidingClass(s *sitetest.Site, settings M) *sitetest.Class {
	c := s.Class("c", "ada", "bob")
	c.Homework("h", settings)
	c.Teacher.Post("/problems/blank", M{"slug": "p", "title": "P", "kind": "batch"})
	for _, test := range hidingTests {
		c.Teacher.Post("/problems/p/subtasks", M{"name": test.shown, "points": int(test.points), "shown": test.shown})
		c.Teacher.Put("/problems/p/tests", M{"name": test.shown, "subtask": test.shown, "input": "zq-" + test.shown, "answer": "1"})
	}
	c.Teacher.Post("/contests/h/tasks", M{"problem": "p"})
	return c
}

// passing returns a result in which the tests with a + pass, and the others take long and time out.
func passing(pattern string) job.Result {
	result := job.Result{Verdict: spec.Accepted}
	for i, test := range hidingTests {
		line := job.TestResult{Name: string(test.shown), Verdict: spec.Accepted, Score: test.points * spec.Point, TimeMS: 7, MemoryKB: 64}
		if pattern[i] != '+' {
			line.Verdict, line.Score, line.TimeMS, line.EntrantMessage, result.Verdict = spec.TimeLimit, 0, 999, "slow", spec.TimeLimit
		}
		result.Tests, result.Subtasks = append(result.Tests, line), append(result.Subtasks, line.Score)
		result.Score, result.TimeMS, result.MemoryKB = result.Score+line.Score, max(result.TimeMS, line.TimeMS), 64
	}
	return result
}

func TestHiddenTestsOpenOneAfterAnother(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := hidingClass(s, M{"ends_at": time.Now().Add(2 * time.Hour)})
		ada, bob := c.Students[0], c.Students[1]
		for _, student := range c.Students {
			student.Submit("h", "A")
			s.Record(passing("++-+"))
		}
		sees := func(student *sitetest.Client, id int, verdict string, score, lines int) sitetest.Reply {
			s.T.Helper()
			student.Get(c.Path+"/homework").Expect("homework.0.points", score)
			return student.Get(fmt.Sprint("/submissions/", id)).
				Expect("verdict", verdict, "score", score, "tests.#", lines, "subtasks.#", lines, "hidden_tests", 4-lines)
		}
		sees(ada, 1, "AC", 10, 1).Expect("provisional", true, "time_ms", 7)
		c.Assistant.Get("/submissions/1").Expect("verdict", "TLE", "score", 70, "tests.#", 4)
		c.Teacher.Get(c.Path+"/grades").Expect("rows.0.cells.0.points", 70)

		c.Teacher.Put("/contests/h/extensions/bob", M{"days": 1})
		c.Teacher.Patch("/contests/h", M{"due_at": time.Now()})
		sees(ada, 1, "AC", 30, 2)
		c.Teacher.Put("/contests/h/submissions/2/grade", M{"hand_score": -1})
		c.Teacher.Put("/contests/h/grades/release", M{})
		sees(ada, 1, "TLE", 70, 3).Expect("provisional", "", "tests.2.input", "zq-after_release\n")
		sees(bob, 2, "AC", 9, 1)
		bob.Get("/submissions/2/feedback").Expect("grade.score", 9, "breakdown.automatic", 10)

		rejudge := c.Teacher.Post("/contests/h/rejudges", M{"reason": "again"}).Text("id")
		s.Record(passing("+++-"))
		s.Record(passing("-+++"))
		c.Teacher.Post("/rejudges/"+rejudge+"/apply", M{})
		sees(ada, 1, "WA", 60, 3).Expect("time_ms", 7)
		sees(bob, 2, "TLE", 0, 1)

		c.Teacher.Patch("/problems/p/tests", M{"names": []string{"never"}, "shown": "always"})
		sees(bob, 2, "TLE", 39, 2)
		c.Teacher.Try("PATCH", "/problems/p/tests", M{"names": []string{"never"}, "shown": "soon"}).Refused(422, "invalid_shown")
		c.Teacher.Post("/contests/h/rebuild", M{}).Expect("differences.#", 0, "rows.#", 0)
	})
}

func TestAResultWithNoShownTestIsOnlyReceived(t *testing.T) {
	t.Parallel()
	c := hidingClass(sitetest.Start(t), nil)
	c.Teacher.Patch("/problems/p/tests", M{"names": []string{"always"}, "shown": "after_due"})
	c.Students[0].Submit("h", "A")
	c.Record(passing("++++"))
	c.Students[0].Get("/submissions/1").Expect("status", "done", "verdict", "", "score", "", "withheld", true, "tests.#", 0)
	c.Students[0].Submit("h", "A")
	c.Judge(spec.CompileError)
	c.Students[0].Get("/submissions/2").Expect("verdict", "CE")
}

func TestABorrowerGetsNoTestDataByPassingTheirOwnDueTime(t *testing.T) {
	t.Parallel()
	c := hidingClass(sitetest.Start(t), nil)
	c.Teacher.Patch("/problems/p", M{"public": true})
	other := c.Class("d", "eve")
	other.Homework("g", M{"due_at": time.Now().Add(-time.Hour), "ends_at": time.Now().Add(time.Hour)})
	other.Teacher.Post("/contests/g/tasks", M{"problem": "p"})
	other.Students[0].Submit("g", "A")
	c.Record(passing("----"))
	for _, caller := range []*sitetest.Client{other.Teacher, other.Students[0]} {
		shows(t, caller, "zq-always", "/submissions/1")
		hides(t, caller, "zq-after", "/submissions/1")
	}
}

// Two courses differ only in the results of hidden tests, which change which submission is the best.
func TestAStudentReadsTheSameWhateverTheHiddenTestsSay(t *testing.T) {
	t.Parallel()
	start := time.Now().Truncate(time.Hour)
	changing := regexp.MustCompile(`"(contest_)?time":"[^"]*"|\d{4}-\d\d-\d\d[T ][\d:.]+|\d\d:\d\d(:\d\d)?|\d{13,}|127\.0\.0\.1:\d+`)
	read := func(patterns ...string) map[string]string {
		c := hidingClass(sitetest.Start(t), M{"open_board": true, "starts_at": start.Add(-time.Hour), "due_at": start.Add(48 * time.Hour)})
		ada, seen := c.Students[0], map[string]string{}
		socket := ada.Socket("/contests/h/live")
		socket.Until("reset")
		for i, pattern := range patterns {
			ada.Submit("h", "A")
			c.Record(passing(pattern))
			seen[fmt.Sprint("message ", i)] = socket.Until("verdict").Text("verdict")
		}
		for _, path := range strings.Fields(`/submissions/1 /submissions/2 /contests/h/submissions /contests/h/tasks/A /contests/h/board
			/contests/h /courses /courses/c /notifications`) {
			seen[path], seen["/api/v1"+path] = ada.Page(path), string(ada.Try("GET", path, nil).Body)
		}
		for _, path := range strings.Fields(`v1/submissions/1/feedback v1/contests/h/tasks v1/courses/c/homework v1/contests/h/entrants/1
			clics/contests/h/judgements clics/contests/h/scoreboard`) {
			seen[path] = string(ada.Fetch("GET", "/api/"+path, nil).Body)
		}
		return seen
	}
	one, other := read("++++", "----"), read("+---", "-+++")
	for path := range one {
		if this, that := changing.ReplaceAllString(one[path], ""), changing.ReplaceAllString(other[path], ""); this != that {
			at := 0
			for at < min(len(this), len(that)) && this[at] == that[at] {
				at++
			}
			t.Errorf("%s differs:\n%.200s\n%.200s", path, this[max(0, at-100):], that[max(0, at-100):])
		}
	}
}

func TestImportingAPackageAgainOpensNoHiddenTest(t *testing.T) {
	t.Parallel()
	c := sitetest.Start(t).Class("c", "ada")
	c.Homework("h", nil)
	upload := func(answer string) {
		files := sitetest.Files(map[string]string{"p/1.in": "1", "p/1.out": "1", "p/2.in": "2", "p/2.out": answer})
		c.Teacher.Post("/contests/h/tasks/import?replace=true", sitetest.Zip(t, files))
	}
	upload("2")
	c.Teacher.Patch("/problems/p/tests", M{"names": []string{"2"}, "shown": "never"})
	upload("3")
	c.Teacher.Get("/contests/h/tasks").Expect("tasks.#", 1)
	shows(t, c.Teacher, `<span class="pill">Never shown`, "/problems/p/tests")
}
