package route

import (
	"cmp"
	"math"
	"net/http"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

const (
	// mostInProgress bounds the submissions in progress, and apart from them all other requests.
	mostInProgress = 4096
	// crowded is the number of waiting submissions at which nothing else is let in.
	crowded = 1024
	// A hall of 1,500 with three tabs each can come back twice at once, and then every 20 s.
	socketBurst, socketInterval = 10_000, 4 * time.Millisecond
)

// load counts a node's requests in progress, so that one too many is refused at once instead of waiting.
type load struct {
	submissions, sockets, others atomic.Int64
	newSockets                   *limit.Limiter
	// arriving counts the submissions that wait for their senders, and so say nothing of the node's load.
	arriving atomic.Int64
	// turns holds a token for each page that is being made.
	turns chan struct{}
}

func newLoad() load {
	return load{newSockets: limit.New(socketBurst, socketInterval), turns: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))}
}

// longestTurn is many times what a usual page takes. One that waits for the database or a slow reader then lets the next in.
const longestTurn = 20 * time.Millisecond

// TakeTurn waits until a page may be made. Pages leave one core alone and queue here, not in the scheduler, so a submission
// never waits behind a thousand of them.
func (c *Call) TakeTurn() (leave func(), _ error) {
	select {
	case c.turns <- struct{}{}:
	case <-c.Done():
		return nil, c.Err()
	}
	overdue := time.AfterFunc(longestTurn, func() { <-c.turns })
	return func() {
		if overdue.Stop() {
			<-c.turns
		}
	}, nil
}

func overloaded() error {
	return fault.Unavailable("overloaded", "The server is too busy. Nothing was changed; try again.")
}

// isSocket holds for all that a handshake accepts, which is a list of protocols in any number of lines.
func isSocket(r *http.Request) bool {
	return r.Method == http.MethodGet && strings.Contains(strings.ToLower(strings.Join(r.Header["Upgrade"], ",")), "websocket")
}

// enter returns the count that the call has been added to. Workers, who empty the queue, and those who
// watch over the node are always let in.
func (l *load) enter(call *Call, route Route) (*atomic.Int64, error) {
	count, most, full := &l.others, int64(mostInProgress), overloaded
	switch sockets := call.site.Config.MaxSockets; {
	case route.Access == Worker || route.Vital:
		return nil, nil
	case route.Method == http.MethodPost && (strings.HasSuffix(route.Path, "/submissions") || strings.HasSuffix(route.Path, "/attempt")):
		count = &l.submissions
	case l.submissions.Load()-l.arriving.Load() >= crowded && !call.site.Bus.CutOff():
		return nil, overloaded()
	case isSocket(call.Request):
		if wait := l.newSockets.Take(limit.Network(call.Address())); wait > 0 {
			return nil, fault.TooFast(wait, "too_many_sockets", "Too many sockets were opened from this address. Try again in %d s.",
				fault.Seconds(wait))
		}
		count, most, full = &l.sockets, cmp.Or(int64(sockets), math.MaxInt64), func() error {
			return fault.Unavailable("sockets_full", "This server has all the sockets it takes. Read the board with plain requests instead.")
		}
	}
	if count.Add(1) > most {
		count.Add(-1)
		return nil, full()
	}
	return count, nil
}

// Outlast keeps the call counted as in progress after its handler returns, until ended is called.
func (c *Call) Outlast() (ended func()) {
	count := c.counted
	c.counted = nil
	return func() { leave(count) }
}

func leave(count *atomic.Int64) {
	if count != nil {
		count.Add(-1)
	}
}
