package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"podium/internal/http/route"
	"podium/internal/http/server"
	"podium/internal/model/spec"
	"podium/internal/testing/sitetest"
)

// cast is one caller of each kind, for the private contest "closed", the private problem "sum" of
// the editor, the user "entrant", and the course "cs" with the homework "h". The "colleague" teaches
// another course, which the student also takes.
func cast(s *sitetest.Site) map[string]*sitetest.Client {
	class := s.Class("cs", "student")
	callers := map[string]*sitetest.Client{
		"visitor": s.Visitor, "worker": s.Worker(), "admin": s.Admin,
		"student": class.Students[0], "assistant": class.Assistant, "teacher": class.Teacher, "colleague": s.Class("other", "student").Teacher,
	}
	for _, name := range []string{"outsider", "entrant", "observer", "judge", "staff", "editor"} {
		callers[name] = s.User(name)
	}
	s.Admin.Patch("/users/staff", M{"role": "staff"})
	s.Admin.Patch("/users/editor", M{"role": "staff"})
	callers["editor"].Post("/problems/import", sitetest.Zip(s.T, sitetest.SumPackage()))
	s.Contest("closed", M{"visibility": "private"}, "A")
	s.Admin.Put("/contests/closed/jury/judge", M{"role": "judge"})
	s.Admin.Put("/contests/closed/jury/observer", M{"role": "observer"})
	s.Admin.Post("/contests/closed/registrations", M{"members": []string{"entrant"}})
	callers["entrant"].Submit("closed", "A")
	class.Homework("h", nil, "A")
	callers["student"].Submit("h", "A")
	return callers
}

// admitted says who of the cast has each level of access. It is written out, so that it does not
// share a mistake with the code.
var admitted = map[route.Access]string{
	route.Anyone:          "visitor outsider entrant observer judge staff editor admin student assistant teacher colleague",
	route.SignedIn:        "outsider entrant observer judge staff editor admin student assistant teacher colleague",
	route.Self:            "entrant admin",
	route.Staff:           "staff editor admin teacher colleague",
	route.Admin:           "admin",
	route.Worker:          "worker",
	route.ProblemReader:   "editor admin",
	route.ProblemSolver:   "editor admin",
	route.ProblemEditor:   "editor admin",
	route.Submitter:       "entrant observer judge admin",
	route.KnowsContest:    "entrant observer judge admin",
	route.Applicant:       "entrant observer judge admin",
	route.Reader:          "entrant observer judge admin",
	route.Participant:     "entrant observer judge admin",
	route.Spectator:       "entrant observer judge admin",
	route.Grader:          "judge admin",
	route.CourseMember:    "student assistant teacher admin",
	route.CourseAssistant: "assistant teacher admin",
	route.CourseTeacher:   "teacher admin",
	route.Observer:        "observer judge admin",
	route.Judge:           "judge admin",
}

// admittedToHomework is admitted for the routes of a contest that is a course's homework.
var admittedToHomework = map[route.Access]string{
	route.KnowsContest: "student assistant teacher admin",
	route.Applicant:    "student assistant teacher admin",
	route.Reader:       "student assistant teacher admin",
	route.Participant:  "student assistant teacher admin",
	route.Spectator:    "assistant teacher admin",
	route.Observer:     "assistant teacher admin",
	route.Grader:       "assistant teacher admin",
	route.Judge:        "teacher admin",
}

var wildcard = regexp.MustCompile(`\{([\w$]+)(?:\.\.\.)?\}`)

// fill puts values into a route's wildcards, and the fallback where there is none.
func fill(pattern string, values map[string]string, fallback string) string {
	return wildcard.ReplaceAllStringFunc(pattern, func(match string) string {
		name := wildcard.FindStringSubmatch(match)[1]
		if value, ok := values[name]; ok || name == "$" {
			return value
		}
		return fallback
	})
}

// door is a route with its wildcards filled, and who of the cast may pass.
type door struct {
	method, path string
	allowed      []string
}

