package live

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/model/event"
	"podium/internal/standings/board"
)

// contest is one board in memory, with its cached pages and its sockets.
type contest struct {
	boards *Boards
	id     int64
	// ready is closed when the first load has ended, and failure says how.
	ready   chan struct{}
	failure error
	used    atomic.Bool
	changed chan struct{}
	sockets sockets
	// joined is set when a socket has begun to watch the standing.
	joined atomic.Bool

	// reading is held while the ledger is read, and is taken before mu.
	reading sync.Mutex
	// behind is set while seq is below known.
	behind atomic.Bool
	// doubted is set while there may be entries beyond known.
	doubted atomic.Bool

	mu sync.Mutex
	// board is nil until the first load has ended.
	board *board.Board
	// seq is the last entry that was folded in, and known the last that is known to exist.
	seq, known int64
	// announced is the last entry that sockets were told of.
	announced int64
	// loads counts the loads, since a version means nothing across two of them.
	loads int
	pages map[board.Query]*Page
}

func newContest(boards *Boards, id int64) *contest {
	c := &contest{boards: boards, id: id, ready: make(chan struct{}), changed: make(chan struct{}, 1)}
	c.used.Store(true)
	return c
}

// run loads the board and broadcasts its changes, until it is idle or the boards are closed.
func (c *contest) run() {
	b := c.boards
	c.failure = c.load()
	if c.failure != nil {
		b.drop(c, false)
		close(c.ready)
		return
	}
	close(c.ready)
	dropped := make(chan struct{})
	defer close(dropped)
	go c.tellStandings(dropped)
	go c.watchAccess(dropped)
	idle := time.NewTicker(b.timing.idle)
	defer idle.Stop()
	for {
		select {
		case <-b.ctx.Done():
			b.drop(c, false)
			return
		case <-idle.C:
			if b.drop(c, true) {
				return
			}
		case <-c.changed:
			if err := c.catchUp(c.doubted.Swap(false)); err != nil && b.ctx.Err() == nil {
				slog.Warn("a board is behind its ledger", "contest", c.id, "error", err)
				time.AfterFunc(time.Second, c.doubt)
			}
			if next := time.Now().Add(b.timing.merge); c.sockets.count() > 0 && c.broadcast() {
				time.Sleep(time.Until(next))
			}
		}
	}
}

func (c *contest) wake() { signal(c.changed) }

// doubt has the ledger read again, though no entry is known to be missing.
func (c *contest) doubt() {
	c.doubted.Store(true)
	c.wake()
}

// expect notes that the ledger has grown to last, on whichever node.
func (c *contest) expect(last int64) {
	c.mu.Lock()
	c.known = max(c.known, last)
	c.mu.Unlock()
	c.take()
}

func signal(wakeups chan struct{}) {
	select {
	case wakeups <- struct{}{}:
	default:
	}
}

// load folds the whole ledger into a new board, without keeping readers from the old one.
func (c *contest) load() error {
	c.reading.Lock()
	defer c.reading.Unlock()
	fresh, seq := board.New(), int64(0)
	fold := func(entry event.Entry) {
		fresh.Apply(entry)
		seq = entry.Seq
	}
	if err := c.boards.ledger.Read(c.boards.ctx, c.id, 0, fold); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.board, c.seq, c.pages = fresh, seq, map[board.Query]*Page{}
	c.loads++
	c.behind.Store(c.seq < c.known)
	c.wake()
	return nil
}

// catchUp reads the entries that the board lacks. Unless forced, it does so only for a known gap.
func (c *contest) catchUp(force bool) error {
	if !force && !c.behind.Load() {
		return nil
	}
	c.reading.Lock()
	defer c.reading.Unlock()
	c.mu.Lock()
	after, wanted := c.seq, c.board != nil && (force || c.seq < c.known)
	c.mu.Unlock()
	if !wanted {
		return nil
	}
	return c.boards.ledger.Read(c.boards.ctx, c.id, after, func(entry event.Entry) { c.take(entry) })
}

// take folds in those of the committed entries that come next, and notes a gap before any others.
func (c *contest) take(entries ...event.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, entry := range entries {
		// Sockets have heard of the entries that are read again after a reload.
		if c.board != nil && entry.Seq == c.seq+1 {
			c.apply(entry, entry.Seq > c.announced)
		}
		c.known = max(c.known, entry.Seq)
	}
	c.behind.Store(c.seq < c.known)
	if c.seq < c.known {
		c.wake()
	}
}

func (c *contest) apply(entry event.Entry, announce bool) {
	public, jury, unfrozen := c.board.Version(board.Public), c.board.Version(board.Jury), c.board.Unfrozen()
	c.board.Apply(entry)
	c.seq, c.announced = entry.Seq, max(c.announced, entry.Seq)
	publicChange := c.board.Version(board.Public) != public
	if announce && c.board.Unfrozen() && !unfrozen {
		c.tell(Everyone, "unfreeze", "")
	}
	if announce {
		c.announce(entry, publicChange)
	}
	if publicChange || c.board.Version(board.Jury) != jury {
		c.wake()
	}
}

// page returns a page of the current version, building it on first demand.
func (c *contest) page(query board.Query) *Page {
	query.Page = max(query.Page, 1)
	c.mu.Lock()
	defer c.mu.Unlock()
	page := c.pages[query]
	if page != nil && page.Version == c.board.Version(query.View) {
		return page
	}
	page = &Page{Page: c.board.Page(query), load: c.loads}
	// Readers can name any group and number, so only pages that exist are kept.
	if len(page.Rows) > 0 || query.Page == 1 && query.Group == "" {
		c.pages[query] = page
	} else {
		delete(c.pages, query)
	}
	return page
}
