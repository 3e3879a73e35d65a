package account_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"podium/internal/people/account"
	"podium/internal/testing/sitetest"
	"podium/internal/text/fault"
)

type M = sitetest.M

const password = "correct horse"

// browser returns a client with the session that a reply has set.
func browser(s *sitetest.Site, reply sitetest.Reply) *sitetest.Client {
	cookie := &http.Cookie{}
	for _, set := range (&http.Response{Header: reply.OK().Header}).Cookies() {
		if set.Name == "podium_session" {
			cookie = set
		}
	}
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		s.T.Errorf("the cookie is %v", cookie)
	}
	return s.Visitor.With("Cookie", cookie.Name+"="+cookie.Value)
}

func signUp(s *sitetest.Site, name string) *sitetest.Client {
	return browser(s, s.Visitor.Post("/sign-up", M{"name": name, "password": password}))
}

func signIn(s *sitetest.Site, name, password string) sitetest.Reply {
	return s.Visitor.Try("POST", "/session", M{"name": name, "password": password})
}

func TestSigningUpInAndOutAndChangingThePassword(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		first := signUp(s, "Ada")
		first.Get("/session").Expect("name", "Ada", "role", "member")
		s.Visitor.Try("POST", "/sign-up", M{"name": "ADA", "password": password}).Refused(409, "name_taken")
		s.Visitor.Try("POST", "/sign-up", M{"name": "bob", "password": "short"}).Refused(422, "invalid_password")
		first.Try("PATCH", "/users/ada", M{"role": "admin"}).Refused(403, "not_admin")
		signIn(s, "nobody", password).Refused(401, "wrong_password")
		signIn(s, "admin", "").Refused(401, "wrong_password")

		second := browser(s, signIn(s, "ada", password))
		second.Try("POST", "/password", M{"present": "wrong", "password": "battery staple"}).Refused(422, "wrong_password")
		second = browser(s, second.Post("/password", M{"present": password, "password": "battery staple"}))
		first.Try("GET", "/session", nil).Refused(401, "signed_out")
		signIn(s, "ada", password).Refused(401, "wrong_password")

		program := sitetest.NewClient(t, s.URL, second.Post("/users/ada/tokens", M{"label": "cli"}).Text("token"))
		second.Delete("/session")
		second.Try("GET", "/session", nil).Refused(401, "signed_out")
		program.Try("POST", "/users/admin/tokens", M{}).Refused(403, "not_self")
		program.Delete("/users/ada/tokens/" + program.Get("/users/ada/tokens").Text("tokens.0.id"))
		program.Try("GET", "/session", nil).Refused(401, "invalid_token")
	})
}

func TestTheDatabaseHoldsNoSecret(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	session := s.Visitor.Post("/sign-up", M{"name": "findable", "password": password}).Header.Get("Set-Cookie")
	_, link, _ := strings.Cut(s.Admin.Post("/users/findable/password-link", M{}).Text("path"), "#")
	cookie, err := http.ParseSetCookie(session)
	s.Must(err)
	files, _ := filepath.Glob(filepath.Join(s.Config.DataDir, "*"))
	s.Stop()
	var stored string
	for _, file := range files {
		content, _ := os.ReadFile(file)
		stored += string(content)
	}
	for text, wanted := range map[string]bool{"findable": true, "$argon2id$": true, password: false, cookie.Value: false, link: false,
		s.Admin.Token: false} {
		if strings.Contains(stored, text) != wanted {
			t.Errorf("%q stored: %v", text, !wanted)
		}
	}
}

func TestOtherSitesCanNeitherActNorRunScripts(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	ada := signUp(s, "ada")
	ada.With("Origin", "https://other.example").Try("PATCH", "/users/ada", M{"display_name": "x"}).Refused(403, "cross_origin")
	ada.With("Sec-Fetch-Site", "same-site").Try("DELETE", "/session", nil).Refused(403, "cross_origin")
	ada.With("Origin", s.URL).Patch("/users/ada", M{"display_name": "<script>"})
	page := ada.Fetch("GET", "/sign-in?next=//other.example", nil).OK()
	policy := page.Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "script-src 'self';") || !strings.Contains(policy, "frame-ancestors 'none'") ||
		strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %s", policy)
	}
	if html := string(page.Body); strings.Contains(html, "<script>") || strings.Contains(html, "other.example") {
		t.Errorf("the page is %s", html)
	}
}

