// Package cache keeps rows that every request needs, such as its user and contest, in memory, and
// forgets them when a write commits. It does not know what they are.
package cache

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"podium/internal/bus"
	"podium/internal/db"
	"podium/internal/fault"
)

const (
	// lifetime bounds how long a value in use outlives a write whose message was lost. Then it is
	// loaded again in the background, so that it is still there while the database is away.
	lifetime = 5 * time.Minute
	// idleLifetime is how long a value stays without being used.
	idleLifetime = 10 * time.Minute
)

// Cache holds values by key. They are shared between goroutines, so nobody may change one.
type Cache[V any] struct {
	values atomic.Pointer[otter.Cache[string, V]]
	bus    *bus.Bus
	topic  string
}

// New returns a cache of at most size values. Its name must be unique on the bus.
func New[V any](messages *bus.Bus, name string, size int) *Cache[V] {
	c := &Cache[V]{bus: messages, topic: "cache/" + name}
	// Replacing the values, unlike clearing them, also discards the loads that are under way.
	empty := func(string) {
		c.values.Store(otter.Must(&otter.Options[string, V]{
			MaximumSize: size, Logger: &otter.NoopLogger{},
			ExpiryCalculator: otter.ExpiryAccessing[string, V](idleLifetime), RefreshCalculator: otter.RefreshWriting[string, V](lifetime),
		}))
	}
	empty("")
	messages.Subscribe(bus.MissedTopic, empty)
	messages.Subscribe(c.topic, func(key string) { c.values.Load().Invalidate(key) })
	return c
}

// Get returns the value of key, loading it if need be; an error is not kept. A transaction always
// loads, since it must see the database's truth and others must not see its uncommitted writes.
func (c *Cache[V]) Get(ctx context.Context, key string, load func(ctx context.Context) (V, error)) (V, error) {
	if db.InTx(ctx) {
		return load(ctx)
	}
	return c.values.Load().Get(ctx, key, loader[V](load))
}

type loader[V any] func(context.Context) (V, error)

// Load outlasts its caller's leaving, since others may be waiting for it.
func (l loader[V]) Load(ctx context.Context, _ string) (V, error) {
	return l(context.WithoutCancel(ctx))
}

// Reload drops a value that is refused now, and keeps it if only the database failed.
func (l loader[V]) Reload(ctx context.Context, key string, _ V) (V, error) {
	value, err := l.Load(ctx, key)
	if fault.As(err) != nil {
		err = otter.ErrNotFound
	}
	return value, err
}

// Forget drops key once the transaction in ctx has committed.
func (c *Cache[V]) Forget(ctx context.Context, key string) {
	c.bus.Announce(ctx, c.topic, key)
}
