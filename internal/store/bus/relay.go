package bus

// How messages reach other nodes.
//
// A transaction stores its messages as one row, just before it commits, so they exist exactly if its
// changes do: even when its node dies then, or never learns how the commit ended. Every node polls
// for new rows. Redis carries no content, only the hint to poll now, so losing it costs one interval.
//
// Ids commit out of order. A node therefore remembers the ids that it has passed without seeing, and
// asks for them again until their transactions must have ended.

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"podium/internal/store/db"
)

const (
	pollInterval = 500 * time.Millisecond
	// queryPatience ends a statement that the database does not answer.
	queryPatience = 5 * time.Second
	// gapPatience is above the 30 s after which the database ends a paused node's transaction.
	gapPatience = time.Minute
	// reach is how many rows one poll takes, and how many ids below a row may still commit.
	reach = 1000
	// rowsKept is how far a node may fall behind before it has to forget all it knows.
	rowsKept = 20 * reach
)

type envelope struct {
	Topic   string `json:"topic"`
	Message string `json:"message,omitempty"`
}

type relay struct {
	bus *Bus
	db  *db.DB
	// hint asks for a poll, and stored is signalled after each row of this node.
	hint, stored chan struct{}

	mu sync.Mutex
	// own holds this node's rows, whose messages it has delivered already.
	own map[int64]bool
	// nextPoll is closed when a poll that has not begun yet has ended.
	nextPoll chan struct{}

	// The rest belongs to the polling goroutine. last is the highest id seen, and gaps says when
	// each lower one was first missed.
	last int64
	gaps map[int64]time.Time
}

// store adds a row, in the transaction that ctx carries if there is one.
func (r *relay) store(ctx context.Context, envelopes []envelope) error {
	id, err := r.db.Insert(ctx, "INSERT INTO bus_messages (messages) VALUES (?)", db.JSON[[]envelope]{V: envelopes})
	if err != nil {
		return err
	}
	db.AfterCommit(ctx, func() {
		r.mu.Lock()
		r.own[id] = true
		r.mu.Unlock()
		signal(r.stored)
	})
	return nil
}

// start puts the relay a little before the newest row, since rows below that may still commit.
func (r *relay) start(ctx context.Context) error {
	var newest int64
	err := r.db.Get(ctx, &newest, "SELECT COALESCE(MAX(id), 0) FROM bus_messages")
	r.last, r.gaps = max(0, newest-reach/10), map[int64]time.Time{}
	return err
}

func (r *relay) run(ctx context.Context) {
	ticks := time.Tick(pollInterval)
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case <-r.hint:
		}
		r.mu.Lock()
		ended := r.nextPoll
		r.nextPoll = make(chan struct{})
		r.mu.Unlock()
		err := r.poll(ctx, failing)
		close(ended)
		if err != nil && !failing && ctx.Err() == nil {
			slog.Warn("the database cannot be reached; boards are served from memory until it can", "error", err)
		} else if err == nil && failing {
			slog.Info("the database can be reached again")
		}
		failing = err != nil
		r.bus.cutOff.Store(failing)
	}
}

func (r *relay) poll(ctx context.Context, afterFailure bool) error {
	ctx, cancel := context.WithTimeout(ctx, queryPatience)
	defer cancel()
	if afterFailure {
		// The database may be a replica that has taken over, with other ids.
		if err := r.start(ctx); err != nil {
			return err
		}
	}
	maps.DeleteFunc(r.gaps, func(_ int64, since time.Time) bool { return time.Since(since) > gapPatience })
	var rows []struct {
		ID        int64               `db:"id"`
		Envelopes db.JSON[[]envelope] `db:"messages"`
	}
	err := r.db.Select(ctx, &rows, "SELECT id, messages FROM bus_messages WHERE id > ? OR id IN (?) ORDER BY id LIMIT ?",
		r.last, append(slices.Collect(maps.Keys(r.gaps)), 0), reach)
	if err != nil {
		return err
	}
	before, missed := r.last, afterFailure
	for _, row := range rows {
		missed = missed || row.ID > r.last+reach
		if r.pass(row.ID) {
			continue
		}
		for _, e := range row.Envelopes.V {
			r.bus.deliver(e.Topic, e.Message)
		}
	}
	if missed {
		r.bus.deliver(MissedTopic, "")
	}
	if len(rows) == reach {
		signal(r.hint)
	}
	if r.last/reach == before/reach {
		return nil
	}
	r.mu.Lock()
	// A row that was polled before its commit returned is never asked about again.
	maps.DeleteFunc(r.own, func(id int64, _ bool) bool { return id < before })
	r.mu.Unlock()
	return r.db.Exec(ctx, "DELETE FROM bus_messages WHERE id < ?", r.last-rowsKept)
}

// pass notes that a row has been seen, and reports whether it is this node's own.
func (r *relay) pass(id int64) (own bool) {
	for skipped := max(r.last+1, id-reach); skipped < id && len(r.gaps) < reach; skipped++ {
		r.gaps[skipped] = time.Now()
	}
	delete(r.gaps, id)
	r.last = max(r.last, id)
	r.mu.Lock()
	defer r.mu.Unlock()
	own = r.own[id]
	delete(r.own, id)
	return own
}

func signal(wakeups chan struct{}) {
	select {
	case wakeups <- struct{}{}:
	default:
	}
}
