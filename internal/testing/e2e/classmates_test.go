package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"podium/internal/http/server"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// classroom is the course "cs" with the homework "h", where all that ada writes or is told, and the
// hidden test, has a word with zq in it.
type classroom struct {
	*sitetest.Class
	ada, bob *sitetest.Client
	// others are those who may learn nothing of ada's work.
	others map[string]*sitetest.Client
}

const (
	adasSecrets = "zqsource zqessay zqremark zqcomment"
	allSecrets  = adasSecrets + " zqinput zqanswer"
)

func newClassroom(t *testing.T) *classroom {
	s := sitetest.Start(t)
	c := &classroom{Class: s.Class("cs", "ada", "bob")}
	c.ada, c.bob = c.Students[0], c.Students[1]
	c.others = map[string]*sitetest.Client{"classmate": c.bob, "another teacher": s.Class("other", "ada").Teacher, "visitor": s.Visitor}
	problem := sitetest.SumPackage()
	maps.Copy(problem, sitetest.Files(map[string]string{"sum/data/secret/1.in": "zqinput\n", "sum/data/secret/1.ans": "zqanswer\n"}))
	c.Homework("h", nil)
	c.Teacher.Post("/contests/h/tasks/import", sitetest.Zip(t, problem))
	c.Teacher.Post("/contests/h/questions", M{"title": "Why?"})
	c.bob.Submit("h", "A")
	c.fail(10)
	return c
}

// fail judges the next program, which fails the hidden test and has printed its input.
func (c *classroom) fail(points spec.Score) {
	c.Record(job.Result{Verdict: spec.WrongAnswer, Score: points * spec.Point, Tests: []job.TestResult{
		{Name: "sample/1", Verdict: spec.Accepted},
		{Name: "secret/1", Verdict: spec.WrongAnswer, Output: "zqinput", Errors: "zqinput", JuryMessage: "expected zqanswer"},
	}})
}

func (c *classroom) adaWorks() {
	c.ada.Post("/contests/h/submissions", M{"task": "A", "language": "cpp", "files": []M{{"name": "main.cpp", "source": "// zqsource"}}})
	c.fail(73)
	c.ada.Submit("h", "A")
	c.Judge(spec.Accepted)
	c.ada.Post("/contests/h/submissions", M{"task": "B", "source": "zqessay"})
}

func (c *classroom) gradeAda() {
	for _, id := range []string{"2", "4"} {
		c.Assistant.Put("/contests/h/submissions/"+id+"/grade", M{"score": 61, "remark": "zqremark"})
		c.Assistant.Post("/contests/h/submissions/"+id+"/comments", M{"line": 1, "text": "zqcomment"})
	}
}

// read returns what every GET route of the table gives a caller, however it is filled.
func (c *classroom) read(caller *sitetest.Client) map[string]string {
	seen := map[string]string{}
	for _, r := range server.Routes(c.Site.Site).Routes() {
		for i := 1; i <= 4 && r.Method == http.MethodGet; i++ {
			path := fill(r.Path, map[string]string{
				"course":  "cs",
				"contest": "h",
				"user":    "ada",
				"problem": []string{"sum", "sum-2"}[i/3],
				"label":   []string{"A", "B"}[i/3],
				"second":  "1",
				"name":    []string{"main.cpp", "secret/1.in"}[i%2],
			}, fmt.Sprint(i))
			for _, query := range []string{"", "&view=jury&all=true&entrant=1&user=ada&q=" + []string{"notes", "sum", "why", "ada"}[i-1]} {
				if call := path + "?stream=false" + query; seen[call] == "" {
					reply := caller.Fetch(http.MethodGet, call, nil)
					seen[call] = fmt.Sprint(reply.Status, reply.Header["Etag"], "\n", serverTime.ReplaceAllString(string(reply.Body), ""))
				}
			}
		}
	}
	return seen
}

// showing returns the calls whose replies hold a text.
func showing(seen map[string]string, text string) (calls []string) {
	for call, reply := range seen {
		if strings.Contains(reply, text) {
			calls = append(calls, call)
		}
	}
	return calls
}

func expectSame(t *testing.T, who string, before, after map[string]string) {
	t.Helper()
	for _, call := range slices.Sorted(maps.Keys(before)) {
		if before[call] != after[call] {
			t.Errorf("for the %s, %s:\n%s", who, call, firstDifference(before[call], after[call]))
		}
	}
}

func TestAStudentsWorkAndGradesChangeNoByteForAnyoneButTheStaff(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.Teacher.Put("/contests/h/grades/release", M{})
	before := map[string]map[string]string{}
	for who, other := range c.others {
		before[who] = c.read(other)
	}
	c.adaWorks()
	c.gradeAda()
	c.Teacher.Put("/contests/h/extensions/ada", M{"days": 1})
	for who, other := range c.others {
		expectSame(t, who, before[who], c.read(other))
	}
}

func TestGradesChangeNoByteForTheirStudentUntilTheRelease(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.adaWorks()
	before := c.read(c.ada)
	c.gradeAda()
	expectSame(t, "student", before, c.read(c.ada))
}

func TestEachSecretOfACourseReachesOnlyThoseItIsFor(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.adaWorks()
	c.gradeAda()
	c.Teacher.Put("/contests/h/grades/release", M{})
	// An open board shows scores, and must open nothing else.
	c.Teacher.Patch("/contests/h", M{"open_board": true})
	for caller, want := range map[*sitetest.Client]string{
		c.Teacher: allSecrets, c.Assistant: allSecrets, c.ada: adasSecrets, c.bob: "", c.others["another teacher"]: "", c.Visitor: "",
	} {
		seen := c.read(caller)
		for _, secret := range strings.Fields(allSecrets) {
			if calls := showing(seen, secret); len(calls) > 0 != strings.Contains(want, secret) {
				t.Errorf("%q finds %s at %q", caller.Name, secret, calls)
			}
		}
	}
}

func TestNoRouteShowsOlderWorkTheForumOrTheArchiveToOneWhoSitsAnExam(t *testing.T) {
	t.Parallel()
	c := newClassroom(t)
	c.adaWorks()
	c.gradeAda()
	c.Teacher.Put("/contests/h/grades/release", M{})
	c.bob.Post("/forum/threads", M{"title": "Notes zqsite", "text": "zqsite"})
	c.bob.Post(c.Path+"/forum/threads", M{"title": "Notes zqboard", "text": "zqboard"})
	c.Admin.Patch("/problems/"+c.Import(sitetest.SumPackage()), M{"title": "Notes zqarchive", "public": true})
	before := c.read(c.ada)
	c.Homework("exam", M{"exam": true}, "A")
	during := c.read(c.ada)
	for _, secret := range strings.Fields(adasSecrets + " zqsite zqboard zqarchive") {
		if len(showing(before, secret)) == 0 || len(showing(during, secret)) > 0 {
			t.Errorf("%s is at %q before the exam, and at %q during it", secret, showing(before, secret), showing(during, secret))
		}
	}
}
