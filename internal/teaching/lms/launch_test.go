package lms_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"podium/internal/testing/ltitest"
	"podium/internal/testing/sitetest"
)

type M = sitetest.M

// school is a site with a registered platform, and the course cs with the homework h.
type school struct {
	*sitetest.Class
	platform   *ltitest.Platform
	platformID int64
}

func newSchool(s *sitetest.Site, students ...string) *school {
	c := &school{Class: s.Class("cs", students...), platform: ltitest.Start(s.T, s.URL)}
	c.Homework("h", nil, "A")
	c.platformID = s.Admin.Post("/lti/platforms", c.platform.Registration()).Int("id")
	return c
}

func (c *school) linked() *school {
	c.Teacher.Put(c.Path+"/lms", M{"platform": c.platformID, "context_id": ltitest.ContextID})
	return c
}

func form(values url.Values) sitetest.Upload {
	return sitetest.Upload{Type: "application/x-www-form-urlencoded", Content: []byte(values.Encode())}
}

func cookiesOf(reply sitetest.Reply) string {
	var pairs []string
	for _, cookie := range (&http.Response{Header: reply.Header}).Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; ")
}

// attempt is a browser between the login and the launch.
type attempt struct {
	browser      *sitetest.Client
	state, nonce string
	cookies      string
}

func (c *school) begin() attempt {
	browser := c.Visitor.With("Sec-Fetch-Site", "cross-site")
	reply := browser.Fetch("POST", "/lti/login", form(url.Values{"iss": {c.platform.URL}, "login_hint": {"hint"}}))
	auth, err := url.Parse(reply.Header.Get("Location"))
	if err != nil || reply.Status != http.StatusFound {
		c.T.Errorf("the login gave %d %s", reply.Status, reply.Body)
	}
	c.platform.CheckRequest(auth.Query())
	return attempt{browser.With("Cookie", cookiesOf(reply)), auth.Query().Get("state"), auth.Query().Get("nonce"), cookiesOf(reply)}
}

func (a attempt) finish(token string) sitetest.Reply {
	return a.browser.Fetch("POST", "/lti/launch", form(url.Values{"id_token": {token}, "state": {a.state}}))
}

func (c *school) try(claims M) sitetest.Reply {
	begun := c.begin()
	all := M{"nonce": begun.nonce}
	maps.Copy(all, claims)
	return begun.finish(c.platform.Sign(all, true))
}

// click launches, expects to be sent to a page, and returns the browser.
func (c *school) click(claims M, page string) *sitetest.Client {
	c.T.Helper()
	reply := c.try(claims)
	if reply.Status != http.StatusSeeOther || reply.Header.Get("Location") != page {
		c.T.Fatalf("the launch gave %d %q, want %s: %s", reply.Status, reply.Header.Get("Location"), page, reply.Body)
	}
	return c.Visitor.With("Cookie", cookiesOf(reply))
}

func (c *school) student(name string) *sitetest.Client {
	c.T.Helper()
	return c.click(c.platform.Launch(name, "Learner", "h", nil), "/contests/h")
}

func refused(t testing.TB, what string, reply sitetest.Reply, words string) {
	t.Helper()
	if reply.Status < 400 || reply.Status >= 500 || strings.Contains(cookiesOf(reply), "podium_session") ||
		!strings.Contains(string(reply.Body), words) {
		t.Errorf("%s gave %d, want a refusal with %q: %s", what, reply.Status, words, reply.Body)
	}
}

