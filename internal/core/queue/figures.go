package queue

import (
	"context"
	"sync"
	"time"

	"podium/internal/store/db"
)

// Figures says how the whole site's queue stands.
type Figures struct {
	Depth int
	// Age is that of the oldest job that somebody is waiting for.
	Age time.Duration
}

// lastCount keeps the last count until the queue may have changed, so that watching an idle site
// makes no query.
type lastCount struct {
	mu      sync.Mutex
	changes <-chan struct{}
	counted bool
	Depth   int     `db:"depth"`
	Oldest  db.Time `db:"oldest"`
}

// Figures counts the queue.
func (s *Service) Figures(ctx context.Context) (now Figures, err error) {
	f := &s.lastCount
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changes == nil {
		f.changes, _ = s.bus.Wakeups(readyTopic)
	}
	select {
	case <-f.changes:
		f.counted = false
	default:
	}
	// Only a new job is announced, so only a count of none can be kept.
	if !f.counted || f.Depth > 0 {
		err = s.db.Get(ctx, f, "SELECT COUNT(*) AS depth, MIN(CASE WHEN priority <= ? THEN created_at END) AS oldest FROM jobs", int64(Practice))
		f.counted = err == nil
	}
	now.Depth = f.Depth
	if !f.Oldest.IsZero() {
		now.Age = time.Since(f.Oldest.Time)
	}
	return now, err
}

// Finished counts the results that this node has taken from workers.
func (s *Service) Finished() int64 { return s.finished.Load() }
