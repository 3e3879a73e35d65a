package api

import (
	"context"
	"net/http"
	"strings"

	"podium/internal/http/route"
	"podium/internal/people/account"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		const anyone = route.Anyone | route.Always
		handleBody(a, "POST /session/oidc/begin", anyone, "Begin a sign-in at the site's OpenID provider", a.beginElsewhere)
		handleBody(a, "POST /session/oidc", anyone, "Sign in with what the OpenID provider sent back", a.finishElsewhere)
		handleBody(a, "POST /session/oauth/{provider}/begin", anyone, "Begin a sign-in at ctftime, github or oauth", a.beginElsewhere)
		handleBody(a, "POST /session/oauth/{provider}", anyone, "Sign in with what that provider sent back", a.finishElsewhere)
	})
}

const (
	attemptCookie = "podium_sign_in"
	// attemptSeconds is how long someone may take at the provider.
	attemptSeconds = 30 * 60
)

// provider is where people sign in by the authorization code flow.
type provider interface {
	Begin(ctx context.Context) (address, secret string, err error)
	Finish(ctx context.Context, secret, state, code string) (account.Identity, error)
}

// provider returns the one that the path names, or without a name that of OpenID.
func (a *api) provider(c *route.Call) (provider, error) {
	if c.Path("provider") == "" && a.OpenID != nil {
		return a.OpenID, nil
	}
	for _, other := range a.OAuth {
		if other.Name == c.Path("provider") {
			return other, nil
		}
	}
	return nil, fault.NotFound("no_provider", "This site has no such provider of sign-in.")
}

func (a *api) setAttempt(c *route.Call, secret string, seconds int) {
	http.SetCookie(c.Writer, &http.Cookie{
		Name: attemptCookie, Value: secret, Path: prefix + "/session/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	})
}

type providerReply struct {
	URL string `json:"url" doc:"Where to send the browser."`
}

func (a *api) beginElsewhere(c *route.Call, _ nothing) (providerReply, error) {
	elsewhere, err := a.provider(c)
	if err != nil {
		return providerReply{}, err
	}
	address, secret, err := elsewhere.Begin(c)
	a.setAttempt(c, secret, attemptSeconds)
	return providerReply{address}, err
}

type providerAnswerBody struct {
	State string `json:"state" maxLength:"256"`
	Code  string `json:"code" maxLength:"8192"`
}

func (a *api) finishElsewhere(c *route.Call, body providerAnswerBody) (userReply, error) {
	elsewhere, err := a.provider(c)
	if err != nil {
		return userReply{}, err
	}
	identity, err := elsewhere.Finish(c, c.Cookie(attemptCookie), body.State, body.Code)
	if err != nil {
		return userReply{}, err
	}
	a.setAttempt(c, "", -1)
	user, err := a.Accounts.Recognize(c, identity)
	return a.signedIn(c, user, err)
}