func TestALaunchSignsAStudentIntoTheHomeworkAndTakesOverNoAccount(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		c := newSchool(s)
		c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\nada,ada@example.edu\n"))
		refused(t, "a launch before the link", c.try(c.platform.Launch("ada", "Learner", "h", nil)), "has not been set up")
		c.linked()

		var clicks sync.WaitGroup
		for range 3 {
			clicks.Go(func() {
				if reply := c.try(c.platform.Launch("ada", "Learner", "h", M{"email_verified": true})); reply.Status != http.StatusSeeOther {
					t.Errorf("one of three clicks at once gave %d %s", reply.Status, reply.Body)
				}
			})
		}
		clicks.Wait()
		ada := c.student("ada")
		ada.Get("/session").Expect("name", "ada-2", "display_name", "ADA", "role", "member")
		ada.Submit("h", "A")
		c.Teacher.Get(c.Path+"/members").Expect("members.*.name", "[cs-teacher cs-assistant ada ada-2]")

		bare := M{"name": nil, "email": nil, ltitest.Claim + "context": nil, ltitest.GradesClaim: nil, ltitest.RosterClaim: nil}
		bare["aud"], bare[ltitest.Claim+"roles"] = []string{ltitest.ClientID}, []string{}
		c.click(c.platform.Launch("bob", "", "H", bare), "/contests/h").Get(c.Path).Expect("role", "student")
		c.click(c.platform.Launch("cy", "Learner", "", M{ltitest.Claim + "custom": []int{}}), c.Path)

		c.Class.Site.Class("other").Homework("theirs", nil)
		stray := c.click(c.platform.Launch("ada", "Learner", "theirs", nil), c.Path+"?stray_link=true")
		stray.Try("GET", "/contests/theirs", nil).Refused(404, "contest_not_found")
	})
}

func TestALaunchIsRefusedUnlessAllOfItIsRight(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	hour := time.Hour.Seconds()
	for words, changes := range map[string][]M{
		"No platform is registered": {{"iss": "https://other.example"}, {"aud": "other"}, {"azp": "other"}},
		"which tool":                {{"aud": []string{ltitest.ClientID, "other"}}, {ltitest.Claim + "deployment_id": nil}},
		"another tool":              {{"aud": "other", "azp": ltitest.ClientID}},
		"is not registered here":    {{ltitest.Claim + "deployment_id": "other"}},
		"has expired":               {{"exp": time.Now().Unix() - 60}, {"exp": nil}, {"iat": float64(time.Now().Unix()) + hour}},
		"has been used":             {{"nonce": "other"}},
		"takes only launches":       {{ltitest.Claim + "version": "1.1"}, {ltitest.Claim + "message_type": "LtiStartProctoring"}},
		"who you are":               {{"sub": nil}},
		"no student, assistant":     {{ltitest.Claim + "roles": []string{ltitest.Role + "Mentor"}}},
		"teacher of this course":    {{ltitest.Claim + "roles": []string{"http://purl.imsglobal.org/vocab/lis/v2/institution/person#Student"}}},
		"Only the course":           {c.platform.DeepLinking()},
	} {
		for _, change := range changes {
			refused(t, fmt.Sprint(change), c.try(c.platform.Launch("eve", "Learner", "h", change)), words)
		}
	}
	begun, other := c.begin(), c.begin()
	claims := c.platform.Launch("eve", "Learner", "h", M{"nonce": begun.nonce})
	token := c.platform.Sign(claims, true)
	refused(t, "another key", begun.finish(c.platform.Sign(claims, false)), "not signed with")
	refused(t, "no signature", begun.finish("eyJhbGciOiJub25lIn0."+strings.Split(token, ".")[1]+"."), "not a signed launch")
	refused(t, "another state", other.finish(token), "another browser")
	refused(t, "another browser", attempt{browser: c.Visitor, state: begun.state}.finish(token), "another browser")
	c.Admin.Try("GET", "/users/eve", nil).Refused(404, "user_not_found")

	if reply := begun.finish(token); reply.Status != http.StatusSeeOther {
		t.Fatalf("the right launch gave %d", reply.Status)
	}
	c.Restart()
	refused(t, "a replay", begun.finish(token), "has been used")
	c.click(c.platform.Launch("eve", "Learner", "h", M{"aud": []string{"other", ltitest.ClientID}, "azp": ltitest.ClientID}), "/contests/h")

	begun = c.begin()
	old := c.platform.Sign(c.platform.Launch("eve", "Learner", "h", M{"nonce": begun.nonce}), true)
	c.platform.ChangeKey()
	c.student("eve")
	refused(t, "a withdrawn key", begun.finish(old), "not signed with")
}

