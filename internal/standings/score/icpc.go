package score

import (
	"cmp"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// DefaultPenaltyMinutes is what a rejected try costs unless the contest says otherwise.
const DefaultPenaltyMinutes = 20

// PenaltyMinutes returns what a rejected try costs under icpc.
func PenaltyMinutes(options *event.Options) int {
	if options.PenaltyMinutes == nil {
		return DefaultPenaltyMinutes
	}
	return *options.PenaltyMinutes
}

// Costs reports whether a verdict makes a rejected try under icpc.
func Costs(options *event.Options, verdict spec.Verdict) bool {
	switch verdict {
	case spec.Unjudged, spec.SystemError, spec.Accepted:
		return false
	case spec.CompileError:
		return options.CompileErrorCosts
	}
	return true
}

// icpc ranks by tasks solved, then by penalty time.
type icpc struct{}

func init() { Register(event.ICPC, icpc{}) }

func (icpc) Traits() Traits {
	return Traits{
		PendingWhenFrozen: true, PassOrFail: true, Balloons: true,
		Order: 10, Badge: "ICPC", SettingsForm: "penalty",
		Offer: locale.Say("ICPC: problems solved, then penalty time"),
	}
}

func (icpc) Add(tally *Tally, attempt Attempt) bool {
	switch {
	case attempt.pending():
		tally.wait(attempt)
	case attempt.Verdict == spec.Accepted:
		tally.Penalty = attempt.Minute + tally.Attempts*int32(PenaltyMinutes(tally.options))
		tally.Attempts++
		tally.Solved = true
		tally.decide(attempt)
	case Costs(tally.options, attempt.Verdict):
		tally.Attempts++
	}
	return !tally.Solved
}

func (icpc) Value(*event.Task, int) spec.Score { return 0 }

func (icpc) Earned(*event.Options, *event.Task, *Result, spec.Score, int) spec.Score { return 0 }

func (icpc) Compare(a, b *Total) int {
	return cmp.Or(cmp.Compare(b.Solved, a.Solved), cmp.Compare(a.Penalty, b.Penalty),
		cmp.Compare(a.LastMinute, b.LastMinute))
}

func (icpc) Explain(options *event.Options) []locale.Phrase {
	compileError := locale.Say("A compile error costs nothing.")
	if options.CompileErrorCosts {
		compileError = locale.Say("A compile error counts as a rejected submission.")
	}
	return []locale.Phrase{
		locale.Say("More solved tasks rank higher, then less penalty time, then the earlier last solve."),
		locale.Say(
			"A solved task costs the minute of its first accepted submission, plus %d minutes for each rejected one before it. "+
				"An unsolved task costs nothing.",
			PenaltyMinutes(options)),
		compileError,
	}
}
