package lti

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"podium/internal/text/fault"
)

const (
	// keyLifetime is how long a key that its platform has withdrawn may still be believed.
	keyLifetime = 10 * time.Minute
	// A platform's clock may be ahead or behind by so much.
	mostAhead, mostBehind = 5 * time.Minute, 10 * time.Second
)

// Attempt is a launch that has begun. Its state and its nonce both derive from a secret that stays in the browser's cookie,
// so only that browser can finish it, and it can at any node.
type Attempt struct{ Secret string }

func (a Attempt) derive(purpose string, platform Registration) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(purpose+"\n"+a.Secret+"\n"+platform.Issuer+"\n"+platform.ClientID)))
}

// Begin answers a platform's request for a login. It returns the state, and where to send the browser.
func Begin(platform Registration, request url.Values, siteURL string) (_ Attempt, state, address string, _ error) {
	attempt := Attempt{rand.Text()}
	auth, err := url.Parse(platform.AuthURL)
	if err != nil {
		return attempt, "", "", err
	}
	state = attempt.derive("state", platform)
	query := auth.Query()
	maps.Copy(query, url.Values{
		"scope": {"openid"}, "response_type": {"id_token"}, "response_mode": {"form_post"}, "prompt": {"none"},
		"client_id": {platform.ClientID}, "redirect_uri": {siteURL + LaunchPath}, "login_hint": {request.Get("login_hint")},
		"state": {state}, "nonce": {attempt.derive("nonce", platform)},
	})
	if request.Has("lti_message_hint") {
		query.Set("lti_message_hint", request.Get("lti_message_hint"))
	}
	auth.RawQuery = query.Encode()
	return attempt, state, auth.String(), nil
}

// Token is a launch whose signature has not been checked.
type Token struct {
	signed *jwt.JSONWebToken
	said   Launch
}

var algorithms = []jose.SignatureAlgorithm{jose.RS256, jose.RS384, jose.RS512, jose.ES256, jose.ES384, jose.ES512}

// ParseToken reads an id_token.
func ParseToken(text string) (token *Token, err error) {
	token = &Token{}
	if token.signed, err = jwt.ParseSigned(text, algorithms); err == nil {
		err = token.signed.UnsafeClaimsWithoutVerification(&token.said)
	}
	if err != nil {
		return nil, fault.Invalid("invalid_launch", "The platform's message is not a signed launch of LTI 1.3.")
	}
	return token, nil
}

// Sender returns whose launch the token claims to be.
func (t *Token) Sender() (issuer, clientID, deploymentID string) {
	clientID = t.said.AuthorizedParty
	if clientID == "" && len(t.said.Audience) == 1 {
		clientID = t.said.Audience[0]
	}
	return t.said.Issuer, clientID, string(t.said.DeploymentID)
}

// ValidUntil returns the time after which a launch is refused for its age. That of one without an expiry is long past.
func (l *Launch) ValidUntil() time.Time { return l.Expiry.Time().Add(mostBehind) }

// ErrStrayLaunch refuses a launch that was not begun here, or has been used.
var ErrStrayLaunch = fault.Forbidden("launch_expired",
	"This launch has been used, or was begun in another browser or too long ago. Click the link in your learning platform again.")

// Verify returns the launch of a token, given the registration that its Sender names. The caller must see that the nonce is
// used only once.
func (t *Tool) Verify(ctx context.Context, platform Registration, attempt Attempt, state string, token *Token) (*Launch, error) {
	launch, now := &token.said, time.Now()
	if attempt.Secret == "" || state != attempt.derive("state", platform) || launch.Nonce != attempt.derive("nonce", platform) {
		return nil, ErrStrayLaunch
	}
	if err := t.checkSignature(ctx, platform, token.signed); err != nil {
		return nil, err
	}
	switch latest := now.Add(mostAhead); {
	case !launch.Audience.Contains(platform.ClientID):
		return nil, fault.Forbidden("wrong_audience", "The launch is meant for another tool.")
	case now.After(launch.ValidUntil()) || launch.IssuedAt.Time().After(latest) || launch.NotBefore.Time().After(latest):
		return nil, fault.Forbidden("launch_expired",
			"The launch has expired. If that happens again, the platform's clock or this site's is wrong.")
	case launch.Version != version || launch.Type != resourceLinkRequest && !launch.AsksForLinks():
		return nil, fault.Invalid("invalid_launch", "This site takes only launches of links and of deep linking, in LTI 1.3.0.")
	case launch.Subject == "" || len(launch.Subject) > 255 || strings.ContainsFunc(launch.Subject, unicode.IsControl):
		return nil, fault.Forbidden("anonymous_launch", "The platform did not say who you are. Sign in there first.")
	case launch.AsksForLinks() && (launch.DeepLinking == nil || platform.checkService(launch.DeepLinking.ReturnURL) != nil):
		return nil, fault.Invalid("invalid_launch", "The platform gave no safe address for the links to go back to.")
	}
	return launch, nil
}

type keySet struct {
	keys      []jose.JSONWebKey
	fetchedAt time.Time
}

func (s keySet) verifies(token *jwt.JSONWebToken) bool {
	named := token.Headers[0].KeyID
	return slices.ContainsFunc(s.keys, func(key jose.JSONWebKey) bool {
		return (named == "" || key.KeyID == "" || key.KeyID == named) && token.Claims(key.Key) == nil
	})
}

// checkSignature asks for the platform's keys again whenever those that it knows fail, and so follows a change at once.
func (t *Tool) checkSignature(ctx context.Context, platform Registration, token *jwt.JSONWebToken) error {
	t.mu.Lock()
	known := t.keys[platform.KeysURL]
	t.mu.Unlock()
	fresh := time.Since(known.fetchedAt) < keyLifetime
	if fresh && known.verifies(token) {
		return nil
	}
	if !fresh || t.refetches.Take(platform.KeysURL) == 0 {
		fetched, err := fetchKeys(ctx, platform.KeysURL)
		if err != nil {
			return err
		}
		t.mu.Lock()
		t.keys[platform.KeysURL] = fetched
		t.mu.Unlock()
		if fetched.verifies(token) {
			return nil
		}
	}
	return fault.Forbidden("wrong_signature", "The launch is not signed with any of the platform's keys.")
}

func fetchKeys(ctx context.Context, address string) (keySet, error) {
	var document struct {
		Keys []json.RawMessage `json:"keys"`
	}
	_, err := request{address: address}.do(ctx, &document)
	set := keySet{fetchedAt: time.Now()}
	for _, text := range document.Keys {
		// RFC 7517: a key that is not understood is skipped.
		var key jose.JSONWebKey
		if key.UnmarshalJSON(text) == nil && key.IsPublic() && key.Use != "enc" {
			set.keys = append(set.keys, key)
		}
	}
	return set, err
}
