package identity_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	"podium/internal/people/identity"
	"podium/internal/testing/sitetest"
)

// plainProvider answers as CTFtime, GitHub Enterprise Server and any other provider do, for whoever is queued.
type plainProvider struct {
	*sitetest.Site
	mutex           sync.Mutex
	profile, emails any
	challenge       string
}

func (p *plainProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch path := r.URL.Path; {
	case path == "/authorize", path == "/login/oauth/authorize":
		p.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=the-code&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
	case path == "/token", path == "/login/oauth/access_token":
		if r.PostFormValue("client_secret") != "secret" || r.PostFormValue("code") != "the-code" ||
			oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) != p.challenge {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(M{"access_token": "the-token", "token_type": "bearer"})
	case r.Header.Get("Authorization") != "Bearer the-token":
		w.WriteHeader(http.StatusUnauthorized)
	case path == "/user", path == "/api/v3/user":
		_ = json.NewEncoder(w).Encode(p.profile)
	case path == "/api/v3/user/emails":
		_ = json.NewEncoder(w).Encode(p.emails)
	}
}

func startPlainProvider(t *testing.T) *plainProvider {
	p := &plainProvider{Site: sitetest.Start(t)}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	own := identity.Registration{ClientID: "podium", ClientSecret: "secret"}
	known := identity.KnownProvider{Registration: own, URL: server.URL}
	p.Config.PublicURL, p.Config.OAuth = p.URL, identity.OAuthConfig{CTFtime: known, GitHub: known, Other: identity.OtherProvider{
		Registration: own, AuthURL: server.URL + "/authorize", TokenURL: server.URL + "/token", Trusted: true,
		OAuthProfile: identity.OAuthProfile{
			UserURL: server.URL + "/user", IDField: "data.id", NameField: "data.nick", EmailField: "mail", VerifiedField: "checked",
		},
	}}
	p.Must(p.Config.Validate())
	p.Restart()
	return p
}

func (p *plainProvider) queue(profile M, emails ...M) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.profile, p.emails = profile, emails
}

// visit begins a sign-in, and returns the browser and what the provider sends it back with.
func (p *plainProvider) visit(name string) (*sitetest.Client, M) {
	begun := p.Visitor.Post("/session/oauth/"+name+"/begin", M{})
	cookie, _, _ := strings.Cut(begun.Header.Get("Set-Cookie"), ";")
	back, err := url.Parse(sitetest.NewClient(p.T, begun.Text("url"), "").Fetch("GET", "", nil).Header.Get("Location"))
	p.Must(err)
	return p.Visitor.With("Cookie", cookie), M{"state": back.Query().Get("state"), "code": back.Query().Get("code")}
}

func (p *plainProvider) signIn(name string, profile M, emails ...M) sitetest.Reply {
	p.queue(profile, emails...)
	browser, answer := p.visit(name)
	return browser.Try("POST", "/session/oauth/"+name, answer)
}

func TestOnlyAnAddressThatAnOAuthProviderHasVerifiedLinksAnAccount(t *testing.T) {
	t.Parallel()
	p := startPlainProvider(t)
	p.Contest("c", nil)
	p.Admin.Post("/contests/c/entrants/import", sitetest.CSV("username,email\nada,ada@example.edu\nbob,bob@example.edu\n"))
	p.Admin.Post("/users", M{"name": "cyd", "email": "cyd@example.edu"})
	address := func(email string, verified bool) M { return M{"email": email, "primary": true, "verified": verified} }

	p.signIn("ctftime", M{"id": 1, "name": "ada", "email": "ada@example.edu"}).Expect("name", "ada-2", "email", "")
	p.signIn("github", M{"id": 1, "login": "ada", "email": "ada@example.edu"}, address("ada@example.edu", false)).
		Expect("name", "ada-3", "email", "")
	p.signIn("github", M{"id": 2, "login": "lovelace"}, address("Ada@example.edu", true)).Expect("name", "ada")
	p.signIn("github", M{"id": 3, "login": "cyd"}, address("cyd@example.edu", true)).Expect("name", "cyd-2")
	p.signIn("ctftime", M{"id": 1, "name": "renamed"}).Expect("name", "ada-2")

	p.signIn("oauth", M{"data": M{"id": 1<<60 + 1, "nick": "eve"}, "mail": "bob@example.edu", "checked": false}).Expect("name", "eve")
	p.signIn("oauth", M{"data": M{"id": 1<<60 + 2}, "mail": "bob@example.edu", "checked": true}).Expect("name", "bob")
	p.signIn("oauth", M{"data": M{"nick": "no id"}}).Refused(403, "provider_refused")
}

func TestAProviderThatIsOpenToAllFollowsTheRulesOfSignUp(t *testing.T) {
	t.Parallel()
	p := startPlainProvider(t)
	p.signIn("ctftime", M{"id": 1, "name": "early"}).OK()
	p.Admin.Patch("/site/sign-up", M{"domains": []string{"example.edu"}})
	p.signIn("ctftime", M{"id": 2, "name": "x", "email": "x@example.edu"}).Refused(422, "domain_not_allowed")
	p.signIn("github", M{"id": 2, "login": "x"}, M{"email": "x@example.edu", "primary": true, "verified": true}).OK()
	p.Admin.Patch("/site/sign-up", M{"closed": true})
	p.signIn("ctftime", M{"id": 3, "name": "late"}).Refused(403, "sign_up_closed")
	p.signIn("ctftime", M{"id": 1, "name": "early"}).OK()
	p.signIn("oauth", M{"data": M{"id": "a", "nick": "trusted"}}).OK()
}

func TestAnOAuthSignInIsFinishedOnlyWhereItBegan(t *testing.T) {
	t.Parallel()
	p := startPlainProvider(t)
	p.queue(M{"id": 7, "login": "octo"})
	browser, answer := p.visit("github")
	p.Visitor.Try("POST", "/session/oauth/github", answer).Refused(403, "sign_in_expired")
	browser.Try("POST", "/session/oauth/ctftime", answer).Refused(403, "sign_in_expired")
	browser.Try("POST", "/session/oauth/other", answer).Refused(404, "no_provider")

	w := sitetest.OpenWindow(t, p.URL)
	w.Go("/sign-in?next=/settings")
	w.Click("button", "Sign in with GitHub")
	w.Wait("location.pathname === '/settings' && document.body.dataset.user === 'octo'")
}
