package score

import (
	"podium/internal/model/event"
	"podium/internal/text/locale"
)

// oi counts the last submission, and shows no result until the end.
type oi struct{ partialScores }

func init() { Register(event.OI, oi{}) }

func (oi) Traits() Traits {
	return Traits{
		Points: true, Sealed: true,
		Order: 30, Badge: "OI",
		Offer: locale.Say("OI: the last submission counts, and results are hidden until the end"),
	}
}

func (oi) Add(tally *Tally, attempt Attempt) bool {
	if attempt.pending() {
		tally.wait(attempt)
		return true
	}
	// Whatever waits before a judged attempt can no longer count.
	tally.Result = Result{Attempts: tally.Attempts + 1, Score: attempt.Score, Solved: attempt.Score >= tally.full}
	tally.decide(attempt)
	return true
}

func (oi) Explain(*event.Options) []locale.Phrase {
	return []locale.Phrase{
		locale.Say("On each task, only your last submission counts, even if it does not compile."),
		byTotalScore(),
		locale.Say("No result is shown before the end, not even your own."),
	}
}
