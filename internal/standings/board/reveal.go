package board

import (
	"math"
	"slices"
)

// Reveal is the script of an award ceremony: from the frozen table to the true one, bottom up.
type Reveal struct {
	// Start has the frozen cells at the true values, so that a step moves one row only. Unless
	// values or bloods moved during the freeze, it is the table that the public saw.
	Start *Page        `json:"start"`
	Steps []RevealStep `json:"steps"`
}

// RevealStep uncovers one thing in the lowest row that is not settled yet, or settles that row.
type RevealStep struct {
	Entrant int64 `json:"entrant"`
	// Task is the label of the cell that is uncovered. It is empty if the step settles the row, or
	// uncovers its awards and hints.
	Task string `json:"task,omitempty"`
	// From and To are the row's positions before and after, counted from 0.
	From int `json:"from"`
	To   int `json:"to"`
	// Settled says that the row has nothing left to uncover.
	Settled bool `json:"settled,omitempty"`
	// Row is the row afterwards. Its rank is the final one if the step settles it, and otherwise 0.
	Row Row `json:"row"`
}

// Reveal returns the ceremony for a group, or for everyone. It holds the true results, so it is for
// the jury until the unfreeze; after that it still starts from the freeze.
func (b *Board) Reveal(group string) *Reveal {
	open := b.lens(Jury)
	open.view = Public
	frozen := open
	frozen.hideFrom = b.clock.Freeze
	if b.traits.Sealed {
		frozen.hideFrom = math.MinInt64
	}
	truth := b.rankAfresh(open)

	finals := map[*entrant]place{}
	var places []place
	for _, final := range truth.group(group) {
		finals[final.entrant] = final
		p := place{standing: &standing{entrant: final.entrant, outcomes: b.outcomes(final.entrant, frozen)}}
		truth.sum(p.standing, frozen)
		places = append(places, p)
	}
	slices.SortFunc(places, b.order)
	reveal := &Reveal{Start: truth.page(b.number(places), len(places), truth.row), Steps: []RevealStep{}}

	for at := len(places) - 1; at >= 0; {
		p := place{standing: places[at].standing}
		final, unsettled := finals[p.entrant]
		if !unsettled {
			at--
			continue
		}
		step := RevealStep{Entrant: p.entrant.id, From: at, To: at}
		if t := truth.firstDifference(p.outcomes, final.outcomes); t != nil {
			step.Task, p.outcomes = t.Label, withResult(p.outcomes, t, resultIn(final.outcomes, t))
			truth.sum(p.standing, frozen)
		} else if p.total != final.total {
			p.total = final.total
		} else {
			step.Settled, p.rank = true, final.rank
			delete(finals, p.entrant)
		}
		if !step.Settled {
			places = slices.Delete(places, at, at+1)
			step.To, _ = slices.BinarySearchFunc(places, p, b.order)
			places = slices.Insert(places, step.To, p)
			at = max(at, step.To)
		}
		step.Row = truth.row(p)
		reveal.Steps = append(reveal.Steps, step)
	}
	return reveal
}

// firstDifference returns the leftmost task on which two sets of outcomes differ, or nil.
func (r *ranking) firstDifference(x, y []outcome) *task {
	for _, c := range r.columns {
		if resultIn(x, c.task) != resultIn(y, c.task) {
			return c.task
		}
	}
	return nil
}
