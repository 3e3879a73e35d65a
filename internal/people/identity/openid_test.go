package identity_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"podium/internal/people/identity"
	"podium/internal/testing/sitetest"
)

func siteWithProvider(t *testing.T) (*sitetest.Site, *mockoidc.MockOIDC) {
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = provider.Shutdown() })
	s := sitetest.Start(t)
	s.Config.PublicURL, s.Config.OIDC = s.URL, identity.OIDCConfig{
		Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret, Label: "Campus",
		Scopes: []string{"profile", "email", "groups"}, GroupsClaim: "groups",
		Groups: identity.Groups{AdminGroups: []string{"it"}, MemberGroups: []string{"students"}},
	}
	s.Restart()
	return s, provider
}

// visit begins a sign-in, and returns the browser and what the provider sends it back with.
func visit(s *sitetest.Site, provider *mockoidc.MockOIDC, user mockoidc.User) (*sitetest.Client, M) {
	provider.QueueUser(user)
	begun := s.Visitor.Post("/session/oidc/begin", M{})
	cookie, _, _ := strings.Cut(begun.Header.Get("Set-Cookie"), ";")
	back, err := url.Parse(sitetest.NewClient(s.T, begun.Text("url"), "").Fetch("GET", "", nil).Header.Get("Location"))
	s.Must(err)
	return s.Visitor.With("Cookie", cookie), M{"state": back.Query().Get("state"), "code": back.Query().Get("code")}
}

func TestAListedAccountIsLinkedOnlyByAVerifiedAddress(t *testing.T) {
	t.Parallel()
	s, provider := siteWithProvider(t)
	s.Contest("c", nil)
	s.Admin.Post("/contests/c/entrants/import", sitetest.Upload{Content: []byte("username,email\n007,Ada@example.edu\n008,bob@example.edu\n")})
	signIn := func(subject, email string, verified bool, groups ...string) sitetest.Reply {
		browser, answer := visit(s, provider,
			&mockoidc.MockUser{Subject: subject, PreferredUsername: "007", Email: email, EmailVerified: verified, Groups: groups})
		return browser.Try("POST", "/session/oidc", answer)
	}
	signIn("eve", "ada@example.edu", false, "students").Expect("name", "007-2")
	signIn("ada", "ada@example.edu", true, "students").Expect("name", "007", "role", "member")
	signIn("ada", "moved@example.edu", false, "it").Expect("name", "007", "role", "admin")
	signIn("ada", "moved@example.edu", false, "students").Expect("name", "007", "role", "member")
	signIn("root", "root@example.edu", false, "it").Expect("name", "007-3", "role", "admin")
	s.Admin.Get("/audit").Expect("entries.*.description",
		"[Groups in oidc gave 007-3 the role admin. Before: member. Groups in oidc gave 007 the role member. Before: admin. "+
			"Groups in oidc gave 007 the role admin. Before: member.]")
	signIn("ada", "moved@example.edu", false, "alumni").Refused(403, "not_in_group")
	s.Admin.Patch("/users/008", M{"email": "cyd@example.edu"})
	signIn("cyd", "cyd@example.edu", true, "students").Expect("name", "007-4")
}

func TestOnlyTheBrowserThatBeganASignInCanFinishIt(t *testing.T) {
	t.Parallel()
	s, provider := siteWithProvider(t)
	user := &mockoidc.MockUser{Subject: "ada", PreferredUsername: "ada", Groups: []string{"students"}}
	_, hers := visit(s, provider, user)
	other, its := visit(s, provider, user)
	s.Visitor.Try("POST", "/session/oidc", hers).Refused(403, "sign_in_expired")
	other.Try("POST", "/session/oidc", hers).Refused(403, "sign_in_expired")
	other.Try("POST", "/session/oidc", M{"state": its["state"], "code": hers["code"]}).Refused(403, "provider_refused")

	provider.QueueUser(user)
	window := s.Visitor.Window()
	window.Go("/settings")
	window.Click("button", "Sign in with Campus")
	window.See("h1", "Settings ada")
}
