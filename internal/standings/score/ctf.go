package score

import (
	"cmp"
	"math"
	"strings"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// ctf gives each solver the task's value, which falls as more solve it.
type ctf struct{}

func init() { Register(event.CTF, ctf{}) }

func (ctf) Traits() Traits {
	return Traits{
		Points: true, SolvesOnly: true, PassOrFail: true, LateJoining: true,
		Order: 50, Badge: "CTF", Tiles: true, SettingsForm: "bloods",
		Offer: locale.Say("CTF: flags, worth less as more teams find them"),
	}
}

func (ctf) Add(tally *Tally, attempt Attempt) bool {
	if attempt.Verdict == spec.Accepted {
		tally.Solved = true
		tally.decide(attempt)
	}
	return !tally.Solved
}

func (ctf) Value(task *event.Task, solves int) spec.Score {
	if task.Points == nil {
		return Value(DefaultPoints(), solves)
	}
	return Value(*task.Points, solves)
}

func (ctf) Earned(options *event.Options, _ *event.Task, _ *Result, value spec.Score, blood int) spec.Score {
	if blood == 0 || blood > len(options.BloodBonus) {
		return value
	}
	bonus := options.BloodBonus[blood-1]
	if options.BloodBonusPercent {
		bonus = spec.RoundScore(math.RoundToEven(float64(value.Points()*bonus.Points()) / 100))
	}
	return value + bonus
}

func (ctf) Compare(a, b *Total) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	// Those who never gained anything come after those who gained and lost it.
	if never := (Moment{}); a.LastGain == never || b.LastGain == never {
		return b.LastGain.Compare(a.LastGain)
	}
	return a.LastGain.Compare(b.LastGain)
}

func (ctf) Explain(options *event.Options) []locale.Phrase {
	value := locale.Say("A task's value may fall as more entrants solve it, and every solver's points follow the current value.")
	if options.KeepSolveValue {
		value = locale.Say(
			"A task's value may fall as more entrants solve it, and each solver keeps the value that it had right after their solve.",
		)
	}
	sentences := []locale.Phrase{
		locale.Say("The higher score ranks higher. Of equal scores, the one that was reached first wins."),
		value,
		locale.Say("A wrong flag costs no points."),
	}
	if len(options.BloodBonus) == 0 {
		return sentences
	}
	bonuses := make([]string, len(options.BloodBonus))
	for i, bonus := range options.BloodBonus {
		bonuses[i] = bonus.String()
		if options.BloodBonusPercent {
			bonuses[i] += "%"
		}
	}
	return append(sentences, locale.Say("The first solvers of a task get a bonus, in order: %s.", strings.Join(bonuses, ", ")))
}
