package event

import (
	"time"

	"podium/internal/model/spec"
)

// SetSettings records a contest's rules and schedule. It is the first entry of every ledger.
func SetSettings(at time.Time, settings Settings) Entry {
	return Entry{Kind: KindSettings, At: at.UnixMicro(), Detail: &Detail{Settings: &settings}}
}

// SetTask adds, changes or removes a task.
func SetTask(at time.Time, id int64, task Task) Entry {
	return Entry{Kind: KindTask, At: at.UnixMicro(), Task: id, Detail: &Detail{Task: &task}}
}

// SetEntrant adds, changes, bans or removes an entrant.
func SetEntrant(at time.Time, id int64, entrant Entrant) Entry {
	return Entry{Kind: KindEntrant, At: at.UnixMicro(), Entrant: id, Detail: &Detail{Entrant: &entrant}}
}

// Submit records a submission that waits for a judgement.
func Submit(received time.Time, submission, entrant, task int64) Entry {
	return Entry{Kind: KindSubmission, At: received.UnixMicro(), Submission: submission, Entrant: entrant, Task: task}
}

// Repeating returns a submission's entry, marked as having the same content as the submission first, unless that is 0.
func (e Entry) Repeating(first int64) Entry {
	if first != 0 {
		e.Detail = &Detail{Repeats: first}
	}
	return e
}

// Judge records one result. The entrant and the task are those of the submission's own entry.
func Judge(at time.Time, judgement Judgement) Entry {
	entry := Entry{
		Kind: KindJudgement, At: at.UnixMicro(), Submission: judgement.Submission,
		Generation: judgement.Generation, Verdict: judgement.Verdict, Score: judgement.Score,
	}
	if len(judgement.Subtasks) > 0 {
		entry.Detail = &Detail{Subtasks: judgement.Subtasks}
	}
	return entry
}

// Flag records a flag and its verdict, which is of generation 0. Wrong and repeated flags are
// entries too. A right flag is worth what its task is, so it carries no score.
func Flag(received time.Time, submission, entrant, task int64, verdict spec.Verdict) Entry {
	return Entry{
		Kind: KindFlag, At: received.UnixMicro(), Submission: submission, Entrant: entrant, Task: task, Verdict: verdict,
	}
}

// Rule replaces the jury's ruling on a submission. The zero Ruling undoes it.
func Rule(at time.Time, submission int64, ruling Ruling) Entry {
	return Entry{Kind: KindRuling, At: at.UnixMicro(), Submission: submission, Detail: &Detail{Ruling: &ruling}}
}

// Rejudge applies many judgements at once: a rejudge of code, or a recheck of flags.
func Rejudge(at time.Time, judgements []Judgement) Entry {
	return Entry{Kind: KindRejudge, At: at.UnixMicro(), Detail: &Detail{Judgements: judgements}}
}

// Adjust gives, changes or revokes an award or a penalty. It keeps the time of its first entry.
func Adjust(at time.Time, entrant int64, adjustment Adjustment) Entry {
	return Entry{Kind: KindAdjustment, At: at.UnixMicro(), Entrant: entrant, Detail: &Detail{Adjustment: &adjustment}}
}

// BuyHint charges an entrant the cost, which is not negative, once for each hint.
func BuyHint(received time.Time, entrant, task, hint int64, cost spec.Score) Entry {
	return Entry{
		Kind: KindHint, At: received.UnixMicro(), Entrant: entrant, Task: task, Score: cost, Detail: &Detail{Hint: hint},
	}
}

// Reach records that a scheduled time has come; at must not be before it. A board has no clock: it
// starts, releases tasks, freezes and ends when the time of a step, a settings entry or a task
// entry has reached the schedule's.
func Reach(at time.Time, step Step) Entry {
	return Entry{Kind: KindStep, At: at.UnixMicro(), Detail: &Detail{Step: step}}
}

// Unfreeze shows the public everything that the freeze hides, now and from now on.
func Unfreeze(at time.Time) Entry { return Entry{Kind: KindUnfreeze, At: at.UnixMicro()} }

// Refreeze takes back an Unfreeze, as when the jury sets a new freeze time.
func Refreeze(at time.Time) Entry {
	return Entry{Kind: KindUnfreeze, At: at.UnixMicro(), Detail: &Detail{Undone: true}}
}

// Finalize marks the results as final. Later entries still count.
func Finalize(at time.Time) Entry { return Entry{Kind: KindFinal, At: at.UnixMicro()} }

// Reopen takes back a Finalize, as when the jury moves the end.
func Reopen(at time.Time) Entry {
	return Entry{Kind: KindFinal, At: at.UnixMicro(), Detail: &Detail{Undone: true}}
}
