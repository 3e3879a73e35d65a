package board

import (
	"bytes"
	"cmp"
	"slices"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// ranking is everything that follows from the cells under one lens.
type ranking struct {
	board *Board
	lens  lens
	// columns is in the order of the board; byTask is by task index, and nil for tasks not on show.
	columns []*column
	byTask  []*column
	// places holds the table of each group that was asked for, and under "" that of everyone.
	places map[string][]place
}

// column is how one task stands.
type column struct {
	task     *task
	position int
	value    spec.Score
	solves   int
	// first holds the earliest counted solves in order: the bloods, or all where solvers keep their value.
	first []solve
	// waiting is the earliest pending attempt. No later solve is known to be a blood.
	waiting score.Moment
}

type solve struct {
	score.Moment
	entrant *entrant
}

type standing struct {
	entrant  *entrant
	outcomes []outcome
	total    score.Total
}

type place struct {
	*standing
	// rank is 0 for an unofficial entrant.
	rank int
}

// ranking returns the view's ranking, computing it once for each version.
func (b *Board) ranking(view View) *ranking {
	if b.rankings[view] == nil {
		b.rankings[view] = b.rank(b.lens(view), func(e *entrant) []outcome { return e.outcomes[view] })
		b.noteBloods(b.rankings[view])
	}
	return b.rankings[view]
}

// rankAfresh ranks through a lens that is not a view's.
func (b *Board) rankAfresh(l lens) *ranking {
	return b.rank(l, func(e *entrant) []outcome { return b.outcomes(e, l) })
}

func (b *Board) rank(l lens, outcomesOf func(*entrant) []outcome) *ranking {
	standings := make([]standing, 0, len(b.entrants))
	for _, e := range b.entrants {
		if e.listed() {
			standings = append(standings, standing{entrant: e, outcomes: outcomesOf(e)})
		}
	}
	r := &ranking{board: b, lens: l}
	r.price(standings)
	places := make([]place, len(standings))
	for i := range standings {
		r.sum(&standings[i], l)
		places[i].standing = &standings[i]
	}
	slices.SortFunc(places, b.order)
	r.places = map[string][]place{"": b.number(places)}
	return r
}

// price finds each task's solves, value and bloods.
func (r *ranking) price(standings []standing) {
	b := r.board
	r.byTask = make([]*column, len(b.tasks))
	for _, t := range b.tasks {
		if t.shown[r.lens.view] {
			r.byTask[t.index] = &column{task: t, waiting: score.Moment{At: score.Never}}
			r.columns = append(r.columns, r.byTask[t.index])
		}
	}
	slices.SortFunc(r.columns, func(x, y *column) int {
		return cmp.Or(cmp.Compare(x.task.Order, y.task.Order), cmp.Compare(x.task.id, y.task.id))
	})
	if b.traits.SolvesOnly {
		r.columns = slices.Concat(ByCategory(r.columns, func(c *column) string { return c.task.Category })...)
	}
	keepAll := r.keepsValues()
	for _, s := range standings {
		if !s.entrant.counted() {
			continue
		}
		for i := range s.outcomes {
			if c := r.column(s.outcomes[i].task); c != nil {
				c.count(s.entrant, &s.outcomes[i].Result, keepAll)
			}
		}
	}
	for position, c := range r.columns {
		c.position, c.value = position, b.rules.Value(c.task.Task, c.solves)
		slices.SortFunc(c.first, earlierSolve)
	}
}

func (r *ranking) keepsValues() bool {
	return r.board.traits.SolvesOnly && r.board.settings.KeepSolveValue
}

// column returns nil for a task that is not on show, or that appeared after the ranking was made.
func (r *ranking) column(t *task) *column {
	if t.index >= len(r.byTask) {
		return nil
	}
	return r.byTask[t.index]
}

func earlierSolve(x, y solve) int { return x.Compare(y.Moment) }

func (c *column) count(e *entrant, result *score.Result, keepAll bool) {
	if result.Pending > 0 && result.Waiting.Compare(c.waiting) < 0 {
		c.waiting = result.Waiting
	}
	if !result.Solved {
		return
	}
	c.solves++
	switch last := score.MaxBloods - 1; {
	case keepAll:
		c.first = append(c.first, solve{result.Decided, e})
	case len(c.first) <= last || result.Decided.Compare(c.first[last].Moment) < 0:
		c.first = append(c.first[:min(len(c.first), last)], solve{result.Decided, e})
		slices.SortFunc(c.first, earlierSolve)
	}
}

// bloods returns the first solves that are beyond doubt.
func (c *column) bloods() []solve {
	n := min(len(c.first), score.MaxBloods)
	for n > 0 && c.waiting.Compare(c.first[n-1].Moment) < 0 {
		n--
	}
	return c.first[:n]
}

// earned returns what a result gives, and which blood it is.
func (r *ranking) earned(c *column, result *score.Result) (points spec.Score, blood int) {
	b, value := r.board, c.value
	if result.Solved {
		blood = 1 + slices.IndexFunc(c.bloods(), func(s solve) bool { return s.Moment == result.Decided })
		if r.keepsValues() {
			earlier, _ := slices.BinarySearchFunc(c.first, solve{Moment: result.Decided}, earlierSolve)
			value = b.rules.Value(c.task.Task, min(earlier+1, c.solves))
		}
	}
	return b.rules.Earned(&b.settings.Options, c.task.Task, result, value, blood), blood
}

// sum computes a standing's total at this ranking's values, with the awards that the lens sees.
func (r *ranking) sum(s *standing, l lens) {
	var total score.Total
	gain := func(points spec.Score, moment score.Moment) {
		if points != 0 && (total.LastGain == score.Moment{} || total.LastGain.Compare(moment) < 0) {
			total.LastGain = moment
		}
	}
	for i := range s.outcomes {
		o := &s.outcomes[i]
		c := r.column(o.task)
		if c == nil {
			continue
		}
		points, _ := r.earned(c, &o.Result)
		total.Score += points
		total.Penalty += int(o.Penalty)
		gain(points, o.Decided)
		if o.Solved {
			total.Solved++
			total.LastMinute = max(total.LastMinute, o.Minute)
		}
	}
	for _, a := range s.entrant.awards {
		switch {
		case !l.sees(s.entrant, a):
		case !r.board.traits.Points:
			total.Penalty += a.Penalty
		case a.task != nil:
			total.Score += a.Score
		default:
			total.Score += a.Score
			gain(a.Score, score.Moment{At: a.at, Submission: a.ID})
		}
	}
	s.total = total
}

// order sorts by the rules, and within a rank by name.
func (b *Board) order(x, y place) int {
	if byRules := b.rules.Compare(&x.total, &y.total); byRules != 0 {
		return byRules
	}
	return cmp.Or(bytes.Compare(x.entrant.nameKey, y.entrant.nameKey), cmp.Compare(x.entrant.id, y.entrant.id))
}

// number gives sorted places their ranks: 1, 2, 2, 4.
func (b *Board) number(places []place) []place {
	var above *place
	ranked := 0
	for i := range places {
		p := &places[i]
		p.rank = 0
		if p.entrant.Unofficial {
			continue
		}
		ranked++
		p.rank = ranked
		if above != nil && b.rules.Compare(&above.total, &p.total) == 0 {
			p.rank = above.rank
		}
		above = p
	}
	return places
}

// group returns a group's table, ranked by itself. Values and bloods stay those of the contest.
func (r *ranking) group(name string) []place {
	places, known := r.places[name]
	if known {
		return places
	}
	for _, p := range r.places[""] {
		if slices.Contains(p.entrant.Groups, name) {
			places = append(places, p)
		}
	}
	// Names come from readers, so one that matches nobody must take no memory.
	if len(places) > 0 {
		r.places[name] = r.board.number(places)
	}
	return places
}
