package clicsapi

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
	"podium/internal/text/fault"
)

const (
	// merge is the least time between two readings for one client.
	merge = 200 * time.Millisecond
	// keepAlive is well inside the specification's 120 s, and inside the patience of usual proxies.
	keepAlive = 30 * time.Second
	// recheck is how often an idle feed asks whether its client may still have it.
	recheck = 5 * time.Second
	// bufferSize is how much of a long reply is sent at once.
	bufferSize = 32 << 10
)

// Feed is the event feed of one client.
type Feed struct {
	next    *reading
	resumed bool
	// since is the number up to which the client has every change.
	since int64
	// written counts the notifications so far.
	written int
	// known and singletons hold what the client has of the other objects, by type.
	known      map[string]*roll
	singletons map[string]string

	out *bufio.Writer
	// pending is the line that is being written, and encoder writes into it.
	pending   bytes.Buffer
	encoder   *json.Encoder
	lastWrite time.Time
}

// tokenPrefixes keep a token of one view from being taken for one of the other.
var tokenPrefixes = [...]string{board.Public: "p", board.Jury: "j"}

// MaxFollowers bounds the feeds that one node keeps open for others than juries. Unlike a socket,
// each compares every team after every change, and counts as a request in progress.
const MaxFollowers = 100

// Admit takes a place for a feed that is to stay open, and returns the function that gives it back.
func (s *Service) Admit(seat *contest.Seat) (leave func(), err error) {
	if viewOf(seat) == board.Jury {
		return func() {}, nil
	}
	leave = func() { s.followers.Add(-1) }
	if s.followers.Add(1) > MaxFollowers {
		leave()
		return nil, fault.Unavailable("feeds_full", "This server has all the open feeds it takes. Read the feed with stream=false instead.")
	}
	return leave, nil
}

// OpenFeed returns a feed from the beginning, or from a token that an earlier one gave.
func (s *Service) OpenFeed(ctx context.Context, seat *contest.Seat, token string) (*Feed, error) {
	f := &Feed{resumed: token != "", known: map[string]*roll{}, singletons: map[string]string{}}
	f.encoder = json.NewEncoder(&f.pending)
	unusable := fault.Invalid("invalid_feed_token", "%q is not a token of this feed. Read it from the beginning.", token)
	if f.resumed {
		resumesAt, _, _ := strings.Cut(token, "-")
		digits, ours := strings.CutPrefix(resumesAt, tokenPrefixes[viewOf(seat)])
		since, err := strconv.ParseUint(digits, 10, 63)
		if err != nil || !ours {
			return nil, unusable
		}
		f.since = int64(since)
	}
	var err error
	if f.next, err = s.read(ctx, seat); err == nil && f.since > f.next.count {
		err = unusable
	}
	return f, err
}

// Send writes all that has happened so far.
func (f *Feed) Send(ctx context.Context, w io.Writer) error {
	f.out, f.lastWrite = bufio.NewWriterSize(w, bufferSize), time.Now()
	return f.send(ctx, f.next)
}

