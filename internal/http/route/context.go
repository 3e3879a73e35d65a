package route

import (
	"context"
	"sync/atomic"
	"time"
)

// switchable is a context that stands for another, which may be replaced while it is in use. Database drivers
// go on reading a query's context from goroutines of their own after the query has returned.
type switchable struct {
	current atomic.Pointer[context.Context]
}

func newSwitchable(ctx context.Context) *switchable {
	s := &switchable{}
	s.current.Store(&ctx)
	return s
}

func (s *switchable) load() context.Context       { return *s.current.Load() }
func (s *switchable) Deadline() (time.Time, bool) { return s.load().Deadline() }
func (s *switchable) Done() <-chan struct{}       { return s.load().Done() }
func (s *switchable) Err() error                  { return s.load().Err() }
func (s *switchable) Value(key any) any           { return s.load().Value(key) }

// CurrentContext returns the context that a routed call now stands for, from which to derive its next one.
func (c *Call) CurrentContext() context.Context { return c.Context.(*switchable).load() }

// SwitchContext makes a routed call stand for another context.
func (c *Call) SwitchContext(ctx context.Context) { c.Context.(*switchable).current.Store(&ctx) }
