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

func (homework) Value(task *event.Task, _ int) spec.Score {
	if task.Points == nil {
		return FullScore(task) + task.HandPoints
	}
	return task.Points.Initial
}

func (homework) Earned(_ *event.Options, task *event.Task, result *Result, value spec.Score, _ int) spec.Score {
	return scale(result.Score, value, FullScore(task)+task.HandPoints)
}

// contender is an attempt that may be the one that counts. The zero contender is none.
type contender struct {
	Moment
	original     int64
	earned       spec.Score
	minute       int32
	late, solved bool
}

// better returns the one that counts. Of equals it is the later, unless that would make the work late.
func better(first, second contender) contender {
	if first.Compare(second.Moment) > 0 {
		first, second = second, first
	}
	switch {
	case first == contender{}:
		return second
	case second == contender{}, second.earned < first.earned, second.earned == first.earned && second.late:
		return first
	}
	return second
}

// coursework is what is still in the running on one task.
type coursework struct {
	// graded is the best that a person has scored, and judged the best of the rest.
	graded, judged contender
	waiting        []Attempt
}

func (a *Attempt) afterPenalty(score spec.Score) spec.Score {
	return scale(score, spec.Score(100-a.LatePercent), 100)
}

// giveWayTo drops the ungraded work that a grade takes the place of.
func (w *coursework) giveWayTo(grade *Attempt) {
	// Otherwise an earlier copy of the same program would undo a grade that is below the judge's. A part by hand says
	// nothing against a program that the judge found better.
	if !grade.Added || w.judged.earned <= grade.afterPenalty(grade.Judged) {
		w.judged = contender{}
	}
	// What loses less for being late may yet earn more, so it is still to be read.
	w.waiting = slices.DeleteFunc(w.waiting, func(earlier Attempt) bool { return earlier.LatePercent >= grade.LatePercent })
}

func (homework) Add(tally *Tally, attempt Attempt) bool {
	w := &tally.work
	if attempt.pending() {
		tally.wait(attempt)
		w.waiting = append(w.waiting, attempt)
		return true
	}
	tally.Attempts++
	switch {
	case !attempt.Ruled && attempt.Verdict == spec.CompileError && tally.Decided != Moment{},
		attempt.Original != 0 && !tally.options.LastCounts:
		return true
	case tally.options.LastCounts, attempt.Ruled && !attempt.Competes:
		*w = coursework{}
	case attempt.Ruled:
		w.giveWayTo(&attempt)
	}
	own := contender{
		Moment: attempt.Moment, original: attempt.Original, earned: attempt.afterPenalty(attempt.Score), minute: attempt.Minute,
		late: attempt.Late, solved: attempt.Score >= tally.full,
	}
	if attempt.Added {
		own.solved = attempt.Judged >= tally.full
	}
	if attempt.Ruled {
		w.graded = better(w.graded, own)
	} else {
		w.judged = better(w.judged, own)
	}
	best := better(w.graded, w.judged)
	tally.Result = Result{
		Decided: best.Moment, Minute: best.minute, Score: best.earned, Solved: best.solved, Attempts: tally.Attempts,
		Pending: int32(len(w.waiting)),
	}
	if len(w.waiting) > 0 {
		tally.Waiting = w.waiting[0].Moment
	}
	return true
}

// ToRead returns which submission of homework a grader should read, with the time by which it counts: the last that waits,
// or else that which gives the score. Under other rules it returns the zero Moment.
func (t *Tally) ToRead() Moment {
	if waiting := t.work.waiting; len(waiting) > 0 {
		return waiting[len(waiting)-1].Moment
	}
	best := better(t.work.graded, t.work.judged)
	return Moment{At: best.At, Submission: cmp.Or(best.original, best.Submission)}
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
	return append(sentences, locale.Say("A grade takes the place of your earlier ungraded work, and also holds for the same work sent again."))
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
