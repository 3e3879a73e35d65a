// Package cache keeps rows that every request needs, such as its user and contest, in memory, and
// forgets them when a write commits. It does not know what they are.
package cache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"

	"podium/internal/bus"
	"podium/internal/db"
)

// lifetime bounds how long a value outlives a write whose message was lost.
const lifetime = 10 * time.Minute

// Cache holds values by key. They are shared between goroutines, so nobody may change one.
type Cache[V any] struct {
	values *otter.Cache[string, V]
	bus    *bus.Bus
	topic  string
}

// New returns a cache of at most size values. Its name must be unique on the bus.
func New[V any](messages *bus.Bus, name string, size int) *Cache[V] {
	c := &Cache[V]{
		values: otter.Must(&otter.Options[string, V]{MaximumSize: size, ExpiryCalculator: otter.ExpiryWriting[string, V](lifetime)}),
		bus:    messages,
		topic:  "cache/" + name,
	}
	messages.Subscribe(c.topic, func(key string) { c.values.Invalidate(key) })
	return c
}

// Get returns the value of key, loading it if need be; an error is not kept. A transaction always
// loads, since it must see the database's truth and others must not see its uncommitted writes.
func (c *Cache[V]) Get(ctx context.Context, key string, load func(ctx context.Context) (V, error)) (V, error) {
	if db.InTx(ctx) {
		return load(ctx)
	}
	if value, ok := c.values.GetIfPresent(key); ok {
		return value, nil
	}
	// Others may be waiting for this load, so the first caller's leaving must not end it.
	return c.values.Get(context.WithoutCancel(ctx), key, otter.LoaderFunc[string, V](
		func(ctx context.Context, _ string) (V, error) { return load(ctx) }))
}

// Forget drops key once the transaction in ctx has committed.
func (c *Cache[V]) Forget(ctx context.Context, key string) {
	db.AfterCommit(ctx, func() { c.bus.Publish(c.topic, key) })
}
