// Package limit slows down whoever does one thing too often. It does not know what the thing is.
package limit

import (
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

// keysKept bounds the memory of one limiter; past it, the least used keys start afresh.
const keysKept = 200_000

// Limiter gives each key a burst of turns, and then one more at each interval.
type Limiter struct {
	buckets  *otter.Cache[string, *rate.Limiter]
	burst    int
	interval time.Duration
	shared   *redis.Client
	name     string
}

// New returns a limiter.
func New(burst int, interval time.Duration) *Limiter {
	return &Limiter{burst: burst, interval: interval, buckets: otter.Must(&otter.Options[string, *rate.Limiter]{
		MaximumSize: keysKept,
		// By then an unused bucket is full again, and no different from a new one.
		ExpiryCalculator: otter.ExpiryAccessing[string, *rate.Limiter](time.Duration(burst) * interval),
	})}
}

// Take uses one of the key's turns and returns zero, or returns how long it is until the next.
func (l *Limiter) Take(key string) (wait time.Duration) {
	bucket, _ := l.buckets.ComputeIfAbsent(key, func() (*rate.Limiter, bool) {
		return rate.NewLimiter(rate.Every(l.interval), l.burst), false
	})
	if bucket.Allow() {
		if wait = l.takeShared(key, 1); wait > 0 {
			bucket.AllowN(time.Now(), -1)
		}
		return wait
	}
	return max(time.Millisecond, time.Duration((1-bucket.Tokens())*float64(l.interval)))
}

// Refund gives back a turn that turned out not to count. Taking first and refunding later keeps
// simultaneous tries from all passing the check before any is counted.
func (l *Limiter) Refund(key string) {
	if bucket, ok := l.buckets.GetIfPresent(key); ok {
		bucket.AllowN(time.Now(), -1)
	}
	l.takeShared(key, -1)
}
