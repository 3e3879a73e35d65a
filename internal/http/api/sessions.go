package api

import (
	"time"

	"podium/internal/http/route"
	"podium/internal/people/account"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /session", route.Anyone|route.Always, "Sign in, for a browser", a.signIn)
		handle(a, "GET /session", route.SignedIn|route.Always, "Say who is calling", func(c *route.Call, _ *nothing) (userReply, error) {
			return userOf(c.User), nil
		})
		handle(a, "DELETE /session", route.Anyone|route.Always, "Sign out", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, c.SignOut()
		})
		handle(a, "GET /users/{user}/sessions", route.Self, "List the sessions, the newest 200", a.listSessions)
		handle(a, "DELETE /users/{user}/sessions", route.Self, "End all sessions but the caller's",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Accounts.RevokeSessions(c, c.Subject, c.SessionID())
			})
		handle(a, "DELETE /users/{user}/sessions/{id}", route.Self, "End a session", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Accounts.RevokeSession(c, c.Subject, c.ID("id"))
		})
		handleBody(a, "POST /sign-up", route.Anyone, "Create one's own account and sign in", a.signUp)
		handleBody(a, "POST /sign-up/puzzle", route.Anyone, "Get the work that a sign-up must prove",
			func(c *route.Call, body puzzleBody) (account.Puzzle, error) { return a.Accounts.NewPuzzle(c, body.For) })
		handleBody(a, "POST /sign-up/link", route.Anyone, "Have a link mailed with which to sign up",
			func(c *route.Call, body signUpLinkBody) (nothing, error) {
				return nothing{}, a.Accounts.MailSignUpLink(c, body.Email, body.Proof, c.Address(), c.Language())
			})
		handleBody(a, "POST /password/link", route.Anyone|route.Always, "Have a link mailed with which to set a password",
			func(c *route.Call, body passwordLinkBody) (nothing, error) {
				return nothing{}, a.Accounts.MailPasswordLink(c, body.Name, c.Address(), c.Language())
			})
		handleBody(a, "POST /setup", route.Anyone, "Create the first administrator, with the code that the server printed", a.setUp)
		handleBody(a, "POST /password", route.SignedIn|route.Always, "Change one's own password, which ends all other sessions", a.changePassword)
		handleBody(a, "POST /password/reset", route.Anyone|route.Always, "Set a password with the code of a one-time link", a.resetPassword)
	})
}

// signedIn starts a session if the user has been found.
func (a *api) signedIn(c *route.Call, user *account.User, err error) (userReply, error) {
	if err != nil {
		return userReply{}, err
	}
	return userOf(user), c.SignIn(user)
}

type signInBody struct {
	Name     string `json:"name" maxLength:"256"`
	Password string `json:"password" maxLength:"1024"`
}

func (a *api) signIn(c *route.Call, body signInBody) (userReply, error) {
	user, err := a.Accounts.CheckPassword(c, body.Name, body.Password, c.Address())
	return a.signedIn(c, user, err)
}

type sessionReply struct {
	ID int64 `json:"id"`
	account.Place
	CreatedAt time.Time `json:"created_at"`
	Current   bool      `json:"current,omitempty" doc:"It is the caller's."`
}

type sessionList struct {
	Sessions []sessionReply `json:"sessions"`
}

func (a *api) listSessions(c *route.Call, _ *nothing) (sessionList, error) {
	sessions, err := a.Accounts.Sessions(c, c.Subject)
	return sessionList{each(sessions, func(s account.Credential) sessionReply {
		return sessionReply{s.ID, account.Place{Browser: s.Label, Address: s.Address}, s.CreatedAt.Time, s.ID == c.SessionID()}
	})}, err
}

type signUpLinkBody struct {
	Email string `json:"email" maxLength:"256"`
	Proof string `json:"proof,omitempty" maxLength:"200" doc:"The solved puzzle for the address, where the site asks for one."`
}

type puzzleBody struct {
	For string `json:"for" maxLength:"256" doc:"The user name to sign up with, or the address to have a link mailed to."`
}

type passwordLinkBody struct {
	Name string `json:"name" maxLength:"256" doc:"A user name or an email address. The reply does not say whether it is known."`
}

func (a *api) signUp(c *route.Call, body account.Application) (userReply, error) {
	user, err := a.Accounts.SignUp(c, body, c.Address())
	return a.signedIn(c, user, err)
}

type setupBody struct {
	Code     string `json:"code"`
	Name     string `json:"name"`
	Password string `json:"password"`
}

func (a *api) setUp(c *route.Call, body setupBody) (userReply, error) {
	user, err := a.Accounts.SetUp(c, body.Code, body.Name, body.Password)
	return a.signedIn(c, user, err)
}

type changePasswordBody struct {
	Present  string `json:"present" maxLength:"1024"`
	Password string `json:"password"`
}

func (a *api) changePassword(c *route.Call, body changePasswordBody) (userReply, error) {
	return a.signedIn(c, c.User, a.Accounts.ChangePassword(c, c.User, body.Present, body.Password, c.Address()))
}

type resetPasswordBody struct {
	Code     string `json:"code"`
	Password string `json:"password"`
}

func (a *api) resetPassword(c *route.Call, body resetPasswordBody) (userReply, error) {
	user, err := a.Accounts.ResetPassword(c, body.Code, body.Password)
	return a.signedIn(c, user, err)
}
