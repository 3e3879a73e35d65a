package db

import "math"

// Limits of a page of a list.
const (
	DefaultPageSize = 100
	MaxPageSize     = 1000
)

// Page asks for a part of a list that is ordered by id.
type Page struct {
	Limit int   `query:"limit" minimum:"0" maximum:"1000" doc:"How many to return; 100 by default."`
	After int64 `query:"after" minimum:"0" doc:"The previous reply's next."`
}

// Size returns how many rows the page holds.
func (p Page) Size() int {
	if p.Limit <= 0 {
		return DefaultPageSize
	}
	return min(p.Limit, MaxPageSize)
}

// Fetch is the query's LIMIT: one row more than the page holds, to learn whether others follow.
func (p Page) Fetch() int { return p.Size() + 1 }

// Below is the id that all rows lie under, in a list that has the newest first.
func (p Page) Below() int64 {
	if p.After <= 0 {
		return math.MaxInt64
	}
	return p.After
}

// Cut drops the extra row that Fetch asked for. It returns the After of the next page, or 0.
func Cut[T any](page Page, rows []T, id func(T) int64) (kept []T, next int64) {
	if len(rows) <= page.Size() {
		return rows, 0
	}
	kept = rows[:page.Size()]
	return kept, id(kept[len(kept)-1])
}
