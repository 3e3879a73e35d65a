package engine

import (
	"strings"
	"sync"
)

// Tail keeps the end of what is written to it. It may be read meanwhile.
type Tail struct {
	// Most is how many bytes are kept.
	Most int

	mu      sync.Mutex
	kept    []byte
	written int
}

func (t *Tail) Write(more []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.kept, t.written = append(t.kept, more...), t.written+len(more)
	t.kept = t.kept[max(0, len(t.kept)-t.Most):]
	return len(more), nil
}

// Text returns what is kept, as text that any database takes, and how many bytes came before it.
func (t *Tail) Text() (text string, dropped int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ReplaceAll(strings.ToValidUTF8(string(t.kept), "?"), "\x00", "?"), t.written - len(t.kept)
}
