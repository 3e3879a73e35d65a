package board

import (
	"slices"

	"podium/internal/model/event"
)

// A solve changes the rank or the score of most rows, and the cells of one. So the pages of one
// version after another share the cells, and their JSON, for as long as nothing touches them.

// keptRow is the part of a page's row that follows from its outcomes, in one era.
type keptRow struct {
	era      int
	outcomes []outcome
	progress Progress
	cells    []Cell
	json     []byte
}

// endsEra reports whether an entry can change the cells of a row other than through its outcomes
// or through bloods.
func endsEra(kind event.Kind) bool {
	return kind != event.KindSubmission && kind != event.KindFlag && kind != event.KindJudgement && kind != event.KindVeil
}

// noteBloods ends the era if a view's new ranking has other bloods than its last.
func (b *Board) noteBloods(r *ranking) {
	var bloods []solve
	for _, c := range r.columns {
		bloods = append(bloods, c.bloods()...)
	}
	if view := r.lens.view; !slices.Equal(bloods, b.bloods[view]) {
		b.bloods[view] = bloods
		b.era++
	}
}

// sharedRow is row for a page. A cell that is at its task's value has no score, so repricing leaves it alone.
func (r *ranking) sharedRow(p place) Row {
	kept := &p.entrant.kept[r.lens.view]
	if *kept != nil && (*kept).era == r.board.era && sameSlice((*kept).outcomes, p.outcomes) {
		row := p.bareRow()
		row.Progress, row.Cells, row.cellsJSON = (*kept).progress, (*kept).cells, (*kept).json
		return row
	}
	row := r.row(p)
	for i := range row.Cells {
		if row.Cells[i].AtValue {
			row.Cells[i].Score = 0
		}
	}
	// With a bonus, or a value that its solver keeps, even the spelled-out score moves with others' solves.
	moves := r.keepsValues() || r.board.traits.SolvesOnly && slices.ContainsFunc(row.Cells, func(cell Cell) bool { return cell.Blood > 0 })
	*kept = nil
	if !moves {
		row.cellsJSON = slices.Clone(row.appendCells(make([]byte, 0, 4096)))
		*kept = &keptRow{r.board.era, p.outcomes, row.Progress, row.Cells, row.cellsJSON}
	}
	return row
}

// sameSlice tells by identity, which is enough for slices that are never changed.
func sameSlice[T any](x, y []T) bool { return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0]) }