func TestOnlyTheLaunchIsOpenToOtherSites(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	login := "/lti/login?" + url.Values{"iss": {c.platform.URL}, "login_hint": {"hint"}}.Encode()
	framed := c.Teacher.With("Sec-Fetch-Dest", "iframe").Fetch("GET", login, nil)
	if body := string(framed.Body); !strings.Contains(body, `target="_blank"`) || strings.Contains(body, c.Teacher.Name) ||
		!strings.Contains(framed.Header.Get("Content-Security-Policy"), "frame-ancestors *") || cookiesOf(framed) != "" {
		t.Errorf("in a frame the login gives %v %s", framed.Header, body)
	}
	for _, page := range []string{"/lti/choose", c.Path, c.Path + "/lms", "/contests/h"} {
		policy := c.Teacher.Fetch("GET", page, nil).Header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "frame-ancestors 'none'") {
			t.Errorf("%s has the policy %s", page, policy)
		}
	}
	for _, path := range []string{"/session/lti", "/lti/deep-links"} {
		c.Teacher.With("Sec-Fetch-Site", "cross-site").Try("POST", path, M{}).Refused(403, "cross_origin")
	}
	secure := c.Visitor.With("X-Forwarded-Proto", "https").Fetch("GET", login, nil).Header.Get("Set-Cookie")
	if !strings.Contains(secure, "Secure; SameSite=None") {
		t.Errorf("behind HTTPS the cookie is %s", secure)
	}
}

func TestRolesFollowThePlatformWhenTheyChangeThere(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	is := func(role string, roles ...string) {
		t.Helper()
		browser := c.click(c.platform.Launch("tess", "", "h", M{ltitest.Claim + "roles": roles}), "/contests/h")
		browser.Get(c.Path).Expect("role", role)
		browser.Get("/session").Expect("role", "member")
	}
	const learner, instructor = ltitest.Role + "Learner", ltitest.Role + "Instructor"
	is("student", learner, "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor")
	c.Teacher.Put(c.Path+"/members/tess", M{"role": "assistant"})
	is("assistant", learner)
	is("teacher", instructor)
	is("assistant", instructor, "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant")
	is("student", "Learner")
	const beneath = "http://purl.imsglobal.org/vocab/lis/v2/membership/"
	is("assistant", instructor, beneath+"Instructor#TeachingAssistantSection")
	is("student", beneath+"Learner#Instructor")
	is("teacher", beneath+"Instructor#Lecturer")
	is("assistant", beneath+"Instructor#Grader")
}

func TestATeachersFirstLaunchMakesOrLinksACourse(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := newSchool(s)
		first := c.click(c.platform.Launch("tess", "Instructor", "", nil), "/lti/choose")
		first.Try("GET", "/session", nil).Refused(401, "signed_out")
		first.Try("POST", "/session/lti", M{"course": "cs"}).Refused(404, "course_not_found")
		c.Visitor.Try("POST", "/session/lti", M{}).Refused(403, "launch_expired")
		made := first.Post("/session/lti", M{}).Expect("path", "/courses/cs-101")
		first.Try("POST", "/session/lti", M{}).Refused(403, "launch_expired")
		tess := c.Visitor.With("Cookie", cookiesOf(made))
		tess.Get("/session").Expect("name", "tess", "role", "staff")
		tess.Get("/courses/cs-101").Expect("title", "Programming", "role", "teacher")
		c.Teacher.Try("PUT", c.Path+"/lms", M{"platform": c.platformID, "context_id": ltitest.ContextID}).Refused(409, "context_taken")
		tess.Delete("/courses/cs-101")

		// A teacher who is signed in keeps their account, and goes on to choose homework.
		linking := c.click(c.platform.Launch("tom", "Instructor", "", c.platform.DeepLinking()), "/lti/choose")
		tom := linking.With("Authorization", "Bearer "+c.Teacher.Token)
		linking.With("Authorization", "Bearer "+c.Assistant.Token).Try("POST", "/session/lti", M{"course": "cs"}).Refused(403, "not_teacher")
		tom.Post("/session/lti", M{"course": "cs"}).Expect("path", "/lti/choose")
		tom.Try("POST", "/lti/deep-links", M{"homework": []string{"other"}}).Refused(404, "contest_not_found")
		tom.Post("/lti/deep-links", M{"homework": []string{"h"}}).Expect("url", c.platform.URL+"/links")
		c.click(c.platform.Launch("tom", "Instructor", "h", nil), "/contests/h").Get("/session").Expect("name", "cs-teacher")

		c.Admin.Delete(fmt.Sprint("/lti/platforms/", c.platformID))
		c.Teacher.Try("GET", c.Path+"/lms", nil).Refused(404, "not_linked")
	})
}

