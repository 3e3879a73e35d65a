// Package client calls a Podium server's API, and turns its problem documents back into refusals.
// Apart from signing in and the queue, it knows no particular route.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"podium/internal/text/fault"
)

// callTimeout is well above the longest poll, and ends a call to a server that has vanished.
const callTimeout = 2 * time.Minute

// slowestUpload, in bytes a second, gives a large body more time.
const slowestUpload = 32 << 10

// Client calls one server with one token.
type Client struct {
	base, token string
	key         string
	http        *http.Client
}

// New returns a client of the server at an http:// or https:// address.
func New(server, token string) (*Client, error) {
	if parsed, err := url.Parse(server); err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, fault.Invalid("invalid_server", "%q is not a server's address. Write it like https://judge.example.org.", server)
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 128
	return &Client{
		base:  strings.TrimRight(server, "/") + "/api/v1",
		token: token,
		http:  &http.Client{Transport: transport, CheckRedirect: keepMethod},
	}, nil
}

// keepMethod refuses a redirect that would turn a write into a read, as one from http to https does.
func keepMethod(next *http.Request, before []*http.Request) error {
	const mostRedirects = 10
	if next.Method != before[0].Method || len(before) >= mostRedirects {
		return fault.Invalid("server_moved", "The server has moved to %s. Use that address.", next.URL.Scheme+"://"+next.URL.Host)
	}
	return nil
}

// WithKey returns a client whose requests carry an Idempotency-Key.
func (c *Client) WithKey(key string) *Client {
	keyed := *c
	keyed.key = key
	return &keyed
}

// Call sends a Form, or any other body as JSON, to a path under /api/v1,
// and reads the reply into reply. Either may be nil.
func (c *Client) Call(ctx context.Context, method, path string, body, reply any) error {
	form, isForm := body.(Form)
	if !isForm && body != nil {
		text, err := json.Marshal(body)
		if err != nil {
			return err
		}
		form = Form{"application/json", text}
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout+time.Duration(len(form.Content)/slowestUpload)*time.Second)
	defer cancel()
	answer, err := c.Stream(ctx, method, path, form.Type, bytes.NewReader(form.Content))
	if err != nil {
		return err
	}
	defer answer.Close()
	text, err := io.ReadAll(answer)
	if err != nil || reply == nil {
		return err
	}
	if err := json.Unmarshal(text, reply); err != nil {
		return fmt.Errorf("%s does not answer as Podium does: %w", c.base, err)
	}
	return nil
}

// Stream sends any content, and returns the body of a successful reply for the caller to close.
func (c *Client) Stream(ctx context.Context, method, path, contentType string, content io.Reader) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, content)
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.key != "" {
		request.Header.Set("Idempotency-Key", c.key)
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < 300 {
		return response.Body, nil
	}
	defer response.Body.Close()
	var problem struct{ Code, Detail string }
	kind := fault.KindOfStatus(response.StatusCode)
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&problem) != nil || problem.Code == "" || kind == 0 {
		return nil, &statusError{response.StatusCode, fmt.Sprintf("%s %s answered %s", method, request.URL.Redacted(), response.Status)}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return nil, &fault.Error{
		Kind:       kind,
		Code:       problem.Code,
		Format:     "%s",
		Args:       []any{problem.Detail},
		RetryAfter: time.Duration(seconds) * time.Second,
	}
}

// statusError is a failure that is not one of Podium's refusals, such as a proxy's.
type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string { return e.text }
