package board

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// PageSize is the number of rows on a full page.
const PageSize = 100

// How many seconds a client without a socket waits between reads.
const (
	pullAfter      = 3
	pullAfterFinal = 30
)

// Page is a part of a board, or all of it.
type Page struct {
	Version int64 `json:"version"`
	// Total counts the rows of all pages.
	Total int `json:"total"`
	// Frozen says that the public sees less than the jury. It is the same in both views.
	Frozen        bool        `json:"frozen"`
	Final         bool        `json:"final"`
	NextPullAfter int         `json:"next_pull_after"`
	Rules         event.Rules `json:"rules"`
	Tasks         []Task      `json:"tasks"`
	Rows          []Row       `json:"rows"`
}

// Pages returns the number of pages, which is at least 1.
func (p *Page) Pages() int { return max(1, (p.Total+PageSize-1)/PageSize) }

// Task is a column of the board.
type Task struct {
	ID       int64  `json:"-"`
	Label    string `json:"label"`
	Title    string `json:"title,omitempty"`
	Category string `json:"category,omitempty"`
	Color    string `json:"color,omitempty"`
	// Value is what the task is worth now; it is 0 under icpc.
	Value  spec.Score `json:"value"`
	Solves int        `json:"solves"`
	// Withdrawn marks a task whose points were kept. One whose points were voided has no column.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Unreleased marks a task that only the jury's view has.
	Unreleased bool `json:"unreleased,omitempty"`
}

// Row is one entrant's line.
type Row struct {
	// Rank is 0 for an entrant who has none.
	Rank    int        `json:"rank"`
	Entrant int64      `json:"entrant"`
	Score   spec.Score `json:"score"`
	Profile
	Progress
	// Cells is in the order of the tasks, and leaves out those that were not tried.
	Cells []Cell `json:"cells"`
	// cellsJSON is set in the rows of Board.Page, where it is at hand.
	cellsJSON []byte
}

// Profile says who a row is.
type Profile struct {
	Name             string `json:"name"`
	Organization     string `json:"organization,omitempty"`
	OrganizationKind string `json:"organization_kind,omitempty"`
	Avatar           string `json:"avatar,omitempty"`
	Country          string `json:"country,omitempty" doc:"The organisation's, as the two letters of ISO 3166-1."`
	Logo             string `json:"logo,omitempty" doc:"The organisation's."`
	Photo            string `json:"photo,omitempty"`
	Unofficial       bool   `json:"unofficial,omitempty"`
	Cheated          bool   `json:"cheated,omitempty"`
}

// Flag returns the emoji of the row's country: its letters as regional indicators.
func (p Profile) Flag() string {
	return strings.Map(func(letter rune) rune { return letter - 'A' + '🇦' }, p.Country)
}

// Progress holds the figures of a row that repricing leaves alone.
type Progress struct {
	Solved      int `json:"solved"`
	Penalty     int `json:"penalty"`
	FirstBloods int `json:"first_bloods,omitempty"`
	// LastSolveAt is in UTC and whole seconds.
	LastSolveAt time.Time `json:"last_solve_at,omitzero"`
}

// Cell is how a row stands on one task.
type Cell struct {
	Task     string `json:"task"`
	Solved   bool   `json:"solved,omitempty"`
	Attempts int    `json:"attempts,omitempty"`
	Pending  int    `json:"pending,omitempty"`
	// Minute is the contest time of the solve, or of the submission that gave the score.
	Minute int `json:"minute,omitempty"`
	// Blood is 1 to 3 for the first solvers; 1 is "first to solve".
	Blood int `json:"blood,omitempty"`
	// Score includes any bonus.
	Score spec.Score `json:"score,omitempty"`
	// AtValue says that Score is the task's value. JSON then leaves it out, so that repricing a
	// task does not change its cells.
	AtValue bool `json:"-"`
}

// Query names one page. The zero Query is the first page of the public board.
type Query struct {
	View View
	// Group is empty for everyone.
	Group string
	// Page counts from 1.
	Page int
}

