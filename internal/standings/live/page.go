package live

import (
	"sync"

	"podium/internal/standings/board"
	"podium/internal/store/prepared"
)

// Page is one version of one page, shared by all who read it: nothing in it may be changed. Each
// of its encoded forms is made once, when first asked for, and outside the board's lock.
type Page struct {
	*board.Page
	load int

	prepare, wrap sync.Once
	reply         *prepared.JSON
	reset         []byte
	// derived holds a func() (any, error) for each key that Derive has been given.
	derived sync.Map
}

// Reply returns the page as the API gives it.
func (p *Page) Reply() *prepared.JSON {
	p.prepare.Do(func() { p.reply = prepared.Appended(p.AppendJSON) })
	return p.reply
}

// Derive returns what build makes of this version of the page's view of the board, building it once for all who ask with
// the same key. It goes when the version does, so it can never be stale or cross from one view to the other. A failure is
// not kept.
func Derive[T any](p *Page, key any, build func() (T, error)) (T, error) {
	once, known := p.derived.Load(key)
	if !known {
		once, _ = p.derived.LoadOrStore(key, sync.OnceValues(func() (any, error) { return build() }))
	}
	value, err := once.(func() (any, error))()
	if err != nil {
		p.derived.Delete(key)
	}
	typed, _ := value.(T)
	return typed, err
}
