package instance

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"podium/internal/ctf/engine"
	"podium/internal/store/db"
)

const (
	// leaseLasts is how long the other nodes wait for a keeper that has fallen silent. It gives up itself after half of that.
	leaseLasts = 10 * time.Second
	leasePause = time.Second
)

// Run makes this node the keeper whenever no other is, until ctx ends. Instances go on running while there is none.
func (s *Service) Run(ctx context.Context) {
	if s.on == nil {
		return
	}
	for holder := engine.RandomName(); ctx.Err() == nil; pause(ctx, leasePause) {
		site, err := s.siteLabel(ctx, "")
		if err == nil && !s.db.Shared() {
			s.keep(ctx, site)
		} else if err == nil {
			err = s.keepWhileHeld(ctx, site, holder)
		}
		if err != nil && ctx.Err() == nil {
			slog.Warn("this node cannot look after instances", "error", err)
		}
	}
}

func (s *Service) keepWhileHeld(ctx context.Context, site, holder string) error {
	hold := func(ctx context.Context, until time.Time) (bool, error) {
		return s.db.Update(ctx, "UPDATE instance_keeper SET holder = ?, held_until = ? WHERE id = 1 AND (holder = ? OR held_until < ?)",
			holder, db.At(until), holder, db.Now())
	}
	if held, err := hold(ctx, time.Now().Add(leaseLasts)); !held {
		return err
	}
	slog.Info("this node now looks after instances")
	term, end := context.WithCancel(ctx)
	lapse := time.AfterFunc(leaseLasts/2, end)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for pause(term, leasePause) {
			began := time.Now()
			if held, err := hold(term, began.Add(leaseLasts)); held {
				lapse.Reset(leaseLasts/2 - time.Since(began))
			} else if err == nil {
				end()
			}
		}
	})
	s.keep(term, site)
	renewing.Wait()
	lapse.Stop()
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), leasePause)
	defer cancel()
	return s.db.Exec(parting, "UPDATE instance_keeper SET held_until = 0 WHERE holder = ?", holder)
}

// pause reports whether it lasted its whole length.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
