package board

import (
	"cmp"
	"slices"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// A task, an entrant or a submission exists from the first entry that names it, so that entries may
// come in any order. Until its own entry has come, it shows nowhere.

type task struct {
	*event.Task
	id int64
	// index counts tasks in order of appearance, for lookups without a map.
	index int
	shown [len(views)]bool
}

type entrant struct {
	*event.Entrant
	id      int64
	nameKey []byte
	clock   score.Clock
	// cells and outcomes are sorted by task id. An outcomes slice is replaced, never changed.
	cells []*cell
	// cellTasks repeats the cells' task ids: a search through the pointers misses the cache at each step.
	cellTasks []int64
	outcomes  [len(views)][]outcome
	kept      [len(views)]*keptRow
	awards    []award
}

// listed reports whether the entrant has a row.
func (e *entrant) listed() bool { return !e.Removed && !e.Banned && !e.Hidden }

// counted reports whether the entrant has a rank, and counts for values and bloods.
func (e *entrant) counted() bool { return e.listed() && !e.Unofficial }

// cell holds one entrant's submissions to one task, in order of receipt.
type cell struct {
	entrant     *entrant
	task        *task
	submissions []*submission
}

// outcome is a cell's result in one view.
type outcome struct {
	task *task
	score.Result
}

// submission is kept small: a contest may have a million.
type submission struct {
	score.Moment
	cell       *cell
	rare       *rarity
	score      spec.Score
	generation int32
	verdict    spec.Verdict
	judged     bool
	flag       bool
}

// rarity holds what few submissions have.
type rarity struct {
	subtasks []spec.Score
	ruling   event.Ruling
	veil     *event.Veil
	// repeats names the first submission with the same content, or is 0.
	repeats int64
}

func (s *submission) ensureRare() *rarity {
	if s.rare == nil {
		s.rare = new(rarity)
	}
	return s.rare
}

func (s *submission) ignored() bool { return s.rare != nil && s.rare.ruling.Ignored }

// attempt returns the submission's result with the jury's ruling applied.
func (s *submission) attempt() score.Attempt {
	attempt := score.Attempt{Moment: s.Moment, Verdict: s.verdict, Score: s.score}
	var ruling event.Ruling
	if s.rare != nil {
		attempt.Subtasks, ruling = s.rare.subtasks, s.rare.ruling
	}
	if ruling.Verdict != spec.Unjudged {
		attempt.Verdict, attempt.Ruled = ruling.Verdict, true
	}
	if s.flag || ruling.Verdict != spec.Unjudged {
		attempt.Score, attempt.Subtasks = 0, nil
		if attempt.Verdict == spec.Accepted {
			attempt.Score = score.FullScore(s.cell.task.Task)
		}
	}
	if ruling.Score != nil {
		attempt.Score, attempt.Subtasks = *ruling.Score, nil
		// A score that takes nothing away leaves the subtasks won, which may add up with those of other submissions.
		if *ruling.Score >= s.score {
			attempt.Subtasks = s.rare.subtasks
		}
	}
	if ruling.Added != nil {
		attempt.Judged, attempt.Score, attempt.Added, attempt.Ruled = attempt.Score, ruling.Applied(attempt.Score), true, true
	}
	attempt.Competes = ruling.Competes
	return attempt
}

// asRepeatOf returns the attempt of a submission that has no grade of its own. If it repeats one of the earlier ones that
// have a grade, it has the result of the last of those.
func (s *submission) asRepeatOf(graded []*submission) score.Attempt {
	for _, earlier := range slices.Backward(graded) {
		if s.rare.repeats == cmp.Or(earlier.rare.repeats, earlier.Submission) {
			attempt := earlier.attempt()
			attempt.Moment, attempt.Original = s.Moment, earlier.Submission
			return attempt
		}
	}
	return s.attempt()
}

// award is an adjustment by the jury or, if it has a task, the purchase of a hint.
type award struct {
	event.Adjustment
	at   int64
	task *task
}

func (b *Board) task(id int64) *task {
	t := b.tasks[id]
	if t == nil {
		t = &task{Task: &event.Task{Removed: true}, id: id, index: len(b.tasks)}
		b.tasks[id] = t
	}
	return t
}

func (b *Board) entrant(id int64) *entrant {
	e := b.entrants[id]
	if e == nil {
		e = &entrant{Entrant: &event.Entrant{Removed: true}, id: id, clock: b.clock}
		b.entrants[id] = e
	}
	return e
}

func (b *Board) submission(id int64) *submission {
	s := b.known(id)
	if s == nil {
		s = &submission{Moment: score.Moment{Submission: id}}
		b.submissions[id] = s
	}
	return s
}

func (e *entrant) cell(t *task) *cell {
	i, found := slices.BinarySearch(e.cellTasks, t.id)
	if !found {
		e.cellTasks = slices.Insert(e.cellTasks, i, t.id)
		e.cells = slices.Insert(e.cells, i, &cell{entrant: e, task: t})
	}
	return e.cells[i]
}

func (c *cell) insert(s *submission) {
	i, _ := slices.BinarySearchFunc(c.submissions, s.Moment, func(other *submission, moment score.Moment) int {
		return other.Compare(moment)
	})
	c.submissions = slices.Insert(c.submissions, i, s)
	s.cell = c
}

// resultIn returns the result for a task, which is zero if there is none.
func resultIn(outcomes []outcome, t *task) score.Result {
	if i, found := findOutcome(outcomes, t); found {
		return outcomes[i].Result
	}
	return score.Result{}
}

// withResult returns a copy of the outcomes with another result for the task.
func withResult(outcomes []outcome, t *task, result score.Result) []outcome {
	i, found := findOutcome(outcomes, t)
	rest := outcomes[i:]
	if found {
		rest = rest[1:]
	}
	if result == (score.Result{}) {
		return slices.Concat(outcomes[:i], rest)
	}
	return slices.Concat(outcomes[:i], []outcome{{t, result}}, rest)
}

func findOutcome(outcomes []outcome, t *task) (int, bool) {
	return slices.BinarySearchFunc(outcomes, t.id, func(o outcome, id int64) int { return cmp.Compare(o.task.id, id) })
}
