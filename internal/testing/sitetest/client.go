package sitetest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
)

var connections = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Client calls a site as one user.
type Client struct {
	T           testing.TB
	URL         string
	Name, Token string
	// Entrant is the id that Site.Entrant got.
	Entrant int64
	header  http.Header
}

// NewClient returns a client of the site at an address. The token may be empty.
func NewClient(t testing.TB, url, token string) *Client {
	c := &Client{T: t, URL: url, Token: token, header: http.Header{}}
	if token != "" {
		c.header.Set("Authorization", "Bearer "+token)
	}
	return c
}

// With returns a client that sends one more header.
func (c *Client) With(name, value string) *Client {
	changed := *c
	changed.header = c.header.Clone()
	changed.header.Set(name, value)
	return &changed
}

// Upload is a body that is sent as it is, where any other is sent as JSON.
type Upload struct {
	Type    string
	Content []byte
}

// Fetch calls any path, and returns whatever comes. It may be used from any goroutine: if the
// server cannot be reached, the status is 0.
func (c *Client) Fetch(method, path string, body any) Reply {
	reply := Reply{t: c.T, request: method + " " + path}
	upload, raw := body.(Upload)
	var err error
	if !raw && body != nil {
		upload.Type = "application/json"
		upload.Content, err = json.Marshal(body)
	}
	var request *http.Request
	if err == nil {
		request, err = http.NewRequestWithContext(c.T.Context(), method, c.URL+path, bytes.NewReader(upload.Content))
	}
	var response *http.Response
	if err == nil {
		request.Header.Set("Content-Type", upload.Type)
		maps.Copy(request.Header, c.header)
		response, err = connections.Do(request)
	}
	if err == nil {
		defer response.Body.Close()
		reply.Body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		reply.Body = []byte(err.Error())
		return reply
	}
	reply.Status, reply.Header = response.StatusCode, response.Header
	return reply
}

// Try is Fetch for a path under /api/v1.
func (c *Client) Try(method, path string, body any) Reply {
	return c.Fetch(method, "/api/v1"+path, body)
}

// Get is Try for a call that must succeed, as are Post, Put, Patch and Delete.
func (c *Client) Get(path string) Reply {
	c.T.Helper()
	return c.Try(http.MethodGet, path, nil).OK()
}

// Post calls the API and expects success.
func (c *Client) Post(path string, body any) Reply {
	c.T.Helper()
	return c.Try(http.MethodPost, path, body).OK()
}

// Put calls the API and expects success.
func (c *Client) Put(path string, body any) Reply {
	c.T.Helper()
	return c.Try(http.MethodPut, path, body).OK()
}

// Patch calls the API and expects success.
func (c *Client) Patch(path string, body any) Reply {
	c.T.Helper()
	return c.Try(http.MethodPatch, path, body).OK()
}

// Delete calls the API and expects success.
func (c *Client) Delete(path string) Reply {
	c.T.Helper()
	return c.Try(http.MethodDelete, path, nil).OK()
}

// Page returns the HTML of a page that must open.
func (c *Client) Page(path string) string {
	c.T.Helper()
	return string(c.Fetch(http.MethodGet, path, nil).OK().Body)
}

// Submit sends a right C++ program to a task, and returns the submission's id.
func (c *Client) Submit(contest, task string) int64 {
	c.T.Helper()
	return c.Post("/contests/"+contest+"/submissions", M{"task": task, "language": "cpp", "source": RightCpp}).Int("id")
}

// Await returns a submission once it is done.
func (c *Client) Await(id int64) (reply Reply) {
	c.T.Helper()
	Eventually(c.T, "a verdict", func() bool {
		reply = c.Get(fmt.Sprint("/submissions/", id))
		return reply.Text("status") == "done"
	})
	return reply
}

// Reply is what a call got.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t       testing.TB
	request string
}

// ReplyOf returns JSON from elsewhere as a reply, to be looked into in the same ways.
func ReplyOf(t testing.TB, body []byte) Reply { return Reply{Body: body, t: t, request: "a document"} }

