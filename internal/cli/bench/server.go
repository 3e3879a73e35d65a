package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/coder/websocket"
)

// object is a JSON object to send.
type object = map[string]any

var connections = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// hallConnections stand for those of ten thousand browsers, which would need more open files than their sockets leave.
var hallConnections = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256, MaxConnsPerHost: 256}}

// caller calls one server with one token.
type caller struct {
	ctx        context.Context
	url, token string
}

// fetch sends a reader as it is and anything else as JSON, and fails unless the reply is a success.
func (c caller) fetch(method, path string, body any) []byte {
	response := c.send(connections, method, path, body, nil)
	defer response.Body.Close()
	reply := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("%s %s got %s: %.300s", method, path, response.Status, reply))
	}
	return reply
}

// discard gets a path as a browser would, and returns the size of the reply without unpacking it.
func (c caller) discard(path string) int64 {
	response := c.send(hallConnections, http.MethodGet, path, nil, http.Header{"Accept-Encoding": {"gzip"}})
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		check(fmt.Errorf("GET %s got %s", path, response.Status))
	}
	return must(io.Copy(io.Discard, response.Body))
}

// status returns how a request is answered.
func (c caller) status(method, path string, body any, header http.Header) (int, http.Header) {
	response := c.send(connections, method, path, body, header)
	defer response.Body.Close()
	must(io.Copy(io.Discard, response.Body))
	return response.StatusCode, response.Header
}

func (c caller) send(client *http.Client, method, path string, body any, header http.Header) *http.Response {
	content, raw := body.(io.Reader)
	if !raw && body != nil {
		content = bytes.NewReader(must(json.Marshal(body)))
	}
	request := must(http.NewRequestWithContext(c.ctx, method, c.url+path, content))
	request.Header = c.header()
	if !raw {
		request.Header.Set("Content-Type", "application/json")
	}
	maps.Copy(request.Header, header)
	response, err := client.Do(request)
	check(err)
	return response
}

func (c caller) header() http.Header {
	if c.token == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + c.token}}
}

// call decodes the reply of a route under /api/v1.
func call[Reply any](c caller, method, path string, body any) (reply Reply) {
	check(json.Unmarshal(c.fetch(method, "/api/v1"+path, body), &reply))
	return reply
}

// created holds the fields by which replies name what they have made.
type created struct {
	ID       int64
	Token    string
	Problems []struct{ Slug string }
}

func (c caller) post(path string, body any) created {
	return call[created](c, http.MethodPost, path, body)
}

func (c caller) socket(path string) *websocket.Conn {
	//nolint:bodyclose // The library closes it.
	conn, _, err := websocket.Dial(c.ctx, c.url+"/api/v1"+path, &websocket.DialOptions{HTTPHeader: c.header()})
	check(err)
	conn.SetReadLimit(-1)
	return conn
}

// server is a podium serve, with a caller who is its administrator.
type server struct {
	*process
	caller
	run  *run
	data string
	args []string
}

// newServer starts a site in a new folder. Sites share their judges' cache, as restarts of one would.
func (r *run) newServer(slots int, database string, flags ...string) *server {
	data := must(os.MkdirTemp(r.scratch, "site-"))
	place := []string{"--data", data, "--db", database}
	var log bytes.Buffer
	tokenCommand := r.command(append([]string{"admin", "token"}, place...)...)
	tokenCommand.Stderr = &log
	token, err := tokenCommand.Output()
	if err != nil {
		check(fmt.Errorf("%w: %s", err, log.Bytes()))
	}
	s := &server{run: r, data: data, caller: caller{ctx: r.ctx, token: strings.TrimSpace(string(token))}}
	s.args = append(append([]string{"serve", "--listen", "127.0.0.1:0"}, r.judgingFlags(slots)...), place...)
	s.args = append(s.args, flags...)
	s.restart()
	return s
}

func (r *run) judgingFlags(slots int) []string {
	languages := filepath.Join(r.scratch, "languages.yaml")
	check(os.WriteFile(languages, []byte(staticC), 0o600))
	return []string{"--slots", strconv.Itoa(slots), "--cache", filepath.Join(r.scratch, "cache"), "--languages", languages}
}

// restart gives the site a fresh process, at a new address.
func (s *server) restart() {
	if s.process != nil {
		s.stop()
	}
	s.process = s.run.start(s.args...)
	s.url = s.await(`Podium is at (\S+)\n`)
}

// as returns a caller with a token of a user who exists.
func (s *server) as(user string) caller {
	return caller{s.ctx, s.url, s.post("/users/"+user+"/tokens", nil).Token}
}

func (s *server) metric(name string) float64 {
	match := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)$`).FindSubmatch(s.fetch(http.MethodGet, "/metrics", nil))
	if match == nil {
		check(fmt.Errorf("the server has no metric %s", name))
	}
	return must(strconv.ParseFloat(string(match[1]), 64))
}

// cpu returns the processor time that the server takes during a step, in milliseconds.
func (s *server) cpu(step func()) float64 {
	before := s.metric("process_cpu_seconds_total")
	step()
	return 1000 * (s.metric("process_cpu_seconds_total") - before)
}

// statements counts those that the server sends to its database during a step.
func (s *server) statements(step func()) (reads, writes float64) {
	count := func() (reads, writes float64) {
		// The first look at the metrics may itself count the queue, so the figures come from later ones.
		s.metric("podium_queue_depth")
		return s.metric(`podium_db_queries_total{kind="read"}`), s.metric(`podium_db_queries_total{kind="write"}`)
	}
	readsBefore, writesBefore := count()
	step()
	reads, writes = count()
	return reads - readsBefore, writes - writesBefore
}
