package api

import (
	"net/http"
	"strings"

	"podium/internal/http/route"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /session/oidc/begin", route.Anyone|route.Always, "Begin a sign-in at the site's OpenID provider", a.beginOpenID)
		handleBody(a, "POST /session/oidc", route.Anyone|route.Always, "Sign in with what the OpenID provider sent back", a.finishOpenID)
	})
}

const (
	attemptCookie = "podium_sign_in"
	// attemptSeconds is how long someone may take at the provider.
	attemptSeconds = 30 * 60
)

var errNoProvider = fault.NotFound("no_provider", "This site has no OpenID provider.")

func (a *api) setAttempt(c *route.Call, secret string, seconds int) {
	http.SetCookie(c.Writer, &http.Cookie{
		Name: attemptCookie, Value: secret, Path: prefix + "/session/oidc", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(a.Config.PublicURL, "https://"),
	})
}

type providerReply struct {
	URL string `json:"url" doc:"Where to send the browser."`
}

func (a *api) beginOpenID(c *route.Call, _ nothing) (providerReply, error) {
	if a.OpenID == nil {
		return providerReply{}, errNoProvider
	}
	address, secret, err := a.OpenID.Begin(c)
	a.setAttempt(c, secret, attemptSeconds)
	return providerReply{address}, err
}

type providerAnswerBody struct {
	State string `json:"state" maxLength:"256"`
	Code  string `json:"code" maxLength:"8192"`
}

func (a *api) finishOpenID(c *route.Call, body providerAnswerBody) (userReply, error) {
	if a.OpenID == nil {
		return userReply{}, errNoProvider
	}
	identity, err := a.OpenID.Finish(c, c.Cookie(attemptCookie), body.State, body.Code)
	if err != nil {
		return userReply{}, err
	}
	a.setAttempt(c, "", -1)
	user, err := a.Accounts.Recognize(c, identity)
	return a.signedIn(c, user, err)
}
