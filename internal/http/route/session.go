package route

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/mileusna/useragent"

	"podium/internal/people/account"
)

const sessionCookie = "podium_session"

// SessionSecret returns the session's cookie, whether or not it has signed anyone in.
func (c *Call) SessionSecret() string { return c.Cookie(sessionCookie) }

// SessionID returns the id of the session that has signed the caller in, or 0.
func (c *Call) SessionID() int64 { return c.session.ID }

func (c *Call) signedOut() error {
	if c.OwesCode {
		return account.ErrCodeNeeded
	}
	return ErrSignedOut
}

func (c *Call) place() account.Place {
	// The header is the caller's own word, and may be of any length.
	agent := useragent.Parse(strings.ToValidUTF8(fmt.Sprintf("%.400s", c.Request.UserAgent()), ""))
	return account.Place{Browser: strings.Trim(fmt.Sprintf("%.40s, %.20s", agent.Name, agent.OS), ", "), Address: c.Address()}
}

// SignIn gives the caller's browser a session for a user who has proved who they are, and notes from where. The session
// itself asks for a second factor.
func (c *Call) SignIn(user *account.User) error {
	_, err := c.ResumeOrSignIn(user, "")
	return err
}

// ResumeOrSignIn is SignIn for a request that comes without the session's cookie. If the browser has shown in another way that
// it has a session of that user's, it goes on with that one. It returns the session's secret.
func (c *Call) ResumeOrSignIn(user *account.User, secret string) (_ string, err error) {
	if err := c.site.Accounts.NoteAddress(c, user, c.Address()); err != nil {
		return "", err
	}
	if secret == "" || !c.site.Accounts.CanResume(c, user, secret) {
		if secret, err = c.site.Accounts.StartSession(c, user, c.place(), c.session); err != nil {
			return "", err
		}
	}
	c.setCookie(sessionCookie, secret, int(account.SessionLifetime.Seconds()))
	return secret, nil
}

// SignOut ends the session of the caller's browser.
func (c *Call) SignOut() error {
	c.setCookie(sessionCookie, "", -1)
	return c.site.Accounts.EndSession(c, c.SessionSecret())
}

func (c *Call) setCookie(name, secret string, seconds int) {
	http.SetCookie(c.Writer, &http.Cookie{
		Name: name, Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		// The browser's own Origin tells of HTTPS even behind a proxy that says nothing of it.
		Secure: c.cameByHTTPS() || strings.HasPrefix(c.Request.Header.Get("Origin"), "https://"),
	})
}