// Follow goes on after Send until the end of updates, a shutdown, or allowed says no.
func (f *Feed) Follow(ctx context.Context, allowed func(context.Context) bool) error {
	s, seat := f.next.Service, f.next.seat
	changed, cancel := s.changes.Wakeups(key(seat.ID))
	defer cancel()
	// Something may have happened before the subscription.
	stale := true
	for f.next.state.EndOfUpdates.IsZero() && allowed(ctx) {
		if stale {
			now, err := s.contests.SeatByID(ctx, seat.ID, seat.User)
			if err != nil || viewOf(now) != f.next.view {
				return err
			}
			if f.next, err = s.read(ctx, now); err != nil {
				return err
			}
			if err := f.send(ctx, f.next); err != nil || !f.next.state.EndOfUpdates.IsZero() {
				return err
			}
			time.Sleep(merge)
		}
		select {
		case <-changed:
			stale = true
		case <-time.After(min(recheck, time.Until(f.lastWrite.Add(keepAlive)))):
			stale = false
		case <-s.stopping:
			return nil
		case <-ctx.Done():
			return nil
		}
		if time.Since(f.lastWrite) >= keepAlive {
			f.line(nil)
			if err := f.out.Flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// line writes one line. The buffer keeps the first error for Flush.
func (f *Feed) line(text []byte) {
	_, _ = f.out.Write(append(text, '\n'))
	f.lastWrite = time.Now()
}

// write gives a notification its token. Only the part before the first dash says where to resume. The
// rest is for clients that drop an event whose token they have seen: it differs for each event of a
// feed, and between feeds wherever their content does.
func (f *Feed) write(n notification) {
	f.written++
	f.pending.Reset()
	_ = f.encoder.Encode(n) // The objects hold nothing that can fail.
	line := bytes.TrimSuffix(f.pending.Bytes(), []byte("}\n"))
	digest := xxhash.NewWithSeed(uint64(f.next.count))
	_, _ = digest.Write(line) // A hash takes every write.
	f.line(fmt.Appendf(line, `,"token":"%s%d-%d-%08x"}`, tokenPrefixes[f.next.view], f.since, f.written, uint32(digest.Sum64())))
}

func encode(value any) []byte {
	text, _ := json.Marshal(value) // The objects hold nothing that can fail.
	return text
}

// send writes what the client lacks of a reading, so that no object comes before one that it refers
// to, and the state comes last.
func (f *Feed) send(ctx context.Context, r *reading) error {
	first := f.singletons["state"] == ""
	f.sendSingleton("contest", r.contest)
	deletions, err := f.sendCollections(ctx, r, beforeChanges)
	if err != nil {
		return err
	}
	if first && !f.resumed && !r.state.Started.IsZero() {
		// Tools expect the start before the submissions.
		f.sendSingleton("state", stateObject{Started: r.state.Started})
	}
	since := f.since
	if first && !f.resumed {
		since = beginning
	}
	err = r.eachChange(ctx, since, true, func(c *change, isLast bool, notifications []notification) error {
		for i, n := range notifications {
			// A token may name a number only once all of that number's changes are out.
			if i == len(notifications)-1 && isLast {
				f.since = c.number
			}
			f.write(n)
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.since = r.count
	more, err := f.sendCollections(ctx, r, afterChanges)
	if err != nil {
		return err
	}
	for _, deletion := range slices.Backward(append(deletions, more...)) {
		f.write(deletion)
	}
	f.sendSingleton("state", r.state)
	return f.out.Flush()
}

func (f *Feed) sendSingleton(kind string, object any) {
	if text := encode(object); f.singletons[kind] != string(text) {
		f.singletons[kind] = string(text)
		f.write(notification{Type: kind, Data: json.RawMessage(text)})
	}
}

// sendCollections writes the new and changed objects, and returns the deletions for later. A client
// that resumes gets each collection whole, which also deletes what went while it was away.
func (f *Feed) sendCollections(ctx context.Context, r *reading, listed []collection) (deletions []notification, _ error) {
	for _, c := range listed {
		after, err := r.rollOf(ctx, c)
		if err != nil {
			return nil, err
		}
		before := f.known[c.kind]
		f.known[c.kind] = after
		if before == nil && f.resumed {
			f.write(notification{Type: c.kind, Data: after.all()})
			continue
		}
		before = cmp.Or(before, &roll{})
		for _, id := range after.ids {
			if !bytes.Equal(after.texts[id], before.texts[id]) {
				f.write(notification{Type: c.kind, ID: &id, Data: after.texts[id]})
			}
		}
		for _, id := range before.ids {
			if after.texts[id] == nil {
				deletions = append(deletions, notification{Type: c.kind, ID: &id})
			}
		}
	}
	return deletions, nil
}
