package extension

import (
	"cmp"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

// oneShot counts only the first submission to each task, which none of Podium's own rules do.
type oneShot struct{}

func init() { score.Register("one-shot", oneShot{}) }

func (oneShot) Traits() score.Traits {
	return score.Traits{Points: true, Order: 25, Badge: "ONE", Offer: locale.Say("One shot: the first submission counts")}
}

func (oneShot) Add(tally *score.Tally, attempt score.Attempt) bool {
	tally.Result = score.Result{
		Decided: attempt.Moment, Minute: attempt.Minute, Attempts: 1, Score: attempt.Score, Solved: attempt.Verdict == spec.Accepted,
	}
	return false
}

func (oneShot) Value(task *event.Task, _ int) spec.Score { return score.FullScore(task) }

func (oneShot) Earned(_ *event.Options, _ *event.Task, result *score.Result, _ spec.Score, _ int) spec.Score {
	return result.Score
}

func (oneShot) Compare(a, b *score.Total) int { return cmp.Compare(b.Score, a.Score) }

func (oneShot) Explain(*event.Options) []locale.Phrase {
	return []locale.Phrase{locale.Say("Only your first submission counts.")}
}
