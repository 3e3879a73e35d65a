package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// The limits of a late schedule, and its usual step.
const (
	MaxLateSteps         = 100
	MaxLateStepHours     = 24 * 366
	DefaultLateStepHours = 24
)

// homework counts the best or the last submission, less what it loses for being late.
type homework struct{ partialScores }

func init() { Register(event.Homework, homework{}) }

func (homework) Traits() Traits {
	return Traits{
		Points: true, Coursework: true,
		Order: 40, Badge: "HW", SettingsForm: "lateness",
		Offer: locale.Say("Homework: points, a due time, and private results"),
	}
}

func (homework) Add(tally *Tally, attempt Attempt) bool {
	if attempt.pending() {
		tally.wait(attempt)
		return true
	}
	tally.Attempts++
	earned := scale(attempt.Score, spec.Score(100-attempt.LatePercent), 100)
	switch {
	case !attempt.Ruled && attempt.Verdict == spec.CompileError && tally.Decided != Moment{}:
		return true
	// Otherwise an earlier copy of the same program would undo a grade that is below the judge's.
	case attempt.Ruled || tally.options.LastCounts:
		tally.Result = Result{Attempts: tally.Attempts}
	// A late try that gains nothing must not make the work late.
	case earned < tally.Score, earned == tally.Score && attempt.Late && tally.Decided != Moment{}:
		return true
	}
	tally.Score, tally.Solved = earned, attempt.Score >= tally.full
	tally.decide(attempt)
	return true
}

func lateStepHours(options *event.Options) int {
	return cmp.Or(options.LateStepHours, DefaultLateStepHours)
}

// Late reports whether a submission received at t came at or after the due time.
func (c *Clock) Late(t time.Time) bool { return t.UnixMicro() >= c.Due }

// LatePercent returns how much of its score a submission received at t loses.
func (c *Clock) LatePercent(options *event.Options, t time.Time) int {
	if !c.Late(t) || len(options.LatePercent) == 0 {
		return 0
	}
	step := (c.Elapsed(t) - c.Elapsed(time.UnixMicro(c.Due))) / (time.Duration(lateStepHours(options)) * time.Hour)
	return options.LatePercent[min(int(step), len(options.LatePercent)-1)]
}

func (homework) Explain(options *event.Options) []locale.Phrase {
	sentences := []locale.Phrase{locale.Say("On each task, your best submission counts.")}
	if options.LastCounts {
		sentences[0] = locale.Say("On each task, your last submission that compiles counts, even if it is worse or late.")
	}
	steps := make([]string, len(options.LatePercent))
	for i, percent := range options.LatePercent {
		steps[i] = fmt.Sprint(percent, "%")
	}
	switch {
	case options.DueAt == nil:
	case len(steps) == 0:
		sentences = append(sentences, locale.Say("After the due time a submission is marked as late, and loses nothing."))
	case len(steps) == 1:
		sentences = append(sentences, locale.Say("After the due time a submission loses %s of its score.", steps[0]))
	default:
		sentences = append(sentences,
			locale.Say("After the due time a submission loses more of its score every %d hours: %s. The last holds until the end.",
				lateStepHours(options), strings.Join(steps, ", ")))
	}
	return append(sentences, locale.Say("A submission that is graded by hand takes the place of all before it."))
}

func validateHomework(settings *event.Settings) error {
	steps := settings.LatePercent
	switch due := settings.DueAt; {
	case due != nil && !TraitsOf(settings.Rules).Coursework:
		return fault.Invalid("invalid_schedule", "Only homework has a due time. Clear it, or use the homework rules.")
	case due != nil && (!due.After(settings.StartsAt) || due.After(settings.EndsAt)):
		return fault.Invalid("invalid_schedule", "The due time must lie after the opening, and not after the end.")
	case len(steps) > MaxLateSteps || !slices.IsSorted(steps) || len(steps) > 0 && (steps[0] < 0 || steps[len(steps)-1] > 100):
		return fault.Invalid("invalid_late_penalty",
			"The late penalties must be at most %d percentages from 0 to 100, none below the one before it.", MaxLateSteps)
	case settings.LateStepHours < 0 || settings.LateStepHours > MaxLateStepHours:
		return fault.Invalid("invalid_late_penalty", "A step of the late period must last from 1 to %d hours.", MaxLateStepHours)
	}
	return nil
}
