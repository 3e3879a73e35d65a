package spec

import (
	"slices"

	"podium/internal/text/fault"
)

// MaxHintID bounds the ids of one problem's hints.
const MaxHintID = 99_999

// Hint is help that a player may unlock.
type Hint struct {
	// ID is what a purchase names, so it stays with the hint through every edit and is never given to another.
	ID       int64   `json:"id,omitempty" doc:"Negative for a new hint. A list without ids is matched to the stored one by text, title, cost and place."`
	Title    string  `json:"title,omitempty"`
	Markdown string  `json:"markdown"`
	Cost     Score   `json:"cost,omitempty"`
	Requires []int64 `json:"requires,omitempty" maxItems:"100" doc:"The ids of the hints that must be open first."`
}

// OpenHints returns the ids of the hints that an entrant may read: those that it has bought, and the free ones that wait
// for no other.
func (c *Challenge) OpenHints(bought []int64) map[int64]bool {
	return c.reachHints(func(hint Hint, ready bool) bool { return slices.Contains(bought, hint.ID) || ready && hint.Cost == 0 })
}

// HintsInReach returns the ids of the hints that can be opened at all. The others wait for themselves, or for one that is not there.
func (c *Challenge) HintsInReach() map[int64]bool {
	return c.reachHints(func(_ Hint, ready bool) bool { return ready })
}

func (c *Challenge) reachHints(opens func(hint Hint, ready bool) bool) map[int64]bool {
	open := map[int64]bool{}
	for before := -1; len(open) > before; {
		before = len(open)
		for _, hint := range c.Hints {
			if opens(hint, !slices.ContainsFunc(hint.Requires, func(id int64) bool { return !open[id] })) {
				open[hint.ID] = true
			}
		}
	}
	return open
}

func (c *Challenge) validateHints() error {
	inReach, seen := c.HintsInReach(), map[int64]bool{}
	for i, hint := range c.Hints {
		switch {
		case hint.Cost < 0 || hint.Cost > MaxScore:
			return fault.Invalid("invalid_hint", "The cost of hint number %d is not between 0 and %s.", i+1, MaxScore)
		case hint.ID > MaxHintID || hint.ID != 0 && seen[hint.ID]:
			return fault.Invalid("invalid_hint", "Hint number %d has the id of another, or one above %d.", i+1, MaxHintID)
		case !inReach[hint.ID]:
			return fault.Invalid("invalid_hint", "Hint number %d could never open: it waits for itself, or for a hint that is not there.", i+1)
		}
		seen[hint.ID] = true
	}
	return nil
}

// NumberHints gives a lasting id to each hint that has none. Those of format 1 get their places, which is what its purchases name.
func (r *Revision) NumberHints() {
	if r.Challenge == nil {
		return
	}
	for _, hint := range r.Challenge.Hints {
		r.LastHintID = max(r.LastHintID, hint.ID)
	}
	r.Challenge.renameHints(func(i int) int64 {
		if id := r.Challenge.Hints[i].ID; id > 0 {
			return id
		}
		r.LastHintID++
		return r.LastHintID
	})
}

// renameHints gives each hint the id that its place is mapped to, and follows that in the prerequisites.
func (c *Challenge) renameHints(idAt func(place int) int64) {
	renamed := map[int64]int64{}
	for i, hint := range c.Hints {
		c.Hints[i].ID = idAt(i)
		if hint.ID != 0 {
			renamed[hint.ID] = c.Hints[i].ID
		}
	}
	for _, hint := range c.Hints {
		for i, id := range hint.Requires {
			if now, known := renamed[id]; known {
				hint.Requires[i] = now
			}
		}
	}
}

// Succeed fits edited hints to those that they replace. In a list without ids each takes that of the hint that it is most like.
// None goes on waiting for a hint that has been removed.
func (c *Challenge) Succeed(before []Hint) {
	// A list that has any id was written by someone who knows them, so its other hints are new.
	if !slices.ContainsFunc(c.Hints, func(hint Hint) bool { return hint.ID != 0 }) {
		c.InheritHintIDs(before)
		return
	}
	for i := range c.Hints {
		c.Hints[i].Requires = slices.DeleteFunc(c.Hints[i].Requires, func(id int64) bool { return hasHint(before, id) && !hasHint(c.Hints, id) })
	}
}

func hasHint(hints []Hint, id int64) bool {
	return slices.ContainsFunc(hints, func(hint Hint) bool { return hint.ID == id })
}

// InheritHintIDs is Succeed for hints whose ids mean nothing outside their own list, as those of a file.
func (c *Challenge) InheritHintIDs(before []Hint) {
	ids := make([]int64, len(c.Hints))
	for _, alike := range []func(now, old int) bool{
		func(now, old int) bool { return c.Hints[now].Markdown == before[old].Markdown },
		func(now, old int) bool { return c.Hints[now].Title != "" && c.Hints[now].Title == before[old].Title },
		func(now, old int) bool { return c.Hints[now].Cost == before[old].Cost && now == old },
		func(now, old int) bool { return c.Hints[now].Cost == before[old].Cost },
		func(now, old int) bool { return now == old },
	} {
		for now := range c.Hints {
			for old, hint := range before {
				if ids[now] == 0 && alike(now, old) && !slices.Contains(ids, hint.ID) {
					ids[now] = hint.ID
				}
			}
		}
	}
	c.renameHints(func(i int) int64 {
		if ids[i] == 0 {
			return int64(-i - 1)
		}
		return ids[i]
	})
}
