package board

import (
	"cmp"
	"slices"
	"time"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// GainKind says what changed an entrant's score.
type GainKind string

// The kinds of gain.
const (
	GainSolve GainKind = "solve"
	// GainPartial is a change of score on a task that leaves it unsolved, or that follows its solve.
	GainPartial    GainKind = "partial"
	GainHint       GainKind = "hint"
	GainAdjustment GainKind = "adjustment"
)

// Gain is one step of an entrant's history. The steps add up to the row's score and penalty.
type Gain struct {
	Kind GainKind  `json:"kind"`
	At   time.Time `json:"at"`
	// Task is a label; an adjustment has none.
	Task string `json:"task,omitempty"`
	// Title is the task's or the adjustment's.
	Title    string     `json:"title,omitempty"`
	Category string     `json:"category,omitempty"`
	Score    spec.Score `json:"score"`
	Penalty  int        `json:"penalty,omitempty"`
	Blood    int        `json:"blood,omitempty"`
}

// Gains returns the history of an entrant who has a row, oldest first, at the view's values.
func (b *Board) Gains(view View, entrant int64) []Gain {
	if e := b.entrants[entrant]; e != nil && e.listed() {
		return b.ranking(view).gains(e, b.lens(view))
	}
	return nil
}

// OwnGains returns the history behind OwnRow.
func (b *Board) OwnGains(entrant int64, now time.Time) []Gain {
	if e := b.entrants[entrant]; e != nil && !e.Removed {
		return b.ranking(Public).gains(e, b.ownLens(now))
	}
	return nil
}

func (r *ranking) gains(e *entrant, l lens) []Gain {
	gains := []Gain{}
	for _, c := range e.cells {
		if r.column(c.task) != nil {
			gains = r.appendCellGains(gains, c, l)
		}
	}
	for _, a := range e.awards {
		gain := Gain{Kind: GainAdjustment, At: time.UnixMicro(a.at).UTC(), Title: a.Title, Score: a.Score}
		if !r.board.traits.Points {
			gain.Score, gain.Penalty = 0, a.Penalty
		}
		if a.task != nil {
			gain.Kind, gain.Task, gain.Title, gain.Category = GainHint, a.task.Label, a.task.Title, a.task.Category
		}
		if l.sees(e, a) && (a.task == nil || gain.Score != 0) {
			gains = append(gains, gain)
		}
	}
	slices.SortStableFunc(gains, func(x, y Gain) int { return x.At.Compare(y.At) })
	return gains
}

func (r *ranking) appendCellGains(gains []Gain, c *cell, l lens) []Gain {
	var before score.Result
	var had spec.Score
	r.board.tally(c, l, func(at int64, result score.Result) {
		if result.Solved == before.Solved && result.Score == before.Score {
			return
		}
		points, blood := r.earned(r.column(c.task), &result)
		gain := Gain{
			Kind: GainPartial, At: time.UnixMicro(at).UTC(), Task: c.task.Label, Title: c.task.Title,
			Category: c.task.Category, Score: points - had, Penalty: int(result.Penalty - before.Penalty),
		}
		if result.Solved && !before.Solved {
			gain.Kind, gain.Blood = GainSolve, blood
		}
		gains, before, had = append(gains, gain), result, points
	})
	return gains
}

// Series is one entrant's line in the graph.
type Series struct {
	Entrant int64   `json:"entrant"`
	Name    string  `json:"name"`
	Points  []Point `json:"points"`
}

// Point is an entrant's score at a time, or under icpc the number solved.
type Point struct {
	At    time.Time  `json:"at"`
	Score spec.Score `json:"score"`
}

// GraphSize is the number of lines in a graph.
const GraphSize = 10

// Graph returns the score over time of the best ranked entrants. Past solves have today's values, so
// each line ends at its row's score.
func (b *Board) Graph(view View, group string) []Series {
	r := b.ranking(view)
	graph := []Series{}
	for _, p := range r.group(group) {
		if len(graph) == GraphSize {
			break
		}
		if p.rank == 0 {
			continue
		}
		series := Series{Entrant: p.entrant.id, Name: p.entrant.Name, Points: []Point{}}
		var sum spec.Score
		for _, gain := range r.gains(p.entrant, r.lens) {
			if !b.traits.Points && gain.Kind == GainSolve {
				gain.Score = spec.Point
			}
			if gain.Score != 0 {
				sum += gain.Score
				series.Points = append(series.Points, Point{gain.At, sum})
			}
		}
		graph = append(graph, series)
	}
	return graph
}

// Solve is one entrant's solve of one task.
type Solve struct {
	Submission int64     `json:"-"`
	At         time.Time `json:"at"`
	Entrant    int64     `json:"entrant"`
	Name       string    `json:"name"`
	TaskID     int64     `json:"-"`
	Task       string    `json:"task"`
	Title      string    `json:"title,omitempty"`
	Category   string    `json:"category,omitempty"`
	Blood      int       `json:"blood,omitempty"`
}

func (s solve) export(t *task, blood int) Solve {
	return Solve{
		Submission: s.Submission, At: time.UnixMicro(s.At).UTC(), Entrant: s.entrant.id, Name: s.entrant.Name,
		TaskID: t.id, Task: t.Label, Title: t.Title, Category: t.Category, Blood: blood,
	}
}

// Bloods returns the first three solves of every task, oldest first.
func (b *Board) Bloods(view View) []Solve {
	bloods := []Solve{}
	for _, c := range b.ranking(view).columns {
		for i, s := range c.bloods() {
			bloods = append(bloods, s.export(c.task, i+1))
		}
	}
	return oldestFirst(bloods)
}

// Solves returns the solves of all who have a row, oldest first: those of one task, or for 0 all.
func (b *Board) Solves(view View, task int64) []Solve {
	r := b.ranking(view)
	solves := []Solve{}
	for _, p := range r.group("") {
		for _, o := range p.outcomes {
			if c := r.column(o.task); c != nil && o.Solved && (task == 0 || task == o.task.id) {
				_, blood := r.earned(c, &o.Result)
				solves = append(solves, solve{o.Decided, p.entrant}.export(o.task, blood))
			}
		}
	}
	return oldestFirst(solves)
}

func oldestFirst(solves []Solve) []Solve {
	slices.SortFunc(solves, func(x, y Solve) int {
		return cmp.Or(x.At.Compare(y.At), cmp.Compare(x.Submission, y.Submission))
	})
	return solves
}