func TestATeachersWaitingLaunchIsNotForTheNextAtTheirBrowser(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t), "eve").linked()
	c.click(c.platform.Launch("tess", "Instructor", "", nil), c.Path)
	waiting := c.click(c.platform.Launch("tess", "Instructor", "", M{ltitest.Claim + "context": M{"id": "second"}}), "/lti/choose")
	waiting.With("Authorization", "Bearer "+c.As("eve").Token).Try("POST", "/session/lti", M{}).Refused(403, "launch_expired")
	waiting.Post("/session/lti", M{}).Expect("path", "/courses/second")
}

func TestABrowserKeepsItsSessionFromLaunchToLaunchAndGivesItsCodeOnce(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	launch := func(name, cookies string) (browser *sitetest.Client, kept string) {
		begun := c.begin()
		begun.browser = c.Visitor.With("Cookie", begun.cookies+"; "+cookies)
		reply := begun.finish(c.platform.Sign(c.platform.Launch(name, "Learner", "h", M{"nonce": begun.nonce}), true))
		return c.Visitor.With("Cookie", cookiesOf(reply)), regexp.MustCompile(`podium_launched=\w+`).FindString(cookiesOf(reply))
	}
	first, kept := launch("ada", "")
	const secret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	code, err := totp.GenerateCode(secret, time.Now())
	c.Must(err)
	first.Post("/session/second-factor", M{"secret": secret, "code": code})

	again, _ := launch("ada", kept)
	again.Get("/users/ada/sessions").Expect("sessions.#", 1)
	elsewhere, _ := launch("ada", "")
	elsewhere.Try("GET", "/session", nil).Refused(401, "second_factor_needed")
	next, _ := launch("bob", kept)
	next.Get("/session").Expect("name", "bob")
	again.Delete("/session")
	signedOut, _ := launch("ada", kept)
	signedOut.Try("GET", "/session", nil).Refused(401, "second_factor_needed")
}

func TestAPlatformRegistersItselfOnceWithAnAdministratorsLink(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	c := &school{Class: s.Class("cs"), platform: ltitest.Start(t, s.URL)}
	link := strings.TrimPrefix(s.Admin.Post("/lti/registration-links", M{}).Text("url"), s.URL)
	open := func(link, query, token string) sitetest.Reply {
		offer := url.Values{"openid_configuration": {c.platform.URL + "/configuration" + query}, "registration_token": {token}}
		return s.Visitor.Fetch("GET", link+"&"+offer.Encode(), nil)
	}
	refused(t, "a guessed link", open("/lti/register?code=x", "", "registration-token"), "has been used or has expired")
	refused(t, "another's issuer", open(link, "?issuer=https://other.example", "registration-token"), "calls itself")
	refused(t, "a wrong token", open(link, "", "wrong"), "403 Forbidden")
	open(link, "", "registration-token").OK()
	refused(t, "a used link", open(link, "", "registration-token"), "has been used or has expired")

	c.platformID = s.Admin.Get("/lti/platforms").Expect("platforms.#", 1, "platforms.0.deployment_id", "").Int("platforms.0.id")
	c.linked().click(c.platform.Launch("ada", "Learner", "", nil), c.Path)
	refused(t, "a second deployment", c.try(c.platform.Launch("ada", "Learner", "", M{ltitest.Claim + "deployment_id": 2})),
		"is not registered")
	s.Admin.Try("POST", "/lti/platforms", c.platform.Registration()).Refused(409, "platform_exists")
	s.Admin.Try("PATCH", "/lti/platforms/1", M{"token_url": "http://lms.example/token"}).Refused(422, "invalid_url")
	s.Admin.Patch("/lti/platforms/1", M{"name": "Moodle"})
	c.Teacher.Get("/lti/platforms").Expect("platforms.0.name", "Moodle", "platforms.0.deployment_id", ltitest.DeploymentID)
}

