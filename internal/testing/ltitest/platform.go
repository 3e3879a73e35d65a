// Package ltitest is a learning platform for tests, written from the specifications of LTI 1.3. Where Moodle or Canvas is
// stricter than those, so is it. It shares no code with Podium's end of the protocol. Only tests import it.
package ltitest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
)

// M is a JSON object.
type M = map[string]any

// The ids under which the tool is registered, and that of the platform's one course.
const (
	ClientID     = "client-1"
	DeploymentID = "deployment-1"
	ContextID    = "42"
)

// The prefixes of claims and of roles in a course, and the claims of the services.
const (
	Claim        = "https://purl.imsglobal.org/spec/lti/claim/"
	LinkingClaim = "https://purl.imsglobal.org/spec/lti-dl/claim/"
	GradesClaim  = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
	RosterClaim  = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
	Role         = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
)

// keys are made once, since that is slow.
var keys = sync.OnceValue(func() (made [2]*rsa.PrivateKey) {
	for i := range made {
		made[i], _ = rsa.GenerateKey(rand.Reader, 2048)
	}
	return made
})

// Platform serves one course. Its address has another host than the tool's, so that browsers keep the two apart.
type Platform struct {
	URL string

	t       testing.TB
	toolURL string
	mu      sync.Mutex
	state
}

// Start runs a platform for the tool at an address until the test ends.
func Start(t testing.TB, toolURL string) *Platform {
	p := &Platform{t: t, toolURL: toolURL, state: state{launches: map[string]M{}, tokens: map[string]string{}, refusals: map[string]int{}}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		key := jose.JSONWebKey{Key: &keys()[p.key].PublicKey, KeyID: fmt.Sprint("key-", p.key), Use: "sig"}
		reply(w, M{"keys": []any{M{"kty": "unknown"}, key}})
	})
	mux.HandleFunc("GET /course", p.showCourse)
	mux.HandleFunc("GET /start", p.startLaunch)
	mux.HandleFunc("GET /auth", p.authenticate)
	p.addServices(mux)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.away {
			http.Error(w, "<html>Down for maintenance</html>", http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return p
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}

func (p *Platform) locked(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

// Registration is the body with which an administrator registers the platform.
func (p *Platform) Registration() M {
	return M{
		"issuer": p.URL, "client_id": ClientID, "deployment_id": DeploymentID,
		"auth_url": p.URL + "/auth?tenant=1", "token_url": p.URL + "/token", "jwks_url": p.URL + "/keys",
	}
}

// SetAway has every request answered with 503, or no longer.
func (p *Platform) SetAway(away bool) { p.locked(func() { p.away = away }) }

// ChangeKey withdraws the platform's key for another.
func (p *Platform) ChangeKey() { p.locked(func() { p.key = 1 - p.key }) }

// Launch returns the claims of somebody's click on a link to a homework, which may be "". More claims replace those, and nil
// leaves one out.
func (p *Platform) Launch(subject, role, homework string, more M) M {
	const scope = "https://purl.imsglobal.org/spec/lti-ags/scope/"
	claims := M{
		"iss": p.URL, "aud": ClientID, "sub": "id-" + subject, "iat": time.Now().Unix(), "exp": time.Now().Add(5 * time.Minute).Unix(),
		"name": strings.ToUpper(subject), "email": subject + "@example.edu",
		Claim + "message_type": "LtiResourceLinkRequest", Claim + "version": "1.3.0", Claim + "deployment_id": DeploymentID,
		Claim + "target_link_uri": p.toolURL + "/lti/launch", Claim + "resource_link": M{"id": "link-" + homework},
		Claim + "roles": []string{Role + role}, Claim + "custom": M{"homework": homework},
		Claim + "context": M{"id": ContextID, "label": "CS 101", "title": "Programming"},
		GradesClaim:       M{"scope": []string{scope + "lineitem", scope + "score"}, "lineitems": p.URL + "/lineitems?type_id=1"},
		RosterClaim:       M{"context_memberships_url": p.URL + "/members?type_id=1", "service_versions": []string{"2.0"}},
	}
	maps.Copy(claims, more)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

// DeepLinking returns the claims that make a launch ask for links.
func (p *Platform) DeepLinking() M {
	return M{Claim + "message_type": "LtiDeepLinkingRequest", Claim + "resource_link": nil, LinkingClaim + "deep_linking_settings": M{
		"deep_link_return_url": p.URL + "/links", "accept_types": []string{"ltiResourceLink"}, "accept_multiple": true, "data": "opaque",
	}}
}

// Sign returns a token with the platform's key, or with one that is not the platform's now.
func (p *Platform) Sign(claims M, ownKey bool) (token string) {
	p.locked(func() { token = p.sign(claims, ownKey) })
	return token
}

func (p *Platform) sign(claims M, ownKey bool) string {
	key := jose.JSONWebKey{Key: keys()[p.key], KeyID: fmt.Sprint("key-", p.key)}
	if !ownKey {
		key.Key = keys()[1-p.key]
	}
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
	if err != nil {
		p.t.Error(err)
		return ""
	}
	token, err := jwt.Signed(signer).Claims(claims).Serialize()
	if err != nil {
		p.t.Error(err)
	}
	return token
}

// CoursePage returns the address of a page that shows a launch in a frame, as platforms do.
func (p *Platform) CoursePage(launch M) string {
	hint := rand.Text()
	p.locked(func() { p.launches[hint] = launch })
	return p.URL + "/course?hint=" + hint
}

func (p *Platform) showCourse(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `<!doctype html><iframe width="800" height="500" src="/start?hint=%s"></iframe>`, url.QueryEscape(r.FormValue("hint")))
}

func postForm(w http.ResponseWriter, address string, fields map[string]string) {
	fmt.Fprintf(w, `<!doctype html><form method="post" action="%s">`, html.EscapeString(address))
	for name, value := range fields {
		fmt.Fprintf(w, `<input type="hidden" name="%s" value="%s">`, name, html.EscapeString(value))
	}
	fmt.Fprint(w, "</form><script>document.forms[0].submit()</script>")
}

func (p *Platform) startLaunch(w http.ResponseWriter, r *http.Request) {
	postForm(w, p.toolURL+"/lti/login", map[string]string{
		"iss": p.URL, "login_hint": "hint", "lti_message_hint": r.FormValue("hint"), "target_link_uri": p.toolURL + "/lti/launch",
	})
}

// CheckRequest fails the test unless an authentication request is as the Security Framework prescribes.
func (p *Platform) CheckRequest(query url.Values) {
	for name, value := range map[string]string{
		"tenant": "1", "scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none",
		"client_id": ClientID, "redirect_uri": p.toolURL + "/lti/launch", "login_hint": "hint",
	} {
		if query.Get(name) != value {
			p.t.Errorf("the authentication request has %s=%q, want %q", name, query.Get(name), value)
		}
	}
}

// authenticate takes each hint once, as Moodle does.
func (p *Platform) authenticate(w http.ResponseWriter, r *http.Request) {
	p.CheckRequest(r.URL.Query())
	launch := p.launches[r.FormValue("lti_message_hint")]
	delete(p.launches, r.FormValue("lti_message_hint"))
	if launch == nil {
		postForm(w, r.FormValue("redirect_uri"), map[string]string{"error": "invalid_request", "state": r.FormValue("state")})
		return
	}
	launch["nonce"] = r.FormValue("nonce")
	postForm(w, r.FormValue("redirect_uri"), map[string]string{"id_token": p.sign(launch, true), "state": r.FormValue("state")})
}
