package shadowing

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"

	"podium/internal/format/clics"
)

const (
	// silence is when a connection counts as lost. The specification asks for a line every 120 s.
	silence = 150 * time.Second
	// lull is how long a feed must bring no news for its backlog to count as read. Nothing in a feed marks that point.
	lull = 2 * time.Second
	// lastLull is the same for a feed that should have ended. A mistake there would not be mended by the next line.
	lastLull               = 10 * time.Second
	firstWait, longestWait = 250 * time.Millisecond, 15 * time.Second
)

// feed is an origin's event feed, as far as it has been read.
type feed struct {
	origin *Origin
	// once asks for what has happened so far, and no more.
	once bool

	mu       sync.Mutex
	follower *clics.Follower
	// news counts the lines that bear on the record. heardAt is when the last came, and zero while there is no connection.
	news    int
	heardAt time.Time
	// whole is set once the backlog has been read. Before that, what the record lacks may only be still to come.
	whole, ended, reached bool
}

// state is a contest as its feed has it.
type state struct {
	*clics.Record
	news int
	// connected is false during a break.
	connected, ended bool
}

// now returns no record while the backlog is being read.
func (f *feed) now() (state, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if quiet := time.Since(f.heardAt); !f.heardAt.IsZero() && quiet > lull && f.news > 0 {
		// Some systems keep a feed open after its end, and not all know stream=false.
		f.whole, f.ended = true, f.ended || quiet > lastLull && (f.once || f.follower.Ended())
	}
	if !f.whole {
		return state{}, nil
	}
	record, err := f.follower.Record()
	return state{record, f.news, !f.heardAt.IsZero(), f.ended}, err
}

// read follows the feed until it ends or ctx does, through any number of breaks. It gives up only if the first connection
// fails, since then the address or the password is likely to be wrong.
func (f *feed) read(ctx context.Context) error {
	for wait := firstWait; ; wait = min(2*wait, longestWait) {
		before := f.news
		err := f.connect(ctx)
		f.mu.Lock()
		f.heardAt = time.Time{}
		if err == nil {
			f.whole, f.ended = true, f.once || f.follower.Ended()
		}
		ended := f.ended
		f.mu.Unlock()
		switch {
		case ended || ctx.Err() != nil:
			return nil //nolint:nilerr // A break after the end loses nothing.
		case !f.reached:
			return fmt.Errorf("reading the event feed: %w", err)
		case f.news > before:
			wait = firstWait
		}
		slog.Warn("the feed has broken off", "cause", cmp.Or(err, errors.New("the origin closed it")), "next try in", wait)
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil
		}
	}
}

// connect reads one connection to its end, from where the last one stopped if the origin can do that.
func (f *feed) connect(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	watchdog := time.AfterFunc(silence, hangUp)
	defer watchdog.Stop()
	resume := f.follower.Resume()
	body, err := f.origin.open(ctx, f.address(resume))
	if refused, ok := errors.AsType[*refusedError](err); ok && refused.status == http.StatusBadRequest && resume != nil {
		resume = nil
		body, err = f.origin.open(ctx, f.address(nil))
	}
	if err != nil {
		return err
	}
	defer body.Close()
	f.mu.Lock()
	f.reached, f.heardAt = true, time.Now()
	if resume == nil {
		f.follower, f.whole, f.news = &clics.Follower{}, false, 0
	}
	f.mu.Unlock()
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, clics.MaxLineBytes)
	// A break leaves half a line, which is no event. The last line of a feed that ends well may lack its newline.
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		return bufio.ScanLines(data, atEOF && json.Valid(data))
	})
	for lines.Scan() {
		watchdog.Reset(silence)
		f.take(lines.Bytes())
	}
	return lines.Err()
}

func (f *feed) address(resume url.Values) *url.URL {
	query := url.Values{}
	maps.Copy(query, resume)
	if f.once {
		query.Set("stream", "false")
	}
	address := f.origin.contest.JoinPath("event-feed")
	address.RawQuery = query.Encode()
	return address
}

// take applies a line. One that cannot be read must not end the shadow of a live contest.
func (f *feed) take(line []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	bears, err := f.follower.Apply(line)
	if err != nil {
		slog.Warn("an event is left out", "cause", err)
	}
	if bears {
		f.news, f.heardAt = f.news+1, time.Now()
	}
}