func TestTheRosterFollowsThePlatformPageByPage(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(_ *testing.T, s *sitetest.Site) {
		c := newSchool(s).linked()
		c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,name,email\ns1,Old,\ns2,Gone,cy@example.edu\n"))
		s.User("outsider")
		c.Teacher.Try("POST", c.Path+"/lms/roster", nil).Refused(409, "no_roster_service")
		c.student("ada")
		_, link, _ := strings.Cut(s.Admin.Post("/users/s1/password-link", M{}).Text("path"), "#")
		known := M{"name": "s1", "password": "the teacher knows it"}
		s.Visitor.Post("/password/reset", M{"code": link, "password": known["password"]})
		learner := []string{"Learner"}
		c.platform.SetMembers(
			M{"user_id": "id-tess", "roles": []string{ltitest.Role + "Instructor"}},
			M{"user_id": "id-ada", "roles": learner, "name": "ADA", "status": "Active"},
			M{"user_id": "id-left", "roles": learner, "status": "Inactive"},
			M{"user_id": "id-bob", "roles": learner, "given_name": "Bob", "family_name": "B", "lis_person_sourcedid": "S1"},
			M{"user_id": "id-cy", "roles": []string{ltitest.Role + "Learner"}, "email": "cy@example.edu"},
			M{"user_id": 7, "roles": learner, "ext_user_username": "outsider"},
			M{"user_id": "id-cy", "roles": learner},
		)
		for _, query := range []string{"&preview=true", "&preview=true", ""} {
			c.Teacher.Get(c.Path+"/members").Expect("members.#", 5)
			s.Visitor.Post("/session", known)
			c.Teacher.Post(c.Path+"/lms/roster?remove_missing=true"+query, nil).Expect("added", 2, "changed", 1, "unchanged", 1, "removed", 1,
				"changes.*.name", "[s1 cy outsider-2 s2]", "changes.*.action", "[change create create remove]", "changes.0.tied", true)
		}
		c.Teacher.Post(c.Path+"/lms/roster", nil).Expect("unchanged", 4, "changes.#", 0)
		c.student("bob").Get("/session").Expect("name", "s1")
		s.Visitor.Try("POST", "/session", known).Refused(401, "wrong_password")
		c.platform.SetAway(true)
		c.Teacher.Try("POST", c.Path+"/lms/roster?remove_missing=true", nil).Refused(503, "platform_failed")
	})
}

func TestALaunchLeadsIntoAnExamAndOpensNothingThatTheExamCloses(t *testing.T) {
	t.Parallel()
	c := newSchool(sitetest.Start(t)).linked()
	c.Homework("exam", M{"exam": true, "starts_at": time.Now().Add(-time.Minute)}, "A")
	for range 2 {
		ada := c.click(c.platform.Launch("ada", "Learner", "exam", nil), "/contests/exam")
		ada.Page("/contests/exam/tasks/A")
		ada.Try("GET", c.Path+"/forum/threads", nil).Refused(403, "sitting_exam")
	}
}
