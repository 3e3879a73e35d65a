// Package board folds a contest's ledger into ranked pages. It is pure: it has no clock, no storage
// and no lock, and the same entries give the same bytes and versions on every node. It knows what
// each view may show, but not who may read which view.
//
// Applying an entry recomputes only the cell that it touches. Values, bloods and ranks follow from
// the cells, and are computed once for each version, when first asked for.
//
// The freeze holds by construction. Public cells are computed through a lens that drops hidden
// results, every public figure comes from those cells, and the public version rises only when they
// or something else on public show change.
package board

import (
	"math"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"podium/internal/model/event"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// View says whose board is meant.
type View uint8

// The views. Public leaves out hidden results and unreleased tasks; Jury is the truth.
const (
	Public View = iota
	Jury
)

var views = [...]View{Public, Jury}

// ParseView reads the name of a view. The empty name is Public.
func ParseView(name string) (View, error) {
	switch name {
	case "", "public":
		return Public, nil
	case "jury":
		return Jury, nil
	}
	return Public, fault.Invalid("unknown_view", "There is no view named %q. Use public or jury.", name)
}

// Board is the state of one contest. It is not safe for concurrent use, not even by readers, but
// what its queries return is never changed afterwards and may be shared.
type Board struct {
	settings event.Settings
	rules    score.RuleSet
	traits   score.Traits
	clock    score.Clock
	// now is the latest time that a settings, task or step entry has reported. Submissions never
	// move it, or a hidden one could show by making something happen sooner.
	now             int64
	unfrozen, final bool
	stage           stage
	// hasVeils is set once any submission has had one.
	hasVeils bool

	tasks       map[int64]*task
	entrants    map[int64]*entrant
	submissions map[int64]*submission
	// misses is sorted by id. One that is also in submissions counts only there.
	misses   []miss
	collator *collate.Collator
	// scratch spares an allocation for each cell that is folded.
	scratch score.Tally

	versions [len(views)]int64
	rankings [len(views)]*ranking
	// era rises whenever the rows that entrants keep may be stale. bloods are those that it began with.
	era    int
	bloods [len(views)][]solve
}

// stage is what follows from the schedule and the time that the ledger has reached.
type stage struct {
	// hideFrom is the time of receipt from which results are hidden from the public.
	hideFrom int64
	sealed   bool
	frozen   bool
}

// New returns the board of an empty ledger.
func New() *Board {
	b := &Board{
		now:         math.MinInt64,
		stage:       stage{hideFrom: score.Never},
		tasks:       map[int64]*task{},
		entrants:    map[int64]*entrant{},
		submissions: map[int64]*submission{},
		collator:    collate.New(language.AmericanEnglish),
	}
	b.configure(event.Settings{Rules: event.ICPC})
	return b
}

// Fold returns the board of the entries.
func Fold(entries []event.Entry) *Board {
	b := New()
	for _, entry := range entries {
		b.Apply(entry)
	}
	return b
}

// Settings returns the rules and the schedule.
func (b *Board) Settings() event.Settings { return b.settings }

// Version counts the entries that have changed the view.
func (b *Board) Version(view View) int64 { return b.versions[view] }

// Frozen reports whether results are being kept from the public, by a freeze or by the rules.
func (b *Board) Frozen() bool { return b.stage.frozen }

// Unfrozen reports whether the jury has lifted the freeze.
func (b *Board) Unfrozen() bool { return b.unfrozen }

// Final reports whether the view shows final results. The public's does not while it is frozen.
func (b *Board) Final(view View) bool { return b.final && (view == Jury || !b.stage.frozen) }

// OwnResultsShown reports whether entrants may see the results of their own submissions. They may
// in a freeze, but not under oi before the end.
func (b *Board) OwnResultsShown() bool { return !b.stage.sealed }

func (b *Board) configure(settings event.Settings) {
	b.settings = settings
	if rules := score.For(settings.Rules); rules != nil {
		b.rules, b.traits = rules, rules.Traits()
	}
	if !b.traits.SolvesOnly {
		b.takeInMisses()
	}
	b.clock = score.NewClock(&b.settings, nil)
	for _, e := range b.entrants {
		e.clock = score.NewClock(&b.settings, e.Entrant)
	}
}

func (b *Board) currentStage() stage {
	opens := b.clock.End
	if until := b.settings.SealedUntil; until != nil {
		opens = max(opens, until.UnixMicro())
	}
	s := stage{hideFrom: b.clock.Freeze, sealed: b.traits.Sealed && b.now < opens}
	switch {
	case s.sealed, score.BoardIsPrivate(b.settings.Rules, &b.settings.Options):
		s.hideFrom = math.MinInt64
	case b.unfrozen:
		s.hideFrom = score.Never
	}
	s.frozen = b.now >= max(s.hideFrom, b.clock.Start)
	return s
}
