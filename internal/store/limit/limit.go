// Package limit slows down whoever does one thing too often. It does not know what the thing is.
package limit

import (
	"time"

	"golang.org/x/time/rate"

	"podium/internal/store/bus"
	"podium/internal/store/localcache"
)

// keysKept bounds the memory of one limiter; past it, the least used keys start afresh.
const keysKept = 200_000

// Limiter gives each key a burst of turns, and then one more at each interval.
type Limiter struct {
	buckets  *localcache.Cache[*rate.Limiter]
	burst    int
	interval time.Duration
	shared   *bus.Bus
	name     string
}

// New returns a limiter.
func New(burst int, interval time.Duration) *Limiter {
	// After being idle for that long a bucket is full again, and no different from a new one.
	return &Limiter{
		burst:    burst,
		interval: interval,
		buckets:  localcache.New[*rate.Limiter](localcache.Limits{Size: keysKept, Idle: time.Duration(burst) * interval}),
	}
}

func (l *Limiter) bucket(key string) *rate.Limiter {
	return l.buckets.Get(key, func() *rate.Limiter { return rate.NewLimiter(rate.Every(l.interval), l.burst) })
}

// Take uses one of the key's turns and returns zero, or returns how long it is until the next.
func (l *Limiter) Take(key string) (wait time.Duration) {
	bucket := l.bucket(key)
	if bucket.Allow() {
		wait = l.takeShared(key, 1)
		if wait > 0 {
			bucket.AllowN(time.Now(), -1)
		}
		return wait
	}
	return max(time.Millisecond, time.Duration((1-bucket.Tokens())*float64(l.interval)))
}

// Refund gives back a turn that turned out not to count. Taking first and refunding later keeps
// simultaneous tries from all passing the check before any is counted.
func (l *Limiter) Refund(key string) {
	l.bucket(key).AllowN(time.Now(), -1)
	l.takeShared(key, -1)
}
