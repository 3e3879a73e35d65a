package identity_test

import (
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"
	"github.com/pquerna/otp/totp"

	"podium/internal/testing/sitetest"
)

const (
	factorSecret = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
	password     = "correct horse"
	firefox      = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
)

// codeIn returns the code that an authenticator shows after a while.
func codeIn(secret string, wait time.Duration) string {
	code, _ := totp.GenerateCode(secret, time.Now().Add(wait))
	return code
}

func cookieOf(reply sitetest.Reply, name string) string {
	for _, line := range reply.Header.Values("Set-Cookie") {
		if cookie, _, _ := strings.Cut(line, ";"); strings.HasPrefix(cookie, name+"=") {
			return cookie
		}
	}
	return ""
}

func browserOf(s *sitetest.Site, signedIn sitetest.Reply) *sitetest.Client {
	return s.Visitor.With("Cookie", cookieOf(signedIn, "podium_session"))
}

func signIn(s *sitetest.Site, name string) *sitetest.Client {
	return browserOf(s, s.Visitor.With("User-Agent", firefox).Post("/session", M{"name": name, "password": password}))
}

func TestNoWayInPassesASecondFactorWithoutAFreshCode(t *testing.T) {
	t.Parallel()
	sitetest.Each(t, func(t *testing.T, s *sitetest.Site) {
		s.Contest("c", nil)
		s.Admin.Post("/users", M{"name": "ada", "password": password})
		basic := s.Visitor.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:"+password)))
		basic.Fetch("GET", "/api/clics/contests", nil).OK()
		first, older := signIn(s, "ada"), signIn(s, "ada")
		first.Try("POST", "/session/second-factor", M{"secret": factorSecret, "code": codeIn(factorSecret, time.Hour)}).Refused(422, "wrong_code")
		used := codeIn(factorSecret, 0)
		recovery := first.Post("/session/second-factor", M{"secret": factorSecret, "code": used})
		older.Try("GET", "/session", nil).Refused(401, "signed_out")
		basic.Fetch("GET", "/api/clics/contests", nil).Expect("code", 401)
		sitetest.NewClient(t, s.URL, first.Post("/users/ada/tokens", M{}).Text("token")).Get("/session").Expect("has_second_factor", true)
		browserOf(s, first.Post("/password", M{"present": password, "password": password})).Get("/session")

		_, link, _ := strings.Cut(s.Admin.Post("/users/ada/password-link", M{}).Text("path"), "#")
		linked := browserOf(s, s.Visitor.Post("/password/reset", M{"code": link, "password": password}))
		second := signIn(s, "ada")
		for _, owing := range []*sitetest.Client{linked, second} {
			owing.Try("POST", "/users/ada/tokens", M{}).Refused(401, "second_factor_needed")
			owing.Try("POST", "/session/second-factor", M{"secret": factorSecret, "code": used}).Refused(409, "has_second_factor")
			owing.Try("POST", "/session/code", M{"code": used}).Refused(422, "wrong_code")
			if to := owing.Fetch("GET", "/", nil).Header.Get("Location"); to != "/sign-in/second-factor?next=%2F" {
				t.Errorf("the front page led to %q", to)
			}
		}
		linked.Post("/session/code", M{"code": codeIn(factorSecret, 30*time.Second)})
		linked.Get("/session")
		second.Post("/session/code", M{"code": " " + strings.ToUpper(recovery.Text("recovery_codes.0"))})
		second.Try("POST", "/users/ada/second-factor/remove", M{"code": recovery.Text("recovery_codes.0")}).Refused(422, "wrong_code")
		renewed := second.Post("/users/ada/second-factor/recovery-codes", M{"code": recovery.Text("recovery_codes.1")})
		for range 7 {
			second.Try("POST", "/session/code", M{"code": recovery.Text("recovery_codes.2")}).Refused(422, "wrong_code")
		}
		second.Try("POST", "/session/code", M{"code": renewed.Text("recovery_codes.0")}).Refused(429, "too_many_codes")

		s.Admin.Post("/users/ada/second-factor/remove", M{})
		second.Try("GET", "/session", nil).Refused(401, "signed_out")
		signIn(s, "ada").Get("/session")
		s.Admin.Get("/audit").Expect("entries.0.description", "Removed the second factor of ada.")
	})
}

