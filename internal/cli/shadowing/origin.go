// Package shadowing carries a contest from another system, the origin, to a Podium server that shadows it: the state that
// the origin's event feed gives, its scoreboard and each source. It stores nothing, so after a restart it reads the feed
// again and fetches what the server still lacks. It only reads from the origin, and compares nothing itself.
package shadowing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"podium/internal/format/clics"
	"podium/internal/text/fault"
)

// fetchTimeout bounds a call for anything but the feed.
const fetchTimeout = time.Minute

// Origin is a contest in another system's Contest API.
type Origin struct {
	// contest is the contest's address, and base that of the API, with a slash at its end. Neither has a password.
	contest, base  *url.URL
	user, password string
}

// NewOrigin takes the address of a contest or of its event feed. A user and a password in it stand in for those not given.
func NewOrigin(address, user, password string) (*Origin, error) {
	invalid := fault.Invalid("invalid_origin", "That is not a contest's address. Write it like https://judge.example.org/api/contests/finals.")
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, invalid
	}
	path := strings.TrimSuffix(strings.TrimRight(parsed.Path, "/"), "/event-feed")
	at := strings.LastIndex(path, "/contests/")
	if at < 0 {
		return nil, invalid
	}
	ownPassword, _ := parsed.User.Password()
	return &Origin{
		contest: &url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: path},
		base:    &url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: path[:at+1]},
		user:    cmp.Or(user, parsed.User.Username()), password: cmp.Or(password, ownPassword),
	}, nil
}

// refusedError is an answer of the origin that is no success.
type refusedError struct {
	status int
	text   string
}

func (e *refusedError) Error() string { return e.text }

// open returns the body of a successful reply, for the caller to close.
func (o *Origin) open(ctx context.Context, address *url.URL) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	if o.user+o.password != "" {
		request.SetBasicAuth(o.user, o.password)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, &refusedError{response.StatusCode, fmt.Sprintf("%s answered %s", address.Path, response.Status)}
	}
	return response.Body, nil
}

func (o *Origin) fetch(ctx context.Context, address *url.URL, mostBytes int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	body, err := o.open(ctx, address)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	content, err := io.ReadAll(io.LimitReader(body, mostBytes+1))
	if int64(len(content)) > mostBytes {
		return nil, fmt.Errorf("%s has more than %d MiB", address.Path, mostBytes>>20)
	}
	return content, err
}

// source fetches a submission's zip, from the usual place if the feed links to none. It asks the origin's own host whatever
// the link names, so the password goes nowhere else.
func (o *Origin) source(ctx context.Context, sent clics.Submission) (_ []byte, err error) {
	address := o.contest.JoinPath("submissions", url.PathEscape(sent.ID), "files")
	if sent.Source != "" {
		if address, err = o.base.Parse(sent.Source); err != nil {
			return nil, err
		}
	}
	address.Scheme, address.Host, address.User = o.base.Scheme, o.base.Host, nil
	return o.fetch(ctx, address, clics.MaxSourceBytes)
}

func (o *Origin) standings(ctx context.Context) ([]clics.Standing, error) {
	text, err := o.fetch(ctx, o.contest.JoinPath("scoreboard"), clics.MaxLineBytes)
	if err != nil {
		return nil, err
	}
	return clics.ReadScoreboard(text)
}