func TestGuessingIsThrottledWithoutLockingOutTheHallOrTheOwner(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	signUp(s, "ada")
	signUp(s, "bob")
	for guesses := 0; signIn(s, "ada", "guess").Status != 429; guesses++ {
		if guesses > 20 {
			t.Fatal("guessing is not throttled")
		}
	}
	signIn(s, "bob", password).OK()
	_, err := s.Accounts.CheckPassword(t.Context(), "ada", password, "another address")
	s.Must(err)

	// A refused password counts as a sign-up, and takes no time to hash.
	count := 0
	for ; count < 10_000 && fault.Code(err) != "too_many_sign_ups"; count++ {
		_, err = s.Accounts.SignUp(t.Context(), account.Application{}, "the hall")
	}
	if count <= 2000 || count == 10_000 {
		t.Errorf("sign-ups were stopped after %d", count)
	}
}

func TestLinksWorkOnceAndOnlyForTheirPurpose(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	link, err := s.Accounts.SetupLink(t.Context())
	s.Must(err)
	code := strings.TrimPrefix(link, "/setup#")
	sitetest.NewClient(t, s.URL, code).Try("GET", "/session", nil).Refused(401, "invalid_token")
	s.Visitor.Try("POST", "/password/reset", M{"code": code, "password": password}).Refused(403, "invalid_link")
	s.Visitor.Try("POST", "/setup", M{"code": code, "name": "no spaces", "password": password}).Refused(422, "invalid_name")
	s.Visitor.Post("/setup", M{"code": code, "name": "root", "password": password}).Expect("role", "admin")
	s.Visitor.Try("POST", "/setup", M{"code": code, "name": "second", "password": password}).Refused(403, "invalid_link")

	student, err := s.Accounts.Create(t.Context(), account.NewUser{Name: "007", Origin: account.ListOf("course", 1)})
	s.Must(err)
	root, err := s.Accounts.ByName(t.Context(), "root")
	s.Must(err)
	claim := account.Custody{Keeper: root, User: student}
	if _, err := s.Accounts.ListPasswordLink(t.Context(), claim, account.ListOf("course", 2), "/"); fault.Code(err) != "not_your_account" {
		t.Errorf("another course got %v", err)
	}
	link, err = s.Accounts.ListPasswordLink(t.Context(), claim, account.ListOf("course", 1), "/courses/cs")
	s.Must(err)
	s.Visitor.Post("/password/reset",
		M{"code": strings.TrimPrefix(link, "/password?next=%2Fcourses%2Fcs#"), "password": password}).Expect("name", "007")
}

func TestSuspendingEndsSessionsTokensAndSockets(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil)
		ada := signUp(s, "ada")
		program := sitetest.NewClient(t, s.URL, ada.Post("/users/ada/tokens", M{}).Text("token"))
		socket := program.Socket("/contests/c/notices")
		s.Admin.Patch("/users/ada", M{"suspended": true})
		if _, err := socket.Next(); err == nil || !strings.Contains(err.Error(), "close") {
			t.Errorf("the socket gave %v", err)
		}
		signIn(s, "ada", password).Refused(403, "suspended")
		s.Admin.Try("PATCH", "/users/admin", M{"suspended": true}).Refused(409, "last_admin")
		s.Admin.Get("/users?q=AD").Expect("users.*.suspended", "[<nil> true]")

		s.Admin.Patch("/users/ada", M{"suspended": false})
		ada.Try("GET", "/session", nil).Refused(401, "signed_out")
		program.Try("GET", "/session", nil).Refused(401, "invalid_token")
		signIn(s, "ada", password).OK()
	})
}

func TestTheJurySeesWhichEntrantsShareAnAddress(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil)
		for _, name := range []string{"ada", "bob"} {
			signUp(s, name).Post("/contests/c/entrants", M{})
		}
		judge := s.User("judge")
		s.Admin.Put("/contests/c/jury/judge", M{"role": "judge"})
		s.Admin.Get("/contests/c/shared-addresses").Expect("addresses.*.address", "[127.0.0.1]", "addresses.0.users.*.name", "[ada bob]")
		judge.Get("/contests/c/shared-addresses").Expect("addresses.0.entrants", 2, "addresses.0.address", "")
		if page := judge.Page("/contests/c/jury/entrants/addresses"); !strings.Contains(page, "Shared by 2 entrants") {
			t.Error(page)
		}
	})
}

func TestTheSiteTakesANameAndAFrontPage(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Patch("/site", M{"name": "Lund <OJ>", "front_page": "**Welcome** <script>x</script>"})
	if page := s.Visitor.Page(
		"/",
	); !strings.Contains(page, "· Lund &lt;OJ&gt;</title>") || !strings.Contains(page, "<strong>Welcome</strong>") ||
		strings.Contains(page, "<script>x") {
		t.Error(page)
	}
	s.Admin.Patch("/site", M{"name": nil}).Expect("name", "Podium", "front_page", "**Welcome** <script>x</script>")
}