// Page returns one page. A page past the last, or of an unknown group, has no rows. As in its
// JSON, a cell that is AtValue has no Score.
func (b *Board) Page(query Query) *Page {
	r := b.ranking(query.View)
	places := r.group(query.Group)
	from := min(min(max(query.Page, 1)-1, len(places))*PageSize, len(places))
	return r.page(places[from:min(from+PageSize, len(places))], len(places), r.sharedRow)
}

// Table returns all rows as one page. The group is empty for everyone.
func (b *Board) Table(view View, group string) *Page {
	r := b.ranking(view)
	places := r.group(group)
	return r.page(places, len(places), r.row)
}

// Tasks returns the view's columns, with their values and solve counts.
func (b *Board) Tasks(view View) []Task { return b.ranking(view).tasks() }

func (r *ranking) page(places []place, total int, row func(place) Row) *Page {
	b, view := r.board, r.lens.view
	page := &Page{
		Version: b.versions[view], Total: total, Frozen: b.Frozen(), Final: b.Final(view), NextPullAfter: pullAfter,
		Rules: b.settings.Rules, Tasks: r.tasks(), Rows: make([]Row, len(places)),
	}
	if page.Final {
		page.NextPullAfter = pullAfterFinal
	}
	for i, p := range places {
		page.Rows[i] = row(p)
	}
	return page
}

func (r *ranking) tasks() []Task {
	tasks := make([]Task, len(r.columns))
	for i, c := range r.columns {
		t := c.task
		tasks[i] = Task{
			ID: t.id, Label: t.Label, Title: t.Title, Category: t.Category, Color: t.Color, Value: c.value, Solves: c.solves,
			Withdrawn: t.Withdrawn != "", Unreleased: !t.shown[Public],
		}
	}
	return tasks
}

// bareRow returns who a row is, and where it stands.
func (p place) bareRow() Row {
	e := p.entrant
	return Row{
		Rank: p.rank, Entrant: e.id, Score: p.total.Score,
		Profile: Profile{
			Name: e.Name, Organization: e.Organization, OrganizationKind: e.OrganizationKind, Avatar: cmp.Or(e.Avatar, e.Photo.Thumbnail),
			Country: e.Country, Logo: e.Logo.Thumbnail, Photo: e.Photo.URL, Unofficial: e.Unofficial, Cheated: e.Cheated,
		},
	}
}

func (r *ranking) row(p place) Row {
	row := p.bareRow()
	row.Progress, row.Cells = Progress{Solved: p.total.Solved, Penalty: p.total.Penalty}, make([]Cell, 0, len(p.outcomes))
	var lastSolve int64
	for _, o := range r.inColumnOrder(make([]*outcome, 0, usualTasks), p.outcomes) {
		cell := r.cell(r.column(o.task), &o.Result)
		row.Cells = append(row.Cells, cell)
		if cell.Blood == 1 {
			row.FirstBloods++
		}
		if o.Solved {
			lastSolve = max(lastSolve, o.Decided.At)
		}
	}
	if row.Solved > 0 {
		row.LastSolveAt = time.Unix(lastSolve/1e6, 0).UTC()
	}
	return row
}

// usualTasks sizes a buffer so that it stays on the stack.
const usualTasks = 64

// inColumnOrder fills an empty buffer with the outcomes of the tasks on show.
func (r *ranking) inColumnOrder(shown []*outcome, outcomes []outcome) []*outcome {
	for i := range outcomes {
		if r.column(outcomes[i].task) != nil {
			shown = append(shown, &outcomes[i])
		}
	}
	slices.SortFunc(shown, func(x, y *outcome) int {
		return cmp.Compare(r.byTask[x.task.index].position, r.byTask[y.task.index].position)
	})
	return shown
}

func (r *ranking) cell(c *column, result *score.Result) Cell {
	points, blood := r.earned(c, result)
	traits := r.board.traits
	return Cell{
		Task: c.task.Label, Solved: result.Solved, Attempts: int(result.Attempts), Pending: int(result.Pending),
		Minute: int(result.Minute), Blood: blood, Score: points,
		// Partial scores are always spelled out: their values do not move.
		AtValue: points == c.value && (traits.SolvesOnly || !traits.Points),
	}
}
