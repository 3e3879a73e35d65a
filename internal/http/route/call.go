package route

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/ctf/ctfdapi"
	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Call is one request, with all that admitting it found out. It is also the request's context.
type Call struct {
	context.Context
	Request *http.Request
	Writer  http.ResponseWriter

	// User is nil for a visitor.
	User *account.User
	// OwesCode marks a visitor whose session has yet to pass the second factor.
	OwesCode bool
	// Each of the rest is set on routes whose Access names it.
	Subject *account.User
	Problem *problem.Problem
	Seat    *contest.Seat
	Course  *course.Seat
	Worker  *queue.Session

	site     *site.Site
	query    url.Values
	language locale.Language
	// byCookie says that the session's cookie has proved User. Then session is that one, as it was when the call began.
	byCookie bool
	session  account.Credential
	// access is what the route declares.
	access Access
	// sitting is valid once sittingKnown is set.
	sitting      *contest.Sitting
	sittingKnown bool
	// refused is the status of the refusal that the caller got, if any.
	refused int
	// counted is the count of requests in progress that the call leaves when its handler returns.
	counted *atomic.Int64
	began   time.Time
	body    received
	turns   chan struct{}
}

// Path returns a wildcard of the route's path.
func (c *Call) Path(wildcard string) string { return c.Request.PathValue(wildcard) }

// ID returns a wildcard that is an id. Anything else gives -1, which nothing has.
func (c *Call) ID(wildcard string) int64 {
	if id, err := strconv.ParseInt(c.Path(wildcard), 10, 64); err == nil && id > 0 {
		return id
	}
	return -1
}

// Query returns a parameter of the query string.
func (c *Call) Query(parameter string) string {
	if c.query == nil {
		c.query = c.Request.URL.Query()
	}
	return c.query.Get(parameter)
}

// TakeQuery returns the values of a parameter, and takes it out of the address, so that no link repeats it.
func (c *Call) TakeQuery(parameter string) []string {
	if c.Query(parameter) == "" {
		return nil
	}
	values := c.query[parameter]
	delete(c.query, parameter)
	c.Request.URL.RawQuery = c.query.Encode()
	return values
}

// Number returns a parameter of the query string that is a count or an id, or 0 if it is absent.
func (c *Call) Number(parameter string) (int64, error) {
	text := c.Query(parameter)
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 54)
	if err != nil || number < 0 {
		return 0, fault.Invalid("invalid_parameter", "The parameter %s must be a whole number, and not negative.", parameter)
	}
	return number, nil
}

// Cookie returns the value of a cookie, or "".
func (c *Call) Cookie(name string) string {
	if cookie, err := c.Request.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// Language returns the language that the caller chose in a page, or else that their browser asks for. In a course
// and in its homework it has the course's wording.
func (c *Call) Language() locale.Language {
	if c.language == "" {
		c.language = locale.Match(c.Cookie("podium_language"), c.Request.Header.Get("Accept-Language"))
	}
	switch {
	case c.language != c.language.Plain():
	// The words of a refusal must not tell a stranger that the homework exists.
	case c.Seat != nil && c.Seat.CourseID != 0 && c.Seat.Knows():
		c.language = c.language.In(wordingOf(c.Seat))
	case c.Course != nil:
		c.language = c.language.In(locale.Course)
	}
	return c.language
}

func wordingOf(homework *contest.Seat) locale.Wording {
	if homework.Exam {
		return locale.Exam
	}
	return locale.Course
}

func (c *Call) bearer() string {
	scheme, token, _ := strings.Cut(c.Request.Header.Get("Authorization"), " ")
	isCTFds := c.isForCTFdTools() && strings.EqualFold(scheme, "Token")
	if !isCTFds && !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// isForCTFdTools tells the routes that take CTFd's ways of saying who is calling.
func (c *Call) isForCTFdTools() bool {
	return strings.HasPrefix(c.Request.URL.Path, "/ctfd/") || strings.HasPrefix(c.Request.URL.Path, "/files/")
}

// authenticate sets User. A bad token is refused, but a stale cookie only makes a visitor.
func (c *Call) authenticate() (err error) {
	if token := c.bearer(); token != "" {
		c.User, err = c.site.Accounts.Authenticate(c, token)
	} else if c.isForCTFdTools() && c.Path("name") != "" && c.Query("token") != "" {
		c.User, err = c.site.Accounts.TicketHolder(c, c.Query("token"), ctfdapi.FileKey(c.Path("contest"), c.Path("challenge"), c.Path("name")))
	} else if userName, secret, sent := c.Request.BasicAuth(); sent && c.takesBasic() {
		c.User, err = c.basicUser(userName, secret)
	} else if session := c.Cookie(sessionCookie); session != "" {
		// A browser always says where a socket is opened from, and the handshake checks that.
		if isSocket(c.Request) && c.Request.Header.Get("Origin") == "" {
			return errCrossOrigin
		}
		if c.User, err = c.site.Accounts.Authenticate(c, session); fault.Is(err, fault.KindSignedOut) {
			c.OwesCode, err = errors.Is(err, account.ErrCodeNeeded), nil
		} else if err == nil {
			c.byCookie = true
			c.session, _, _ = c.site.Accounts.SessionOf(c, session)
		}
	}
	if err != nil {
		c.User = nil
	}
	return err
}

// Where the Contest API lies, and the part of DOMjudge's that its submit script calls.
const (
	ClicsPrefix    = "/api/clics"
	DOMjudgePrefix = "/api/contests"
)

// takesBasic tells where HTTP Basic is taken. Anywhere else the header may be meant for a proxy.
func (c *Call) takesBasic() bool {
	return strings.HasPrefix(c.Request.URL.Path, ClicsPrefix) || strings.HasPrefix(c.Request.URL.Path, DOMjudgePrefix)
}

// basicUser takes a password or, under any user name, an API token.
func (c *Call) basicUser(userName, secret string) (*account.User, error) {
	if strings.HasPrefix(secret, "podium_token_") {
		return c.site.Accounts.Authenticate(c, secret)
	}
	return c.site.Accounts.CheckRepeatedPassword(c, userName, secret, c.Address())
}
