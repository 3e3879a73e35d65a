package submission

import (
	"context"
	"sync"
	"time"

	"podium/internal/db"
)

// QueueFigures says how the whole site's queue stands.
type QueueFigures struct {
	Depth int
	// Age is that of the oldest job that somebody is waiting for.
	Age time.Duration
}

// figures keeps the last count until the queue may have changed, so that watching an idle site
// makes no query.
type figures struct {
	mu      sync.Mutex
	changes <-chan struct{}
	counted bool
	Depth   int     `db:"depth"`
	Oldest  db.Time `db:"oldest"`
}

// QueueFigures counts the queue.
func (s *Service) QueueFigures(ctx context.Context) (now QueueFigures, err error) {
	f := &s.figures
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.changes == nil {
		f.changes, _ = s.Bus.Wakeups(queueTopic)
	}
	select {
	case <-f.changes:
		f.counted = false
	default:
	}
	// Only a new job is announced, so only a count of none can be kept.
	if !f.counted || f.Depth > 0 {
		err = s.DB.Get(ctx, f, "SELECT COUNT(*) AS depth, MIN(CASE WHEN priority <= ? THEN created_at END) AS oldest FROM jobs", int64(practice))
		f.counted = err == nil
	}
	if now.Depth = f.Depth; !f.Oldest.IsZero() {
		now.Age = time.Since(f.Oldest.Time)
	}
	return now, err
}

// Finished counts the results that this node has taken from workers.
func (s *Service) Finished() int64 { return s.finished.Load() }
