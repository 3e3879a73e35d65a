package board

import (
	"math"
	"time"

	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// lens says which part of the history is looked at. It is the only place where results are hidden.
type lens struct {
	// view decides which tasks there are.
	view View
	// hideFrom is the time of receipt from which results are hidden.
	hideFrom int64
	// until is the contest time after which nothing has happened yet.
	until time.Duration
	// now decides, in the public view, how far each entrant's hidden tests have opened.
	now int64
}

func (b *Board) lens(view View) lens {
	l := lens{view: view, hideFrom: score.Never, until: math.MaxInt64, now: b.now}
	if view == Public {
		l.hideFrom = b.stage.hideFrom
	}
	return l
}

// ownLens is how entrants see themselves at a time, which may be later than the ledger's.
func (b *Board) ownLens(now time.Time) lens {
	l := b.lens(Public)
	l.now = max(l.now, now.UnixMicro())
	if b.OwnResultsShown() {
		l.hideFrom = score.Never
	}
	return l
}

// veiled reports whether only the jury may see a submission's true result.
func (b *Board) veiled(s *submission) bool {
	return s.rare != nil && s.rare.veil != nil && b.traits.Coursework
}

// through returns a submission as a lens shows it: itself, or a copy with as much of its result as has opened.
func (b *Board) through(l lens, s *submission) *submission {
	if l.view == Jury || !s.judged || !b.veiled(s) {
		return s
	}
	seen, glimpse := *s, s.rare.veil[s.cell.entrant.clock.Stage(&b.settings, l.now)]
	seen.verdict, seen.score = glimpse.Verdict, glimpse.Score
	return &seen
}

// tally folds a cell through a lens. If step is not nil, it is called after each attempt.
func (b *Board) tally(c *cell, l lens, step func(at int64, result score.Result)) score.Result {
	clock := &c.entrant.clock
	tally := &b.scratch
	*tally = score.NewTally(&b.settings.Options, c.task.Task)
	var graded []*submission
	for _, s := range c.submissions {
		received := time.UnixMicro(s.At)
		elapsed := clock.Elapsed(received)
		if !clock.InTime(received) || elapsed > l.until {
			continue
		}
		// A hidden submission is pending whatever became of it, even if the jury ignored it.
		attempt := score.Attempt{Moment: s.Moment, Verdict: spec.Unjudged}
		switch hidden := s.At >= l.hideFrom; {
		case hidden && (s.flag || !b.traits.PendingWhenFrozen), !hidden && s.ignored():
			continue
		case !hidden:
			s = b.through(l, s)
			attempt = s.attempt()
			if attempt.Ruled {
				graded = append(graded, s)
			} else if s.rare != nil && s.rare.repeats != 0 {
				attempt = s.asRepeatOf(graded)
			}
		}
		attempt.Minute = int32(elapsed / time.Minute)
		attempt.Late, attempt.LatePercent = clock.Late(received), clock.LatePercent(&b.settings.Options, received)
		more := b.rules.Add(tally, attempt)
		if step != nil {
			step(s.At, tally.Result)
		}
		if !more {
			break
		}
	}
	return tally.Result
}

// outcomes computes all of an entrant's results afresh.
func (b *Board) outcomes(e *entrant, l lens) []outcome {
	var outcomes []outcome
	for _, c := range e.cells {
		if result := b.tally(c, l, nil); result != (score.Result{}) {
			outcomes = append(outcomes, outcome{c.task, result})
		}
	}
	return outcomes
}

// sees reports whether an award counts.
func (l lens) sees(e *entrant, a award) bool {
	if a.Revoked || a.at >= l.hideFrom {
		return false
	}
	if a.task != nil && (!a.task.shown[l.view] || !e.clock.InTime(time.UnixMicro(a.at))) {
		return false
	}
	return e.clock.Elapsed(time.UnixMicro(min(a.at, e.clock.End))) <= l.until
}
