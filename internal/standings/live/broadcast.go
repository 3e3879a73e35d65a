package live

import (
	"encoding/json"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"podium/internal/standings/board"
)

// sockets is the set of a contest's open sockets. Its lock is taken after the contest's.
type sockets struct {
	mu        sync.RWMutex
	all, jury map[*socket]struct{}
	byEntrant map[int64][]*socket
}

func (set *sockets) add(s *socket) {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.all == nil {
		set.all, set.jury, set.byEntrant = map[*socket]struct{}{}, map[*socket]struct{}{}, map[int64][]*socket{}
	}
	set.all[s] = struct{}{}
	if s.Jury {
		set.jury[s] = struct{}{}
	}
	if s.Entrant != 0 {
		set.byEntrant[s.Entrant] = append(set.byEntrant[s.Entrant], s)
	}
}

func (set *sockets) remove(s *socket) {
	set.mu.Lock()
	defer set.mu.Unlock()
	delete(set.all, s)
	delete(set.jury, s)
	set.byEntrant[s.Entrant] = slices.DeleteFunc(set.byEntrant[s.Entrant], func(other *socket) bool { return other == s })
	if len(set.byEntrant[s.Entrant]) == 0 {
		delete(set.byEntrant, s.Entrant)
	}
}

func (set *sockets) count() int {
	set.mu.RLock()
	defer set.mu.RUnlock()
	return len(set.all)
}

func (set *sockets) list() []*socket {
	set.mu.RLock()
	defer set.mu.RUnlock()
	return slices.AppendSeq(make([]*socket, 0, len(set.all)), maps.Keys(set.all))
}

func (set *sockets) has(entrant int64) bool {
	set.mu.RLock()
	defer set.mu.RUnlock()
	return len(set.byEntrant[entrant]) > 0
}

func (set *sockets) send(audience Audience, message []byte) {
	set.mu.RLock()
	defer set.mu.RUnlock()
	switch {
	case audience > 0:
		for _, s := range set.byEntrant[int64(audience)] {
			s.send(message)
		}
	case audience == Jury:
		for s := range set.jury {
			s.send(message)
		}
	case audience == Everyone && len(set.all) > wokenAtOnce:
		// The caller may hold the board's lock.
		go func() {
			for s := range unhurried(set.list()) {
				s.send(message)
			}
		}()
	case audience == Everyone:
		for s := range set.all {
			s.send(message)
		}
	}
}

// wokenAtOnce is how many sockets' writers are woken before others get the processor.
const wokenAtOnce = 64

// paced yields sockets a few at a time. Woken all at once, ten thousand writers would stand before every submission.
func paced(all []*socket) iter.Seq[*socket] { return inGroups(all, runtime.Gosched) }

// unhurried is paced for what can wait: ten thousand sockets take some two thirds of a second.
func unhurried(all []*socket) iter.Seq[*socket] {
	return inGroups(all, func() { time.Sleep(4 * time.Millisecond) })
}

func inGroups(all []*socket, pause func()) iter.Seq[*socket] {
	return func(yield func(*socket) bool) {
		for i, s := range all {
			if i%wokenAtOnce == wokenAtOnce-1 {
				pause()
			}
			if !yield(s) {
				return
			}
		}
	}
}

// broadcast brings every socket to the current version of its page, and reports whether any needed
// it. Those who hold the same version of the same page get the same bytes, encoded once.
func (c *contest) broadcast() (sent bool) {
	type step struct {
		to      *Page
		message []byte
	}
	current, steps := map[board.Query]*Page{}, map[*Page]step{}
	for s := range paced(slices.DeleteFunc(c.sockets.list(), func(s *socket) bool { return s.Page == nil })) {
		next, known := steps[s.held]
		if !known {
			if current[*s.Page] == nil {
				current[*s.Page] = c.page(*s.Page)
			}
			next.to = current[*s.Page]
			if s.held.Version != next.to.Version || s.held.load != next.to.load {
				next.message = changeMessage(s.held, next.to)
			}
			steps[s.held] = next
		}
		s.held = next.to
		if next.message != nil {
			s.send(next.message)
			sent = true
		}
	}
	return sent
}

func changeMessage(from, to *Page) []byte {
	if from.load != to.load {
		return to.resetMessage()
	}
	return encode(struct {
		Type string `json:"type"`
		*board.Update
	}{"update", board.Diff(from.Page, to.Page)})
}

func (p *Page) resetMessage() []byte {
	p.wrap.Do(func() {
		head := `{"type":"reset","version":` + strconv.FormatInt(p.Version, 10) + `,"page":`
		p.reset = append(p.AppendJSON([]byte(head)), '}')
	})
	return p.reset
}

// encode is for this package's own messages, which always have a JSON form.
func encode(message any) []byte {
	data, _ := json.Marshal(message)
	return data
}
