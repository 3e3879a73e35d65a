package clicsapi

import (
	"iter"
	"slices"
	"sort"
	"sync/atomic"
)

// change is one state of a submission or of its judgement, in one view. All readers share it, so that a reader of a large
// contest takes no more memory than one of a small one.
type change struct {
	// number is the view's count when it was made, and outdated that of the next change of the same object, or 0.
	number      int64
	outdated    atomic.Int64
	isJudgement bool
	*arrival
	shown
}

func (c *change) deleted() bool {
	if c.isJudgement {
		return c.verdict == verdict{}
	}
	return c.listing == listing{}
}

// order puts a new submission before its judgement, and a deleted one after it.
func (c *change) order() int {
	if c.isJudgement == c.deleted() {
		return 0
	}
	return 1
}

// history holds a view's changes in the order in which they happened. A reader keeps the slice as it was, so its items
// are only ever added to.
type history struct {
	changes []*change
	// settled is how many of them have their place, and outdated how many are no longer the latest of their object.
	settled, outdated int
}

// add records a change that replaces an earlier one, which may be nil.
func (h *history) add(next, earlier *change) *change {
	if earlier != nil {
		earlier.outdated.Store(next.number)
		h.outdated++
	}
	h.changes = append(h.changes, next)
	return next
}

// settle orders the changes of one entry, and drops the outdated ones once they are the greater part.
func (h *history) settle() {
	slices.SortStableFunc(h.changes[h.settled:], func(a, b *change) int { return a.order() - b.order() })
	if 2*h.outdated > len(h.changes) {
		h.changes, h.outdated = slices.DeleteFunc(slices.Clone(h.changes), func(c *change) bool { return c.outdated.Load() != 0 }), 0
	}
	h.settled = len(h.changes)
}

// beginning is the number from which a client reads who has nothing yet, and so needs no deletions.
const beginning = -1

// changesSince yields what a client lacks who has every change up to a number. With each it says whether it is the last
// of its own number.
func (r *snapshot) changesSince(since int64) iter.Seq2[*change, bool] {
	return func(yield func(*change, bool) bool) {
		var held *change
		for _, c := range r.changes[sort.Search(len(r.changes), func(i int) bool { return r.changes[i].number > since }):] {
			if outdated := c.outdated.Load(); (outdated != 0 && outdated <= r.count) || (since == beginning && c.deleted()) {
				continue
			}
			if held != nil && !yield(held, c.number > held.number) {
				return
			}
			held = c
		}
		if held != nil {
			yield(held, true)
		}
	}
}
