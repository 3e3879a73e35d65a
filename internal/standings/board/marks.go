package board

import (
	"slices"
	"time"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// Marks is how one entrant stands in truth.
type Marks struct {
	// Total includes adjustments.
	Total spec.Score
	// Tasks holds the tasks that were tried, by id.
	Tasks map[int64]Mark
}

// Mark is how one entrant stands on one task.
type Mark struct {
	// Submission is the one to read: that which gives the points or, while that is open, the last.
	Submission int64
	// Points is on the task's scale, after the late penalty.
	Points      spec.Score
	Late        bool
	LatePercent int
	Solved      bool
	Pending     bool
	// First is when the entrant first submitted, and SolvedAt when they first got the full score.
	First, SolvedAt time.Time
}

// Marks returns the jury's view by entrant id, with the submission behind each cell.
func (b *Board) Marks() map[int64]Marks {
	b.takeInMisses()
	r := b.ranking(Jury)
	all := map[int64]Marks{}
	for _, p := range r.group("") {
		marks := Marks{Total: p.total.Score, Tasks: map[int64]Mark{}}
		for _, c := range p.entrant.cells {
			if mark := r.mark(c); mark.Submission != 0 {
				marks.Tasks[c.task.id] = mark
			}
		}
		all[p.entrant.id] = marks
	}
	return all
}

// OwnTotal returns an entrant's Marks.Total with only the tests that have opened for them by now.
func (b *Board) OwnTotal(entrant int64, now time.Time) spec.Score {
	e := b.entrants[entrant]
	if e == nil || !e.listed() || !b.OwnResultsShown() {
		return 0
	}
	own := standing{entrant: e, outcomes: b.outcomes(e, b.ownLens(now))}
	b.ranking(Jury).sum(&own, b.lens(Jury))
	return own.total.Score
}

// MarkedTasks returns the tasks that marks are out of: those that have opened, and those that were held back after
// somebody had tried them, whose points stay.
func (b *Board) MarkedTasks() []Task {
	return slices.DeleteFunc(b.Tasks(Jury), func(column Task) bool { return column.Unreleased && !b.tried(b.tasks[column.ID]) })
}

func (b *Board) tried(t *task) bool {
	for _, e := range b.entrants {
		if _, found := findOutcome(e.outcomes[Jury], t); found && e.listed() {
			return true
		}
	}
	return false
}

func (r *ranking) mark(c *cell) (mark Mark) {
	b, column := r.board, r.column(c.task)
	if column == nil {
		return mark
	}
	var last int64
	result := b.tally(c, r.lens, func(at int64, sofar score.Result) {
		last = at
		if mark.First.IsZero() {
			mark.First = time.UnixMicro(at)
		}
		if sofar.Solved && mark.SolvedAt.IsZero() {
			mark.SolvedAt = time.UnixMicro(at)
		}
	})
	read := result.Decided
	mark.Pending = result.Pending > 0
	if chosen := b.scratch.ToRead(); chosen != (score.Moment{}) {
		read = chosen
	} else if mark.Pending || read == (score.Moment{}) {
		for _, s := range c.submissions {
			if s.At == last && !s.ignored() {
				read = s.Moment
			}
		}
	}
	received := time.UnixMicro(read.At)
	mark.Submission, mark.Solved = read.Submission, result.Solved
	mark.Late, mark.LatePercent = c.entrant.clock.Late(received), c.entrant.clock.LatePercent(&b.settings.Options, received)
	mark.Points, _ = r.earned(column, &result)
	return mark
}
