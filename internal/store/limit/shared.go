package limit

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"podium/internal/store/bus"
)

// takeTurns keeps, for a key, the time in microseconds at which its bucket is full again. It takes
// ARGV[3] turns, or gives them back if that is negative, and returns the wait. The clock is Redis's,
// so that the nodes' need not agree.
const takeTurns = `
local burst, interval, turns = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local clock = redis.call('TIME')
local now = clock[1] * 1000000 + clock[2]
local full = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0)) + turns * interval
local wait = full - now - burst * interval
if wait > 0 then return wait end
redis.call('SET', KEYS[1], string.format('%.0f', full), 'PX', math.max(1, math.ceil((full - now) / 1000)))
return 0`

// Across makes the limit one for all the nodes of a site, under a name of its own. Without Redis, and
// while that is away, each node counts for itself.
func (l *Limiter) Across(shared *bus.Bus, name string) *Limiter {
	l.shared, l.name = shared, name
	return l
}

func (l *Limiter) takeShared(key string, turns int) (wait time.Duration) {
	if l.shared == nil {
		return 0
	}
	// Keys are users' text, of any length.
	hash := sha256.Sum256([]byte(key))
	name := "podium:limit:" + l.name + ":" + hex.EncodeToString(hash[:16])
	return time.Duration(l.shared.Eval(takeTurns, name, l.burst, l.interval.Microseconds(), turns)) * time.Microsecond
}
