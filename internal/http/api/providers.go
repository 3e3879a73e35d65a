package api

import (
	"net/http"
	"strings"

	"podium/internal/http/route"
	"podium/internal/people/identity"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		const anyone = route.Anyone | route.Always
		handleBody(a, "POST /session/oidc/begin", anyone, "Begin a sign-in at the site's OpenID provider", a.beginElsewhere)
		handleBody(a, "POST /session/oidc", anyone, "Sign in with what the OpenID provider sent back", a.finishElsewhere)
		handleBody(a, "POST /session/cas/begin", anyone, "Begin a sign-in at the site's CAS server", a.beginElsewhere)
		handleBody(a, "POST /session/cas", anyone, "Sign in with the ticket that the CAS server sent back", a.finishElsewhere)
		handleBody(a, "POST /session/saml/begin", anyone, "Begin a sign-in at the site's SAML provider", a.beginElsewhere)
		handleBody(a, "POST /session/saml", anyone, "Sign in with the response that the SAML provider sent back", a.finishElsewhere)
		handleBody(a, "POST /session/oauth/{provider}/begin", anyone, "Begin a sign-in at ctftime, github or oauth", a.beginElsewhere)
		handleBody(a, "POST /session/oauth/{provider}", anyone, "Sign in with what that provider sent back", a.finishElsewhere)
	})
}

const (
	attemptCookie = "podium_sign_in"
	// attemptSeconds is how long someone may take at the provider.
	attemptSeconds = 30 * 60
)

// provider returns the one whose name is in the path.
func (a *api) provider(c *route.Call) (identity.Flow, error) {
	wanted := strings.TrimSuffix(strings.TrimPrefix(c.Request.URL.Path, prefix+"/session/"), "/begin")
	for _, provider := range a.Providers {
		if provider.Name == wanted {
			return provider, nil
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
	State string `json:"state" maxLength:"256" doc:"In SAML, the RelayState."`
	Code  string `json:"code" maxLength:"262144" doc:"In CAS, the ticket. In SAML, the SAMLResponse."`
}

func (a *api) finishElsewhere(c *route.Call, body providerAnswerBody) (userReply, error) {
	elsewhere, err := a.provider(c)
	if err != nil {
		return userReply{}, err
	}
	person, err := elsewhere.Finish(c, c.Cookie(attemptCookie), body.State, body.Code)
	if err != nil {
		return userReply{}, err
	}
	a.setAttempt(c, "", -1)
	user, err := a.Accounts.Recognize(c, person)
	return a.signedIn(c, user, err)
}
