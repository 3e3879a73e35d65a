package site

import (
	"context"
	"log/slog"
	"time"
)

// keepHouse removes, once an hour, what is no longer needed. Any number of nodes may do so at once.
func (s *Site) keepHouse(ctx context.Context) {
	hours := time.NewTicker(time.Hour)
	defer hours.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-hours.C:
		}
		if err := s.Retries.Expire(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("old data was not removed", "error", err)
		}
	}
}
