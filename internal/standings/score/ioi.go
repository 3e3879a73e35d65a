package score

import (
	"cmp"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// partialScores is what the rule sets with partial scores share: a task gives its judged score,
// scaled to the task's points, and equal sums share a rank.
type partialScores struct{}

func (partialScores) Value(task *event.Task, _ int) spec.Score {
	if task.Points == nil {
		return FullScore(task)
	}
	return task.Points.Initial
}

func (partialScores) Earned(_ *event.Options, task *event.Task, result *Result, value spec.Score, _ int) spec.Score {
	return scale(result.Score, value, FullScore(task))
}

func (partialScores) Compare(a, b *Total) int { return cmp.Compare(b.Score, a.Score) }

// ioi counts the best submission, or the best result of each subtask.
type ioi struct{ partialScores }

func init() { Register(event.IOI, ioi{}) }

func (ioi) Traits() Traits {
	return Traits{
		Points: true, PendingWhenFrozen: true,
		Order: 20, Badge: "IOI", SettingsForm: "subtasks",
		Offer: locale.Say("IOI: points, and the best submission counts"),
	}
}

func (ioi) Add(tally *Tally, attempt Attempt) bool {
	if attempt.pending() {
		if !tally.Solved {
			tally.wait(attempt)
		}
		return true
	}
	if attempt.Verdict == spec.CompileError {
		return true
	}
	score := attempt.Score
	if tally.options.BestPerSubtask {
		score = max(score, tally.addSubtasks(attempt.Subtasks))
	}
	if !tally.Solved {
		tally.Attempts++
		if score > tally.Score {
			tally.decide(attempt)
		}
	}
	// An open-ended problem can give more than its full score, so a solve does not close the tally.
	tally.Score = max(tally.Score, score)
	tally.Solved = tally.Score >= tally.full
	return true
}

// addSubtasks keeps the better score of each subtask, and returns their sum.
func (t *Tally) addSubtasks(scores []spec.Score) (sum spec.Score) {
	for i, score := range scores {
		if i == len(t.subtasks) {
			t.subtasks = append(t.subtasks, 0)
		}
		t.subtasks[i] = max(t.subtasks[i], score)
	}
	for _, score := range t.subtasks {
		sum += score
	}
	return sum
}

func (ioi) Explain(options *event.Options) []locale.Phrase {
	counted := locale.Say("On each task, your best submission counts.")
	if options.BestPerSubtask {
		counted = locale.Say("On each task, your best result on each subtask counts, even if they come from different submissions.")
	}
	return []locale.Phrase{counted, byTotalScore(), locale.Say("Further submissions cost nothing.")}
}

func byTotalScore() locale.Phrase {
	return locale.Say("The higher total score ranks higher. Equal scores share a rank.")
}
