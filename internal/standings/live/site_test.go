package live

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"

	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/board/boardtest"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
)

const contestID = 1

// site is one node with one contest, on a real database.
type site struct {
	testing.TB
	*Boards
	database *db.DB
}

func newSite(t testing.TB, entries ...event.Entry) *site {
	t.Helper()
	database := dbtest.SQLite(t)
	s := node(t, database)
	if err := s.ledger.Create(t.Context(), contestID); err != nil {
		t.Fatal(err)
	}
	s.write(entries...)
	return s
}

func node(t testing.TB, database *db.DB) *site {
	s := &site{t, New(ledger.New(database, new(bus.Bus)), new(bus.Bus)), database}
	s.timing.load = time.Minute
	t.Cleanup(s.Close)
	return s
}

// running returns the entries of a contest with the task A and the entrants 1 and 2.
func running(rules event.Rules) []event.Entry {
	at := boardtest.Start
	return []event.Entry{
		event.SetSettings(at, event.Settings{Rules: rules, StartsAt: at, FreezesAt: &boardtest.Freeze, EndsAt: boardtest.End}),
		event.SetTask(at, 1, event.Task{Label: "A"}),
		event.SetEntrant(at, 1, event.Entrant{Name: "ada"}),
		event.SetEntrant(at, 2, event.Entrant{Name: "bob"}),
	}
}

func (s *site) write(entries ...event.Entry) {
	s.Helper()
	if err := s.ledger.Append(s.Context(), contestID, entries...); err != nil {
		s.Fatal(err)
	}
}

func (s *site) read(query board.Query) *Page {
	s.Helper()
	page, err := s.Page(s.Context(), contestID, query)
	if err != nil {
		s.Fatal(err)
	}
	return page
}

type client struct {
	testing.TB
	conn *websocket.Conn
}

func (s *site) listen(watch Watch) string {
	watch.Contest = contestID
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.Serve(w, r, watch); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	}))
	s.Cleanup(server.Close)
	return server.URL
}

func (s *site) connect(watch Watch) *client {
	s.Helper()
	return s.dial(s.listen(watch))
}

func (s *site) dial(url string) *client {
	s.Helper()
	conn, _, err := websocket.Dial(s.Context(), url, nil) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		s.Fatal(err)
	}
	conn.SetReadLimit(-1)
	s.Cleanup(func() { _ = conn.CloseNow() })
	return &client{s.TB, conn}
}

func (c *client) receive() ([]byte, error) {
	ctx, cancel := context.WithTimeout(c.Context(), time.Minute)
	defer cancel()
	_, data, err := c.conn.Read(ctx)
	return data, err
}

type message struct {
	Type          string
	From, Version int64
	raw           []byte
}

func (c *client) next() (m message) {
	c.Helper()
	data, err := c.receive()
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err != nil {
		c.Fatal(err)
	}
	m.raw = data
	return m
}

func (c *client) expect(messages ...string) {
	c.Helper()
	for _, want := range messages {
		if got := c.next(); string(got.raw) != want && got.Type != want {
			c.Fatalf("got %s, want %s", got.raw, want)
		}
	}
}

func noticeOf(topic string) string { return `{"type":"notice","topic":"` + topic + `"}` }

// expectSilence shows that nothing else was sent, since a notice comes after whatever was.
func (s *site) expectSilence(clients ...*client) {
	s.Helper()
	s.Notify(contestID, Everyone, "over")
	for _, c := range clients {
		c.expect(noticeOf("over"))
	}
}

func (s *site) eventually(what string, done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("it never happened that %s", what)
		}
	}
}
