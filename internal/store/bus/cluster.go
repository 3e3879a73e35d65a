package bus

import (
	"context"
	"time"

	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Open returns the bus of a node. If other nodes can share the database, messages reach them too,
// and with a redis:// URL they do so at once.
func Open(ctx context.Context, database *db.DB, redisURL string) (*Bus, error) {
	b := &Bus{}
	if !database.Shared() {
		if redisURL != "" {
			return nil, fault.Invalid("invalid_redis",
				"Redis joins several nodes, and they cannot share SQLite. Give --db too, or leave --redis out.")
		}
		return b, nil
	}
	b.relay = &relay{
		bus: b, db: database, hint: make(chan struct{}, 1), stored: make(chan struct{}, 1), own: map[int64]bool{}, nextPoll: make(chan struct{}),
	}
	if err := b.relay.start(ctx); err != nil {
		return nil, err
	}
	ctx, b.stop = context.WithCancel(context.Background())
	if redisURL != "" {
		if err := b.useRedis(ctx, redisURL); err != nil {
			return nil, err
		}
	}
	b.running.Go(func() { b.relay.run(ctx) })
	return b, nil
}

// Close stops listening to other nodes.
func (b *Bus) Close() {
	if b.relay != nil {
		b.stop()
		b.running.Wait()
	}
}

// Shared reports whether there may be other nodes.
func (b *Bus) Shared() bool { return b.relay != nil }

// CutOff reports whether the last poll of the database failed.
func (b *Bus) CutOff() bool { return b.cutOff.Load() }

// CatchUp returns once this node has heard all that other nodes had committed when it was called.
// Callers share one query. If the database is away it gives up, within a second.
func (b *Bus) CatchUp(ctx context.Context) {
	if b.relay == nil || b.CutOff() {
		return
	}
	b.relay.mu.Lock()
	polled := b.relay.nextPoll
	b.relay.mu.Unlock()
	signal(b.relay.hint)
	select {
	case <-polled:
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
}
