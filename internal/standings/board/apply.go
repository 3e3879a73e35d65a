package board

import (
	"slices"

	"golang.org/x/text/collate"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
)

// changes says, for each view, whether an entry has changed it.
type changes [len(views)]bool

var everyView = changes{true, true}

func (c changes) or(other changes) changes {
	return changes{c[Public] || other[Public], c[Jury] || other[Jury]}
}

// Apply folds in the next entry. Submissions and judgements may come in any order, or twice.
func (b *Board) Apply(entry event.Entry) {
	if endsEra(entry.Kind) {
		b.era++
	}
	for view, changed := range b.apply(entry) {
		if changed {
			b.versions[view]++
			b.rankings[view] = nil
		}
	}
}

func (b *Board) apply(entry event.Entry) changes {
	detail := entry.Detail
	if detail == nil {
		detail = &noDetail
	}
	switch entry.Kind {
	case event.KindSettings:
		b.configure(*detail.Settings)
		b.advance(entry.At)
		b.refreshAll()
		return everyView
	case event.KindTask:
		return b.setTask(b.task(entry.Task), detail.Task, entry.At)
	case event.KindEntrant:
		return b.setEntrant(b.entrant(entry.Entrant), detail.Entrant)
	case event.KindSubmission, event.KindFlag:
		return b.receive(entry)
	case event.KindJudgement:
		return b.judge(event.Judgement{
			Submission: entry.Submission, Generation: entry.Generation,
			Verdict: entry.Verdict, Score: entry.Score, Subtasks: detail.Subtasks,
		})
	case event.KindRejudge:
		var changed changes
		for _, judgement := range detail.Judgements {
			changed = changed.or(b.judge(judgement))
		}
		return changed
	case event.KindRuling:
		s := b.submission(entry.Submission)
		s.ensureRare().ruling = *detail.Ruling
		return b.refresh(s.cell)
	case event.KindVeil:
		s := b.submission(entry.Submission)
		s.ensureRare().veil, b.hasVeils = detail.Veil, true
		return b.refresh(s.cell)
	case event.KindAdjustment:
		return b.award(b.entrant(entry.Entrant), award{Adjustment: *detail.Adjustment, at: entry.At})
	case event.KindHint:
		cost := event.Adjustment{ID: detail.Hint, Score: -entry.Score}
		return b.award(b.entrant(entry.Entrant), award{Adjustment: cost, at: entry.At, task: b.task(entry.Task)})
	case event.KindStep:
		return b.advance(entry.At)
	case event.KindUnfreeze:
		b.unfrozen = !detail.Undone
		return b.advance(entry.At)
	case event.KindFinal:
		before := changes{b.Final(Public), b.Final(Jury)}
		b.final = !detail.Undone
		return b.advance(entry.At).or(changes{before[Public] != b.Final(Public), before[Jury] != b.Final(Jury)})
	}
	return changes{}
}

var noDetail event.Detail

// advance moves the board's time on, and with it the stage and the tasks on show.
func (b *Board) advance(at int64) (changed changes) {
	b.now = max(b.now, at)
	before := b.stage
	b.stage = b.currentStage()
	if b.stage != before {
		changed = everyView
	}
	if b.stage.hideFrom != before.hideFrom {
		b.refreshAll()
	}
	if b.hasVeils {
		// Somebody's due time may have passed.
		for _, e := range b.entrants {
			for _, c := range e.cells {
				changed = changed.or(b.refresh(c))
			}
		}
	}
	for _, t := range b.tasks {
		exists := !t.Removed && t.Withdrawn != event.VoidPoints
		released := !t.Held && b.now >= b.clock.Start && (t.ReleasesAt == nil || b.now >= t.ReleasesAt.UnixMicro())
		if shown := (changes{Public: exists && released, Jury: exists}); shown != t.shown {
			// The jury's view marks what is not released, so it changes with the public's.
			changed = changed.or(changes{Public: shown[Public] != t.shown[Public], Jury: true})
			t.shown = shown
		}
	}
	return changed
}