func TestADemandReachesStaffWhoAreSignedInOrComeFromAProvider(t *testing.T) {
	t.Parallel()
	s, provider := siteWithProvider(t)
	s.Admin.Post("/users", M{"name": "ada", "password": password})
	ada := signIn(s, "ada")
	s.Admin.Patch("/site/second-factor", M{"demanded_of_staff": true})
	ada.Get("/session")
	s.Admin.Patch("/users/ada", M{"role": "staff"})
	ada.Try("GET", "/session", nil).Refused(401, "second_factor_needed")
	recovery := ada.Post("/session/second-factor", M{"secret": factorSecret, "code": codeIn(factorSecret, 0)})
	ada.Post("/users/ada/second-factor/remove", M{"code": recovery.Text("recovery_codes.0")})
	ada.Try("GET", "/session", nil).Refused(401, "second_factor_needed")

	root := &mockoidc.MockUser{Subject: "root", PreferredUsername: "root", Groups: []string{"it"}}
	window, secret := s.Visitor.Window(), ""
	for _, button := range []string{"Turn on", "Sign in"} {
		provider.QueueUser(root)
		window.Go("/sign-in?next=/settings")
		window.Click("button", "Sign in with Campus")
		window.See("label", map[string]string{"Turn on": "six digits that it shows", "Sign in": "recovery codes"}[button])
		window.Wait(`document.readyState === "complete"`)
		if secret == "" {
			secret = window.Eval(`document.querySelector("[name=secret]").value`)
			window.Fill("code", codeIn(secret, 0))
			window.Click("button", button)
			window.See("p", "Keep these recovery codes")
			window.Click("a", "Go on")
		} else {
			window.Fill("code", codeIn(secret, 30*time.Second))
			window.Click("main button", button)
		}
		window.See("p", "Recovery codes left: 10")
		window.Eval(`void fetch("/api/v1/session", {method: "DELETE"}).then(() => { document.title = "gone" })`)
		window.Wait(`document.title === "gone"`)
	}
}

func TestUsersSeeAndEndOnlyTheirOwnSessions(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/users", M{"name": "ada", "password": password})
	bob := s.User("bob")
	oldest, middle, newest := signIn(s, "ada"), signIn(s, "ada"), signIn(s, "ada")
	listed := newest.Get("/users/ada/sessions").
		Expect("sessions.0.current", true, "sessions.2.browser", "Firefox, Linux", "sessions.2.address", "127.0.0.1")
	bob.Try("GET", "/users/ada/sessions", nil).Refused(403, "not_self")
	bob.Try("DELETE", "/users/bob/sessions/"+listed.Text("sessions.2.id"), nil).Refused(404, "session_not_found")
	newest.Delete("/users/ada/sessions/" + listed.Text("sessions.2.id"))
	oldest.Try("GET", "/session", nil).Refused(401, "signed_out")
	middle.Delete("/users/ada/sessions")
	newest.Try("GET", "/session", nil).Refused(401, "signed_out")
	middle.Get("/users/ada/sessions").Expect("sessions.*.current", "[true]")
}

func TestASessionsBrowserAndAddressGoWhenItHasExpired(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/users", M{"name": "ada", "password": password})
	signIn(s, "ada")
	for _, step := range []struct{ days, left int }{{29, 1}, {31, 0}} {
		s.Must(s.EnforcePrivacy(t.Context(), time.Now().AddDate(0, 0, step.days)))
		s.Admin.Get("/users/ada/sessions").Expect("sessions.#", step.left)
	}
	s.Admin.Get("/users/admin/tokens").Expect("tokens.#", 1)
}

func TestTheOperatorRemovesASecondFactorWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Post("/users", M{"name": "ada", "password": password})
	ada := signIn(s, "ada")
	recovery := ada.Post("/session/second-factor", M{"secret": factorSecret, "code": codeIn(factorSecret, 0)})
	signIn(s, "ada").Post("/session/code", M{"code": recovery.Text("recovery_codes.0")})
	for _, want := range []string{"ada has no second factor now.", "podium: ada has no second factor."} {
		if out, log, _ := sitetest.Run(t, "admin", "remove-second-factor", "ada", "--data", s.Config.DataDir); !strings.Contains(out+log, want) {
			t.Errorf("the command said %q, want %q", out+log, want)
		}
	}
	signIn(s, "ada").Get("/users/ada/sessions").Expect("sessions.#", 1)
}
