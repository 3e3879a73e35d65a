// Package live keeps this node's boards current, serves their pages from memory, and pushes their
// changes over WebSockets. It does not know who may see what: its callers decide that.
package live

import (
	"context"
	"sync"
	"time"

	"podium/internal/model/event"
	"podium/internal/standings/board"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/text/fault"
)

// timing holds the intervals, so that tests can shorten them.
type timing struct {
	// load is how long a reader waits for a board before being told that it is loading.
	load time.Duration
	// idle is how long a board without readers or sockets stays in memory, at least.
	idle time.Duration
	// merge is the least time from the start of one broadcast to that of the next.
	merge time.Duration
	// standing is the time between two messages of the standing.
	standing time.Duration
	// ping, write and recheck are a socket's: between pings, for one message, between access checks.
	ping, write, recheck time.Duration
	// goodbye is how long Close waits for clients to answer their close frames.
	goodbye time.Duration
}

var usualTiming = timing{
	load: 3 * time.Second, idle: 15 * time.Minute, merge: 40 * time.Millisecond, standing: 2 * time.Second,
	ping: 30 * time.Second, write: 30 * time.Second, recheck: time.Second, goodbye: time.Second,
}

// Boards holds the boards that are in use on this node.
type Boards struct {
	ledger *ledger.Ledger
	bus    *bus.Bus
	timing timing
	// ctx ends with Close. The ledger is read under it and never under a caller's, which may carry
	// a transaction whose entries are not committed yet.
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu       sync.RWMutex
	contests map[int64]*contest
}

// New returns boards that follow the ledger until Close.
func New(entries *ledger.Ledger, messages *bus.Bus) *Boards {
	b := &Boards{ledger: entries, bus: messages, timing: usualTiming, contests: map[int64]*contest{}}
	b.ctx, b.stop = context.WithCancel(context.Background())
	entries.Follow(func(contestID int64, committed []event.Entry) {
		if c := b.loaded(contestID); c != nil {
			c.take(committed...)
		}
	})
	entries.Watch(func(contestID, last int64) {
		if c := b.loaded(contestID); c != nil {
			c.expect(last)
		}
	})
	context.AfterFunc(b.ctx, messages.Subscribe(bus.MissedTopic, func(string) { b.eachContest((*contest).doubt) }))
	context.AfterFunc(b.ctx, messages.Subscribe(noticeTopic, b.deliverNotice))
	context.AfterFunc(b.ctx, messages.Subscribe(recheckTopic, b.recheckSockets))
	return b
}

// Close ends every socket and returns once the ledger is no longer being read in the background. It
// waits a moment for the sockets, since a process that exits would leave their close frames unsent.
func (b *Boards) Close() {
	var open []*socket
	b.eachContest(func(c *contest) { open = append(open, c.sockets.list()...) })
	b.mu.Lock()
	b.stop()
	b.mu.Unlock()
	b.running.Wait()
	givenUp := time.After(b.timing.goodbye)
	for _, s := range open {
		select {
		case <-s.dropped:
		case <-givenUp:
			return
		}
	}
}

// Read runs a query on a contest's board, which has every write that this node has acknowledged.
// The board is locked meanwhile, so query must be quick, must not write to the ledger, and must not
// keep the board; it may keep what the board returns.
//
// Like every method here that takes a context, it loads the board on first demand, and fails with
// fault.KindUnavailable if that takes more than a few seconds.
func (b *Boards) Read(ctx context.Context, contestID int64, query func(*board.Board)) error {
	c, err := b.current(ctx, contestID)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	query(c.board)
	return nil
}

// Page returns one page of a contest's board.
func (b *Boards) Page(ctx context.Context, contestID int64, query board.Query) (*Page, error) {
	c, err := b.current(ctx, contestID)
	if err != nil {
		return nil, err
	}
	return c.page(query), nil
}

// Position returns the number of the last entry that the contest's board has. It counts hidden entries too, so it is only
// for telling whether something that the jury sees is still current.
func (b *Boards) Position(ctx context.Context, contestID int64) (int64, error) {
	c, err := b.current(ctx, contestID)
	if err != nil {
		return 0, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.seq, nil
}

// Sync folds in what other processes have appended, if the board is in memory. It makes one query.
func (b *Boards) Sync(contestID int64) error {
	if c := b.loaded(contestID); c != nil {
		return c.catchUp(true)
	}
	return nil
}

// Reload folds a contest's ledger again from its first entry, and returns when that board is being
// served. Until then readers get the old one; afterwards every socket gets a reset.
func (b *Boards) Reload(contestID int64) error {
	if c := b.loaded(contestID); c != nil {
		return c.load()
	}
	return nil
}

// Sockets counts the open sockets of all contests.
func (b *Boards) Sockets() (count int) {
	b.eachContest(func(c *contest) { count += c.sockets.count() })
	return count
}

func (b *Boards) loaded(contestID int64) *contest {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.contests[contestID]
}

func (b *Boards) eachContest(visit func(*contest)) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, c := range b.contests {
		visit(c)
	}
}

// current returns a contest that is loaded and has no known gap.
func (b *Boards) current(ctx context.Context, contestID int64) (*contest, error) {
	c := b.demand(contestID)
	if c == nil {
		return nil, fault.Unavailable("shutting_down", "This server is shutting down. Try again in a moment.")
	}
	select {
	case <-c.ready:
	default:
		select {
		case <-c.ready:
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(b.timing.load):
			return nil, fault.Unavailable("board_loading", "The board is still loading. Try again in a moment.")
		}
	}
	if c.failure != nil {
		return nil, c.failure
	}
	// While the database is away, a board that is behind is better than none.
	if !b.bus.CutOff() {
		return c, c.catchUp(false)
	}
	return c, nil
}

// demand returns a contest, which may still be loading, and marks it as used. After Close it is nil.
func (b *Boards) demand(contestID int64) *contest {
	b.mu.RLock()
	c := b.contests[contestID]
	if c != nil {
		c.used.Store(true)
	}
	b.mu.RUnlock()
	if c != nil {
		return c
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.contests[contestID] == nil && b.ctx.Err() == nil {
		// It is listed before the ledger is read, so no commit can fall between the two.
		c := newContest(b, contestID)
		b.contests[contestID] = c
		b.running.Go(c.run)
	}
	return b.contests[contestID]
}

// drop forgets a contest, unless it must be idle for that and is not.
func (b *Boards) drop(c *contest, onlyIfIdle bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if onlyIfIdle && (c.used.Swap(false) || c.sockets.count() > 0) {
		return false
	}
	delete(b.contests, c.id)
	return true
}