func (b *Board) setTask(t *task, to *event.Task, at int64) changes {
	rescaled := score.FullScore(t.Task) != score.FullScore(to)
	t.Task = to
	if rescaled {
		b.refreshAll()
	}
	changed := b.advance(at)
	return changed.or(t.shown)
}

func (b *Board) setEntrant(e *entrant, to *event.Entrant) changes {
	wasListed := e.listed()
	e.Entrant = to
	e.nameKey = slices.Clone(b.collator.KeyFromString(new(collate.Buffer), to.Name))
	e.clock = score.NewClock(&b.settings, to)
	b.refreshEntrant(e)
	if wasListed || e.listed() {
		return everyView
	}
	return changes{}
}

func (b *Board) receive(entry event.Entry) changes {
	if b.setAside(entry) {
		return changes{}
	}
	s := b.submission(entry.Submission)
	if s.cell != nil {
		return changes{}
	}
	s.At, s.flag = entry.At, entry.Kind == event.KindFlag
	if entry.Detail != nil {
		s.ensureRare().repeats = entry.Detail.Repeats
	}
	if s.flag && !s.judged {
		s.verdict, s.judged = entry.Verdict, true
	}
	b.entrant(entry.Entrant).cell(b.task(entry.Task)).insert(s)
	if b.traits.SolvesOnly && s.attempt().Verdict != spec.Accepted {
		return changes{}
	}
	return b.refresh(s.cell)
}

func (b *Board) judge(judgement event.Judgement) changes {
	s := b.submission(judgement.Submission)
	if s.judged && judgement.Generation <= s.generation {
		return changes{}
	}
	s.judged, s.generation, s.verdict, s.score = true, judgement.Generation, judgement.Verdict, judgement.Score
	if s.rare != nil || len(judgement.Subtasks) > 0 {
		s.ensureRare().subtasks = judgement.Subtasks
	}
	return b.refresh(s.cell)
}

func (b *Board) award(e *entrant, a award) (changed changes) {
	i := slices.IndexFunc(e.awards, func(other award) bool { return other.ID == a.ID && other.task == a.task })
	if i < 0 {
		i = len(e.awards)
		e.awards = append(e.awards, award{Adjustment: event.Adjustment{Revoked: true}, at: a.at})
	}
	before := e.awards[i]
	if a.task != nil && !before.Revoked && before.at <= a.at {
		return changed
	}
	a.at = min(a.at, before.at)
	e.awards[i] = a
	if freeHint := a.task != nil && a.Score == 0 && before.Score == 0; freeHint || a == before || !e.listed() {
		return changed
	}
	for _, view := range views {
		l := b.lens(view)
		changed[view] = l.sees(e, before) || l.sees(e, a)
	}
	return changed
}

// refresh recomputes one cell. It is nil for a submission whose own entry has not come yet.
func (b *Board) refresh(c *cell) (changed changes) {
	if c == nil {
		return changed
	}
	e := c.entrant
	var result score.Result
	for _, view := range views {
		// Where nothing is hidden, the jury's result is the public's.
		if view == Public || b.hasVeils || c.submissions[len(c.submissions)-1].At >= b.stage.hideFrom {
			result = b.tally(c, b.lens(view), nil)
		}
		if result != resultIn(e.outcomes[view], c.task) {
			e.outcomes[view] = withResult(e.outcomes[view], c.task, result)
			changed[view] = e.listed() && c.task.shown[view]
		}
	}
	return changed
}

func (b *Board) refreshEntrant(e *entrant) {
	for _, view := range views {
		e.outcomes[view] = b.outcomes(e, b.lens(view))
	}
}

func (b *Board) refreshAll() {
	for _, e := range b.entrants {
		b.refreshEntrant(e)
	}
}