// doors returns every route, and those of a contest a second time for the homework.
func doors(s *sitetest.Site) (all []door) {
	for _, r := range server.Routes(s.Site).Routes() {
		allowed, known := admitted[r.Access]
		if !known {
			s.T.Fatalf("%s %s has the access %d, which this test does not know", r.Method, r.Path, r.Access)
		}
		values := map[string]string{"contest": "closed", "problem": "sum", "user": "entrant", "label": "A", "course": "cs"}
		all = append(all, door{r.Method, fill(r.Path, values, "1"), strings.Fields(allowed)})
		if strings.Contains(r.Path, "{contest}") {
			values["contest"], values["user"] = "h", "student"
			all = append(all, door{r.Method, fill(r.Path, values, "2"), strings.Fields(admittedToHomework[r.Access])})
		}
	}
	return all
}

// isSocket tells the routes that answer only a WebSocket handshake.
func isSocket(reply sitetest.Reply) bool { return reply.Status == http.StatusUpgradeRequired }

func TestNoRouteLetsTheWrongCallerIn(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	callers := cast(s)
	_, writesBefore := s.DB.Queries()
	for _, d := range doors(s) {
		for name, caller := range callers {
			if slices.Contains(d.allowed, name) {
				continue
			}
			reply := caller.Fetch(d.method, d.path, M{})
			sentToSignIn := reply.Status == http.StatusSeeOther && strings.HasPrefix(reply.Header.Get("Location"), "/sign-in")
			if !sentToSignIn && !slices.Contains([]int{401, 403, 404}, reply.Status) {
				t.Errorf("%s %s lets the %s in: %d %.200s", d.method, d.path, name, reply.Status, reply.Body)
			}
		}
	}
	if _, writes := s.DB.Queries(); writes != writesBefore {
		t.Errorf("refused calls made %d writes", writes-writesBefore)
	}
}

func TestEveryRouteThatReadsAnswersTheRightCallers(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		callers := cast(s)
		s.Judge(spec.Accepted)
		s.Judge(spec.WrongAnswer)
		for _, d := range doors(s) {
			for _, name := range d.allowed {
				if d.method != http.MethodGet {
					break
				}
				reply := callers[name].Fetch(d.method, d.path+"?stream=false", nil)
				lockedOut := slices.Contains([]string{
					"signed_out", "contest_not_found", "problem_not_found", "course_not_found", "not_staff", "not_admin", "not_assistant", "not_teacher",
				}, reply.Text("code"))
				if reply.Status == 0 || reply.Status >= 500 || lockedOut {
					t.Errorf("GET %s fails the %s: %d %.300s", d.path, name, reply.Status, reply.Body)
				}
			}
		}
	})
}

// TestNoRouteDeclaresLessThanItsPathNeeds catches a route that enforces a level which is too low.
func TestNoRouteDeclaresLessThanItsPathNeeds(t *testing.T) {
	t.Parallel()
	visitorsMayWrite := regexp.MustCompile(
		`^/api/v1/(session|sign-up|setup|password|unsubscribe$)|^/(lti/login|lti/launch|sign-in/saml|unsubscribe)$`)
	for _, r := range server.Routes(sitetest.Start(t).Site).Routes() {
		writes := r.Method != http.MethodGet && r.Method != ""
		var wrong bool
		switch {
		case strings.HasPrefix(r.Path, "/admin"):
			wrong = r.Access != route.Admin
		case strings.HasPrefix(r.Path, "/api/v1/queue"):
			wrong = r.Access != route.Worker
		case strings.Contains(r.Path, "{contest}/jury"):
			wrong = r.Access != route.Judge && (writes || r.Access != route.Observer)
		case strings.Contains(r.Path, "{course}"):
			wrong = r.Access < route.CourseMember || r.Access > route.CourseTeacher ||
				writes && r.Access != route.CourseTeacher && !strings.HasSuffix(r.Path, "/forum/threads")
		case strings.Contains(r.Path, "{contest}"):
			wrong = r.Access < route.KnowsContest || writes && r.Access.OpenToVisitors()
		case writes:
			wrong = r.Access.OpenToVisitors() && !visitorsMayWrite.MatchString(r.Path)
		}
		if r.CrossOrigin && r.Path != "/lti/login" && r.Path != "/lti/launch" && r.Path != "/sign-in/saml" {
			t.Errorf("%s %s takes forms from other sites", r.Method, r.Path)
		}
		if wrong {
			t.Errorf("%s %s has the access %d", r.Method, r.Path, r.Access)
		}
	}
}
