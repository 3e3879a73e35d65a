package board

import (
	"maps"
	"slices"
	"time"

	"podium/internal/model/spec"
)

// Groups lists the groups that have a row, in alphabetical order.
func (b *Board) Groups() []string {
	groups := map[string]bool{}
	for _, e := range b.entrants {
		if e.listed() {
			for _, group := range e.Groups {
				groups[group] = true
			}
		}
	}
	names := slices.Sorted(maps.Keys(groups))
	slices.SortStableFunc(names, b.collator.CompareString)
	return names
}

// Find returns an entrant's row and the number of the page that has it, or page 0 if it has none.
func (b *Board) Find(view View, group string, entrant int64) (row Row, page int) {
	r := b.ranking(view)
	places := r.group(group)
	i := indexOfEntrant(places, entrant)
	if i < 0 {
		return Row{}, 0
	}
	return r.row(places[i]), i/PageSize + 1
}

func indexOfEntrant(places []place, id int64) int {
	return slices.IndexFunc(places, func(p place) bool { return p.entrant.id == id })
}

// OwnRow returns an entrant's row as only that entrant may see it: with their own frozen results,
// but at public values, with no frozen blood, and with their public rank. Under oi it is empty until
// the end. A hidden or banned entrant has one too, without a rank. It has the tests that have opened for them by now.
func (b *Board) OwnRow(entrant int64, now time.Time) (Row, bool) {
	e := b.entrants[entrant]
	if e == nil || e.Removed {
		return Row{}, false
	}
	r, l := b.ranking(Public), b.ownLens(now)
	own := place{standing: &standing{entrant: e, outcomes: b.outcomes(e, l)}}
	r.sum(own.standing, l)
	if i := indexOfEntrant(r.group(""), entrant); i >= 0 {
		own.rank = r.group("")[i].rank
	}
	return r.row(own), true
}

// Result is what counts of a submission: its highest judgement, under the jury's ruling.
type Result struct {
	Entrant int64
	// Task is the task's label.
	Task    string
	Verdict spec.Verdict
	// Score is on the problem's own scale.
	Score   spec.Score
	Flag    bool
	Ignored bool
	// Expired is set if the submission was not received in time.
	Expired bool
	// Public says whether everyone may know the result. Whether its own entrant may is OwnResultsShown.
	Public bool
}

// Result returns what counts of a submission, if the ledger has it.
func (b *Board) Result(submission int64) (Result, bool) {
	s := b.known(submission)
	if s == nil || s.cell == nil {
		return Result{}, false
	}
	e, t, attempt := s.cell.entrant, s.cell.task, s.attempt()
	return Result{
		Entrant: e.id, Task: t.Label, Verdict: attempt.Verdict, Score: attempt.Score, Flag: s.flag, Ignored: s.ignored(),
		Expired: !e.clock.InTime(time.UnixMicro(s.At)),
		Public:  s.At < b.stage.hideFrom && e.listed() && t.shown[Public] && !b.veiled(s),
	}, true
}

// OwnVerdict returns the verdict that the entrant of a submission in the ledger may be told now, if OwnResultsShown.
func (b *Board) OwnVerdict(submission int64, now time.Time) spec.Verdict {
	return b.through(b.ownLens(now), b.known(submission)).attempt().Verdict
}

// Unsettled counts the submissions that came in time, are not ignored, and have no verdict or SE. Of coursework it
// counts only those that can still change a mark.
func (b *Board) Unsettled() (count int) {
	if b.traits.Coursework {
		for _, e := range b.entrants {
			for _, o := range e.outcomes[Jury] {
				count += int(o.Pending)
			}
		}
		return count
	}
	for _, s := range b.submissions {
		if s.cell == nil || s.ignored() || !s.cell.entrant.clock.InTime(time.UnixMicro(s.At)) {
			continue
		}
		if verdict := s.attempt().Verdict; verdict == spec.Unjudged || verdict == spec.SystemError {
			count++
		}
	}
	return count
}

// ShowsSolveOf reports whether an entrant has a solve in a view, or would have if it were listed.
func (b *Board) ShowsSolveOf(view View, entrantID int64) bool {
	return slices.ContainsFunc(b.entrant(entrantID).outcomes[view], func(o outcome) bool { return o.Solved })
}
