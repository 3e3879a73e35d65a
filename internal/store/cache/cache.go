// Package cache keeps rows that every request needs, such as its user and contest, in memory, and
// forgets them when a write commits. It does not know what they are.
package cache

import (
	"context"
	"sync/atomic"
	"time"

	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/localcache"
	"podium/internal/text/fault"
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
	values atomic.Pointer[localcache.Cache[V]]
	bus    *bus.Bus
	topic  string
}

// New returns a cache of at most size values. Its name must be unique on the bus.
func New[V any](messages *bus.Bus, name string, size int) *Cache[V] {
	c := &Cache[V]{bus: messages, topic: "cache/" + name}
	// Replacing the values, unlike clearing them, also discards the loads that are under way.
	empty := func(string) {
		c.values.Store(localcache.New[V](localcache.Limits{Size: size, Idle: idleLifetime, Fresh: lifetime}))
	}
	empty("")
	messages.Subscribe(bus.MissedTopic, empty)
	messages.Subscribe(c.topic, func(key string) { c.values.Load().Forget(key) })
	return c
}

// Get returns the value of key, loading it if need be; an error is not kept. A transaction always
// loads, since it must see the database's truth and others must not see its uncommitted writes.
func (c *Cache[V]) Get(ctx context.Context, key string, load func(ctx context.Context) (V, error)) (V, error) {
	if db.InTx(ctx) {
		return load(ctx)
	}
	return c.values.Load().Load(ctx, key, func(ctx context.Context) (V, error) {
		value, err := load(ctx)
		if fault.As(err) != nil {
			err = gone{err}
		}
		return value, err
	})
}

// Peek returns what is kept of key, also in a transaction, whose own changes it does not show.
func (c *Cache[V]) Peek(key string) (V, bool) { return c.values.Load().Peek(key) }

// gone is a refusal to load a value. Unlike a failure of the database, it ends the one that was kept.
type gone struct{ error }

func (g gone) Unwrap() []error { return []error{g.error, localcache.ErrGone} }

// Forget drops key once the transaction in ctx has committed.
func (c *Cache[V]) Forget(ctx context.Context, key string) {
	c.bus.Announce(ctx, c.topic, key)
}
