package board

import (
	"slices"

	"podium/internal/model/spec"
)

// Update turns one version of a page into a later one. Repricing a task can move every row, so it
// sends scores as one array and moves as runs, instead of the rows. What did not change is left out.
type Update struct {
	// From is the version that the update applies to.
	From    int64 `json:"from"`
	Version int64 `json:"version"`
	// Head replaces the page's fields of the same names.
	Head *Head `json:"head,omitempty"`
	// Tasks replaces the tasks; otherwise Values reprices some.
	Tasks  []Task      `json:"tasks,omitzero"`
	Values []TaskValue `json:"values,omitempty"`
	// Order builds the new rows. An item is a whole Row, or a run of old rows: [first index, count].
	Order []any `json:"order,omitzero"`
	// Changes, Ranks and Scores apply to the new rows, by position. Without Ranks each position
	// keeps its rank, and without Scores each row keeps its score.
	Changes []RowChange  `json:"changes,omitempty"`
	Ranks   []int        `json:"ranks,omitempty"`
	Scores  []spec.Score `json:"scores,omitempty"`
}

// Head holds the fields of a page that are neither tasks nor rows.
type Head struct {
	Total         int    `json:"total"`
	Frozen        bool   `json:"frozen"`
	Final         bool   `json:"final"`
	NextPullAfter int    `json:"next_pull_after"`
	Rules         string `json:"rules"`
}

// TaskValue is the new value and solve count of the task at an index.
type TaskValue struct {
	Index  int        `json:"index"`
	Value  spec.Score `json:"value"`
	Solves int        `json:"solves"`
}

// RowChange replaces the progress of the row at an index, and adds or replaces some of its cells.
type RowChange struct {
	Index int `json:"index"`
	Progress
	Cells []Cell `json:"cells,omitempty"`
}

func (p *Page) head() Head { return Head{p.Total, p.Frozen, p.Final, p.NextPullAfter, string(p.Rules)} }

// Diff returns the update from one version of a page to another.
func Diff(from, to *Page) *Update {
	update := &Update{From: from.Version, Version: to.Version}
	if head := to.head(); head != from.head() {
		update.Head = &head
	}
	update.diffTasks(from.Tasks, to.Tasks)
	update.diffRows(from.Rows, to.Rows)
	return update
}

func (u *Update) diffTasks(from, to []Task) {
	sameButForValues := slices.EqualFunc(from, to, func(x, y Task) bool {
		x.Value, x.Solves = y.Value, y.Solves
		return x == y
	})
	if !sameButForValues {
		u.Tasks = to
		return
	}
	for i, task := range to {
		if task != from[i] {
			u.Values = append(u.Values, TaskValue{i, task.Value, task.Solves})
		}
	}
}

func (u *Update) diffRows(from, to []Row) {
	indexOf := make(map[int64]int, len(from))
	for i := range from {
		indexOf[from[i].Entrant] = i
	}
	order := []any{}
	var run *[2]int
	moved, rescored := len(from) != len(to), false
	for i := range to {
		row := &to[i]
		old, stays := indexOf[row.Entrant]
		var cells []Cell
		if stays {
			cells, stays = changedCells(from[old].Cells, row.Cells)
			stays = stays && from[old].Profile == row.Profile
		}
		moved = moved || !stays || old != i
		if !stays {
			order, run = append(order, row), nil
			continue
		}
		if run == nil || run[0]+run[1] != old {
			run = &[2]int{old, 0}
			order = append(order, run)
		}
		run[1]++
		rescored = rescored || from[old].Score != row.Score
		if len(cells) > 0 || from[old].Progress != row.Progress {
			u.Changes = append(u.Changes, RowChange{i, row.Progress, cells})
		}
	}
	if moved {
		u.Order = order
	}
	reranked := !slices.EqualFunc(from, to, func(x, y Row) bool { return x.Rank == y.Rank })
	for i := range to {
		if reranked {
			u.Ranks = append(u.Ranks, to[i].Rank)
		}
		if rescored {
			u.Scores = append(u.Scores, to[i].Score)
		}
	}
}

// changedCells returns the cells that are new or different. It fails if one has gone or moved, which
// is rare enough for the row to be sent whole.
func changedCells(from, to []Cell) (changed []Cell, ok bool) {
	if sameSlice(from, to) {
		return nil, true
	}
	for _, cell := range to {
		if len(from) == 0 || from[0].Task != cell.Task {
			changed = append(changed, cell)
			continue
		}
		old := from[0]
		from = from[1:]
		if old != cell {
			changed = append(changed, cell)
		}
	}
	return changed, len(from) == 0
}
