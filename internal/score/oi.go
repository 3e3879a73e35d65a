package score

import "podium/internal/event"

// oi counts the last submission, and shows no result until the end.
type oi struct{ partialScores }

func (oi) Traits() Traits { return Traits{Points: true, Sealed: true} }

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

func (oi) explain(*event.Options) []Sentence {
	return []Sentence{
		say("On each task, only your last submission counts, even if it does not compile."),
		byTotalScore(),
		say("No result is shown before the end, not even your own."),
	}
}
