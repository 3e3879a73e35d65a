package pages

import (
	"html/template"
	"sync"
)

// memo keeps HTML by all that it was made from, so nothing in it can be stale. When it is full it starts afresh.
type memo[Key comparable] struct {
	mu    sync.Mutex
	made  map[Key]func() (template.HTML, bool)
	bytes int
}

const (
	memoBytes = 8 << 20
	// entryBytes stands for what an entry takes beside its HTML.
	entryBytes = 300
)

// get returns what render gives, once for all who ask meanwhile. That is kept only if render says so. keyBytes is how much
// the key holds beyond its own fields.
func (m *memo[Key]) get(key Key, keyBytes int, render func() (html template.HTML, keep bool)) template.HTML {
	m.mu.Lock()
	once := m.made[key]
	if once == nil {
		if m.made == nil || m.bytes > memoBytes {
			m.made, m.bytes = map[Key]func() (template.HTML, bool){}, 0
		}
		once = sync.OnceValues(func() (template.HTML, bool) {
			html, keep := render()
			m.mu.Lock()
			defer m.mu.Unlock()
			if keep {
				m.bytes += entryBytes + keyBytes + len(html)
			} else {
				delete(m.made, key)
			}
			return html, keep
		})
		m.made[key] = once
	}
	m.mu.Unlock()
	html, _ := once()
	return html
}
