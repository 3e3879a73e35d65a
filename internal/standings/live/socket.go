package live

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"podium/internal/standings/board"
)

const (
	// backlogLimit bounds the bytes that wait for one client. Past it the client is dropped, and
	// gets a reset when it comes back.
	backlogLimit = 4 << 20
	missedPings  = 2
)

// Watch says what a socket gets. The caller has checked that its client may have it.
type Watch struct {
	Contest int64
	// Page is nil for a socket that wants only verdicts, notices and the unfreeze.
	Page *board.Query
	// Standing, in place of a Page, asks for a view's values and solves and for the Entrant's own rank and score.
	Standing *board.View
	// Version is that of the page which the client holds, or 0 if it has none.
	Version int64
	// Entrant, unless 0, gets that entrant's verdicts and notices; Jury gets the jury's notices.
	Entrant int64
	Jury    bool
	// Allowed, unless nil, is asked every second and after Recheck, so it should answer from
	// memory. False closes the socket with status 1008.
	Allowed func(context.Context) bool
	// Ended, unless nil, is called once: when the socket has closed, or has failed to open.
	Ended func()
}

type socket struct {
	Watch
	// held is the page that the client has once its backlog is written. After the socket has
	// joined, only the contest's broadcast touches it.
	held             *Page
	follower         follower
	pending, recheck chan struct{}
	// drop ends the connection at once, even in the middle of a write, and closes dropped.
	drop    context.CancelFunc
	dropped <-chan struct{}

	mu      sync.Mutex
	backlog [][]byte
	size    int
}

// Serve turns a request into a socket, which outlasts it, so that the request's deep stack and its
// buffers are freed. An error means that nothing was written, and that the caller should answer with
// it. A request that is no WebSocket handshake, or whose Origin is not its Host, is answered here.
func (b *Boards) Serve(w http.ResponseWriter, r *http.Request, watch Watch) error {
	ctx, drop := context.WithCancel(context.Background())
	s := &socket{Watch: watch, pending: make(chan struct{}, 1), recheck: make(chan struct{}, 1), drop: drop, dropped: ctx.Done()}
	c, err := b.current(r.Context(), watch.Contest)
	if err == nil && watch.Page != nil {
		err = c.greet(s)
	} else if err == nil && watch.Standing != nil {
		c.greetFollower(s)
	}
	if err != nil {
		s.end()
		return err
	}
	// It joins before the handshake ends, so a client that is connected misses nothing.
	c.sockets.add(s)
	if watch.Standing != nil {
		c.joined.Store(true)
	}
	if watch.Page != nil {
		c.wake()
	}
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		c.sockets.remove(s)
		s.end()
		return nil //nolint:nilerr // Accept has answered.
	}
	go func() {
		defer s.end()
		defer c.sockets.remove(s)
		s.run(conn.CloseRead(ctx), conn, b)
		_ = conn.CloseNow()
	}()
	return nil
}

func (s *socket) end() {
	s.drop()
	if s.Ended != nil {
		s.Ended()
	}
}

// greet gives a socket its page, and a reset unless the client has that version.
func (c *contest) greet(s *socket) error {
	s.held = c.page(*s.Page)
	if s.Version > s.held.Version {
		// The client has read from a node that is ahead of this one.
		if err := c.catchUp(true); err != nil {
			return err
		}
		s.held = c.page(*s.Page)
	}
	if s.Version != s.held.Version {
		s.send(s.held.resetMessage())
	}
	return nil
}

// send never waits, so that a slow client delays nobody else.
func (s *socket) send(message []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size > backlogLimit {
		s.drop()
		return
	}
	s.backlog, s.size = append(s.backlog, message), s.size+len(message)
	signal(s.pending)
}

func (s *socket) run(ctx context.Context, conn *websocket.Conn, b *Boards) {
	s.keepAlive(ctx, conn, b.timing.ping)
	// A context for each write would cost a third as much as the write.
	stuck := time.AfterFunc(b.timing.write, s.drop)
	stuck.Stop()
	// In the select below, every socket's wakeup would take the lock of this one context.
	defer context.AfterFunc(b.ctx, func() { _ = conn.Close(websocket.StatusGoingAway, "the server is shutting down") })()
	for {
		select {
		case <-s.pending:
			if s.flush(conn, stuck, b.timing.write) != nil {
				return
			}
			continue
		case <-ctx.Done():
			return
		case <-s.recheck:
		}
		if s.Allowed != nil && !s.Allowed(ctx) {
			_ = conn.Close(websocket.StatusPolicyViolation, "access has ended")
			return
		}
	}
}

func (s *socket) flush(conn *websocket.Conn, stuck *time.Timer, patience time.Duration) error {
	s.mu.Lock()
	messages := s.backlog
	s.backlog, s.size = nil, 0
	s.mu.Unlock()
	stuck.Reset(patience)
	defer stuck.Stop()
	for _, message := range messages {
		// Dropping ends the socket's read, which closes the connection under this write.
		if err := conn.Write(context.Background(), websocket.MessageText, message); err != nil {
			return err
		}
	}
	return nil
}

// watchAccess asks each socket's Allowed in turn, until the contest is dropped, and has those that say no look for themselves.
// With a timer each, ten thousand sockets would spend more on waking, and on the stacks that the asking grows, than on writing.
func (c *contest) watchAccess(dropped <-chan struct{}) {
	for beat := time.Tick(c.boards.timing.recheck); ; {
		select {
		case <-dropped:
			return
		case <-beat:
		}
		for s := range paced(c.sockets.list()) {
			if s.Allowed != nil && !s.Allowed(c.boards.ctx) {
				signal(s.recheck)
			}
		}
	}
}

// keepAlive pings from a timer, so that a socket holds no goroutine for it between pings.
func (s *socket) keepAlive(ctx context.Context, conn *websocket.Conn, every time.Duration) {
	time.AfterFunc(every, func() {
		for range missedPings {
			patience, cancel := context.WithTimeout(ctx, every)
			err := conn.Ping(patience)
			cancel()
			if err == nil {
				s.keepAlive(ctx, conn, every)
				return
			}
		}
		s.drop()
	})
}
