// Package localcache keeps a bounded number of values in this process's memory. It knows nothing of the
// database or of other nodes.
//
// It is the only package that names the library. The compiler instantiates that library's generic
// types again in every package that can reach one through a field, which would triple a build.
package localcache

import (
	"context"
	"time"

	"github.com/maypok86/otter/v2"
)

// Limits bound a cache. A duration of 0 means for ever.
type Limits struct {
	// Size is the most values that are kept; past it the least used go.
	Size int
	// Idle is how long a value stays without being used.
	Idle time.Duration
	// Fresh is how long after being loaded a value in use is loaded again, in the background. It
	// stays if that fails, unless with ErrGone.
	Fresh time.Duration
}

// ErrGone is what a load wraps to say that a value which was there is no more.
var ErrGone = otter.ErrNotFound

// Cache holds values by key. They are shared between goroutines.
type Cache[V any] struct{ store }

type store struct {
	load func(context.Context, string, func(context.Context) (any, error)) (any, error)
	peek func(string) (value any, fresh bool)
	// Forget drops a key, and discards a load of it that is under way.
	Forget func(key string)
}

// New returns an empty cache.
func New[V any](limits Limits) *Cache[V] { return &Cache[V]{newStore(limits)} }

//go:noinline
func newStore(limits Limits) store {
	options := &otter.Options[string, any]{MaximumSize: limits.Size, Logger: &otter.NoopLogger{}, Clock: quietClock{time.Now()}}
	if limits.Idle > 0 {
		options.ExpiryCalculator = otter.ExpiryAccessing[string, any](limits.Idle)
	}
	if limits.Fresh > 0 {
		options.RefreshCalculator = otter.RefreshWriting[string, any](limits.Fresh)
	}
	values := otter.Must(options)
	return store{
		load: func(ctx context.Context, key string, load func(context.Context) (any, error)) (any, error) {
			return values.Get(ctx, key, otter.LoaderFunc[string, any](func(ctx context.Context, _ string) (any, error) { return load(ctx) }))
		},
		peek: func(key string) (any, bool) {
			entry, ok := values.GetEntry(key)
			return entry.Value, ok && entry.RefreshableAtNano > entry.SnapshotAtNano
		},
		Forget: func(key string) { values.Invalidate(key) },
	}
}

// quietClock never ticks, so a cache has no goroutine that would outlive its site. Expired values go as the cache is used.
type quietClock struct{ start time.Time }

func (c quietClock) NowNano() int64                    { return c.start.UnixNano() + int64(time.Since(c.start)) }
func (quietClock) Tick(time.Duration) <-chan time.Time { return nil }

// Load returns the value of a key, loading it if need be, once for all who ask meanwhile. An error
// is not kept. A load outlasts its caller's leaving, since others may be waiting for it.
func (m *Cache[V]) Load(ctx context.Context, key string, load func(context.Context) (V, error)) (V, error) {
	value, fresh := m.peek(key)
	var err error
	if !fresh {
		value, err = m.load(context.WithoutCancel(ctx), key, func(ctx context.Context) (any, error) { return load(ctx) })
	}
	typed, _ := value.(V)
	return typed, err
}

// Peek returns the value of a key if it is there and fresh, and loads nothing.
func (m *Cache[V]) Peek(key string) (V, bool) {
	value, fresh := m.peek(key)
	typed, _ := value.(V)
	return typed, fresh
}

// Get is Load for a value that is made at once and cannot fail.
func (m *Cache[V]) Get(key string, create func() V) V {
	value, _ := m.Load(context.Background(), key, func(context.Context) (V, error) { return create(), nil })
	return value
}
