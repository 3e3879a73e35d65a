package live

import (
	"bytes"
	"slices"
	"time"

	"podium/internal/model/spec"
	"podium/internal/standings/board"
)

// standing is a view's tasks at one version, without any row.
type standing struct {
	Type    string      `json:"type"`
	Frozen  bool        `json:"frozen"`
	Tasks   []taskValue `json:"tasks"`
	version int64
}

type taskValue struct {
	Label  string     `json:"label"`
	Value  spec.Score `json:"value"`
	Solves int        `json:"solves"`
}

// ownStanding is what an entrant may know of their own row.
type ownStanding struct {
	Rank   int        `json:"rank"`
	Score  spec.Score `json:"score"`
	Solved int        `json:"solved"`
}

// follower is what a socket that watches the standing has been sent. After the socket has joined, only the contest's
// tellStandings touches it.
type follower struct {
	tasks *standing
	own   ownStanding
}

// tellStandings sends the standing to those who watch it, until the contest is dropped. It keeps a beat of its own, so the
// time of a message says nothing of results that are hidden.
func (c *contest) tellStandings(dropped <-chan struct{}) {
	beat := time.NewTicker(c.boards.timing.standing)
	defer beat.Stop()
	for told := int64(-1); ; {
		select {
		case <-dropped:
			return
		case <-beat.C:
		}
		c.mu.Lock()
		seq := c.seq
		c.mu.Unlock()
		if joined := c.joined.Swap(false); joined || seq != told {
			told = seq
			c.tellStanding()
		}
	}
}

// greetFollower sends a socket the whole standing, unless its client has that version.
func (c *contest) greetFollower(s *socket) {
	now := follower{c.standingOf(*s.Standing), c.ownStanding(s.Entrant)}
	if s.Version == now.tasks.version {
		s.follower = now
	} else {
		s.follow(now, encode(now.tasks))
	}
}

// tellStanding sends each follower what differs from what it has. Those who have the same share the tasks' bytes.
func (c *contest) tellStanding() {
	now, changes := map[board.View]*standing{}, map[*standing][]byte{}
	for s := range unhurried(slices.DeleteFunc(c.sockets.list(), func(s *socket) bool { return s.Standing == nil })) {
		if now[*s.Standing] == nil {
			now[*s.Standing] = c.standingOf(*s.Standing)
		}
		had, next := s.follower.tasks, now[*s.Standing]
		if _, known := changes[had]; !known {
			changes[had] = next.since(had)
		}
		s.follow(follower{next, c.ownStanding(s.Entrant)}, changes[had])
	}
}

// follow brings a socket to a standing, given the message of what has changed in the tasks, which may be nil.
func (s *socket) follow(next follower, message []byte) {
	if next.own != s.follower.own {
		if message == nil {
			message = encode(standing{Type: next.tasks.Type, Frozen: next.tasks.Frozen, Tasks: []taskValue{}})
		}
		message = slices.Concat(bytes.TrimSuffix(message, []byte("}")), []byte(`,"own":`), encode(next.own), []byte("}"))
	}
	s.follower = next
	if message != nil {
		s.send(message)
	}
}

func (c *contest) standingOf(view board.View) *standing {
	page := c.page(board.Query{View: view})
	now := &standing{Type: "standing", Frozen: page.Frozen, version: page.Version, Tasks: make([]taskValue, len(page.Tasks))}
	for i, task := range page.Tasks {
		now.Tasks[i] = taskValue{task.Label, task.Value, task.Solves}
	}
	return now
}

func (c *contest) ownStanding(entrant int64) ownStanding {
	c.mu.Lock()
	defer c.mu.Unlock()
	row, _ := c.board.OwnRow(entrant, time.Now())
	return ownStanding{row.Rank, row.Score, row.Solved}
}

// since returns the message with the tasks that differ from an earlier standing, or nil if nothing does.
func (s *standing) since(earlier *standing) []byte {
	change := standing{Type: s.Type, Frozen: s.Frozen, Tasks: slices.DeleteFunc(slices.Clone(s.Tasks), func(task taskValue) bool {
		return slices.Contains(earlier.Tasks, task)
	})}
	if len(change.Tasks) == 0 && s.Frozen == earlier.Frozen {
		return nil
	}
	return encode(change)
}
