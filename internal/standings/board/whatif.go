package board

import (
	"slices"
	"time"

	"podium/internal/model/event"
)

// TableAt returns the table as it stood at a contest time, each entrant on their own clock. What the
// view hides stays hidden.
func (b *Board) TableAt(view View, group string, elapsed time.Duration) *Page {
	l := b.lens(view)
	l.until = elapsed
	r := b.rankAfresh(l)
	places := r.group(group)
	return r.page(places, len(places), r.row)
}

// With returns a separate board that has the further entries too, without reading the ledger again.
// It previews a rejudge; and given an entrant with a start and end of its own and their submissions,
// its TableAt is the board of a virtual run.
func (b *Board) With(entries ...event.Entry) *Board {
	c := New()
	c.configure(b.settings)
	c.now, c.unfrozen, c.final, c.stage, c.versions = b.now, b.unfrozen, b.final, b.stage, b.versions
	for id, t := range b.tasks {
		c.tasks[id] = new(*t)
	}
	c.misses = slices.Clone(b.misses)
	c.submissions = make(map[int64]*submission, len(b.submissions))
	for id, s := range b.submissions {
		copied := new(*s)
		if s.rare != nil {
			copied.rare = new(*s.rare)
		}
		c.submissions[id] = copied
	}
	for id, e := range b.entrants {
		c.entrants[id] = c.adopt(e)
	}
	for _, entry := range entries {
		c.Apply(entry)
	}
	return c
}

// adopt copies another board's entrant, pointing it at this board's tasks and submissions.
func (b *Board) adopt(original *entrant) *entrant {
	e := new(*original)
	e.kept = [len(views)]*keptRow{}
	e.cells, e.cellTasks = make([]*cell, len(original.cells)), slices.Clone(original.cellTasks)
	for i, c := range original.cells {
		e.cells[i] = &cell{entrant: e, task: b.tasks[c.task.id], submissions: make([]*submission, len(c.submissions))}
		for j, s := range c.submissions {
			s = b.submissions[s.Submission]
			s.cell, e.cells[i].submissions[j] = e.cells[i], s
		}
	}
	e.awards = slices.Clone(original.awards)
	for i, a := range e.awards {
		if a.task != nil {
			e.awards[i].task = b.tasks[a.task.id]
		}
	}
	b.refreshEntrant(e)
	return e
}