// OK ends the test unless the call succeeded.
func (r Reply) OK() Reply {
	r.t.Helper()
	if r.Status/100 != 2 {
		r.t.Fatalf("%s: got %d %.2000s", r.request, r.Status, r.Body)
	}
	return r
}

// Refused ends the test unless the call got a problem document with that status and code.
func (r Reply) Refused(status int, code string) Reply {
	r.t.Helper()
	if r.Status != status || r.Header.Get("Content-Type") != "application/problem+json" || r.Text("code") != code {
		r.t.Fatalf("%s: got %d %.2000s, want %d %s", r.request, r.Status, r.Body, status, code)
	}
	return r
}

// Into decodes the reply.
func (r Reply) Into(value any) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, value); err != nil {
		r.t.Fatalf("%s: %v in %.2000s", r.request, err, r.Body)
	}
}

// At returns the value at a path such as "rows.0.name", or nil. The step * goes into every item of
// a list, and # counts them.
func (r Reply) At(path string) any {
	var document any
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil {
		return nil
	}
	return descend(document, strings.Split(path, "."))
}

func descend(value any, steps []string) any {
	if len(steps) == 0 {
		return value
	}
	if object, ok := value.(map[string]any); ok {
		return descend(object[steps[0]], steps[1:])
	}
	list, _ := value.([]any)
	switch index, err := strconv.Atoi(steps[0]); {
	case steps[0] == "#":
		return len(list)
	case steps[0] == "*":
		all := make([]any, len(list))
		for i, item := range list {
			all[i] = descend(item, steps[1:])
		}
		return all
	case err == nil && index < len(list):
		return descend(list[index], steps[1:])
	}
	return nil
}

// Text returns the value at a path as fmt prints it, or "" if there is none.
func (r Reply) Text(path string) string {
	if value := r.At(path); value != nil {
		return fmt.Sprint(value)
	}
	return ""
}

// Int returns the whole number at a path, or 0.
func (r Reply) Int(path string) int64 {
	number, _ := strconv.ParseInt(r.Text(path), 10, 64)
	return number
}

// Expect ends the test unless each path, in pairs with its value, prints as that value does:
// Expect("rows.*.name", "[ada bob]", "total", 2). An absent value prints as "".
func (r Reply) Expect(pairs ...any) Reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if path, want := pairs[i].(string), fmt.Sprint(pairs[i+1]); r.Text(path) != want {
			r.t.Fatalf("%s: %s is %q, want %q, in %.3000s", r.request, path, r.Text(path), want, r.Body)
		}
	}
	return r
}

// Socket is an open WebSocket.
type Socket struct {
	*websocket.Conn
	t testing.TB
}

// Socket opens a WebSocket at a path under /api/v1, for as long as the test lasts.
func (c *Client) Socket(path string) Socket {
	c.T.Helper()
	//nolint:bodyclose // The library closes it.
	conn, _, err := websocket.Dial(c.T.Context(), c.URL+"/api/v1"+path, &websocket.DialOptions{HTTPHeader: c.header})
	if err != nil {
		c.T.Fatal(err)
	}
	conn.SetReadLimit(-1)
	c.T.Cleanup(func() { _ = conn.CloseNow() })
	return Socket{conn, c.T}
}

// Next returns the next message, or the error with which the socket closed.
func (s Socket) Next() (Reply, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	_, message, err := s.Read(ctx)
	return Reply{Body: message, t: s.t, request: "a socket"}, err
}

// Until skips messages up to the first of a type, or for "notice TOPIC" of a topic, and returns it.
func (s Socket) Until(kind string) Reply {
	s.t.Helper()
	for {
		message, err := s.Next()
		if err != nil {
			s.t.Fatalf("waiting for %s: %v", kind, err)
		}
		if message.Text("type") == kind || "notice "+message.Text("topic") == kind {
			return message
		}
	}
}
