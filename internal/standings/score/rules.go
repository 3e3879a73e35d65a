// Package score holds the rule sets, the curves and the contest clock. It is pure: it knows how one
// entrant's attempts at one task become a result, and which of two totals is better, but nothing of
// ledgers, freezes or who may see what. Each rule set is one file, which registers it.
// Other code asks for its Traits, and never compares rules with a name.
package score

import (
	"cmp"
	"maps"
	"slices"

	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

var ruleSets = map[event.Rules]RuleSet{}

// Register adds a rule set. It is for init functions.
func Register(name event.Rules, rules RuleSet) { ruleSets[name] = rules }

// For returns the rule set of that name, or nil.
func For(rules event.Rules) RuleSet { return ruleSets[rules] }

// TraitsOf returns what rules say of themselves. Those that only a later release knows have the zero traits.
func TraitsOf(rules event.Rules) Traits {
	if known := For(rules); known != nil {
		return known.Traits()
	}
	return Traits{}
}

// Names lists the rule sets in alphabetical order.
func Names() []event.Rules { return slices.Sorted(maps.Keys(ruleSets)) }

// InOrder lists the rule sets as people are offered them.
func InOrder() []event.Rules {
	return slices.SortedStableFunc(slices.Values(Names()),
		func(a, b event.Rules) int { return cmp.Compare(TraitsOf(a).Order, TraitsOf(b).Order) })
}

// RuleSet is one way to score a contest.
type RuleSet interface {
	Traits() Traits
	// Add takes the next attempt, in order of receipt, and reports whether later ones can still matter.
	Add(tally *Tally, attempt Attempt) (more bool)
	// Value is what a task is worth after so many counted solves.
	Value(task *event.Task, solves int) spec.Score
	// Earned is what a result gives on a task of that value. Blood is 1 to 3, or 0.
	Earned(options *event.Options, task *event.Task, result *Result, value spec.Score, blood int) spec.Score
	// Compare is negative if a ranks above b, and zero if they share a rank.
	Compare(a, b *Total) int

	// Explain states the rules in plain words, for contestants.
	Explain(options *event.Options) []locale.Phrase
}

// Traits is all that the rest of Podium knows of a rule set.
type Traits struct {
	// Points is set where rows have a score. Otherwise they have a penalty.
	Points bool
	// SolvesOnly is set where only solves have a cell, and values follow the number of solves.
	SolvesOnly bool
	// PendingWhenFrozen shows frozen code as a pending cell. Otherwise it shows nothing.
	PendingWhenFrozen bool
	// Sealed hides every result until the end, even from its own entrant.
	Sealed bool
	// PassOrFail is set where only an accept counts. Judging then stops at the first failed test, and
	// entrants see only the verdict unless the jury shows more.
	PassOrFail bool
	// Balloons gives each task a colour.
	Balloons bool
	// Coursework is set for what a teacher sets and reads. It can have a due time, its results are
	// private unless the board is opened, every test is run, and a person's score is a grade. Unless
	// it is an exam, its jobs wait behind those of contests.
	Coursework bool
	// LateJoining lets a team take in new members after it has begun to compete.
	LateJoining bool

	// Order places the rules in lists, the lowest first.
	Order int
	// Badge marks a contest in a list, in up to four letters. Offer is the line by which an organiser picks the rules.
	Badge string
	Offer locale.Phrase
	// Tiles shows the tasks as challenges: tiles by category, known by their titles. Otherwise they are a list with labels.
	Tiles bool
	// SettingsForm names the file of the pages' templates, in parts/scoring, that edits the rules' options, if they have any.
	SettingsForm string
}

// BoardIsPrivate reports whether only the jury sees others' results.
func BoardIsPrivate(rules event.Rules, options *event.Options) bool {
	return TraitsOf(rules).Coursework && !options.OpenBoard
}

// Moment orders submissions: by their time of receipt in Unix microseconds, then by id.
type Moment struct{ At, Submission int64 }

// Compare is negative if m is the earlier.
func (m Moment) Compare(other Moment) int {
	switch {
	case m == other:
		return 0
	case m.At < other.At || m.At == other.At && m.Submission < other.Submission:
		return -1
	}
	return 1
}

// Attempt is a submission that came in time and is not ignored.
type Attempt struct {
	Moment
	// Minute is the contest time, truncated.
	Minute  int32
	Verdict spec.Verdict
	// Score and Subtasks are on the problem's own scale.
	Score    spec.Score
	Subtasks []spec.Score
	// LatePercent is what it loses for being Late, and Ruled says that its result is the jury's.
	Late        bool
	LatePercent int
	Ruled       bool
	// Competes is that of the ruling. Added says that Score holds a part by hand, on top of Judged.
	Competes, Added bool
	Judged          spec.Score
	// Original is set where the result is that of an earlier, graded submission with the same content.
	Original int64
}

// pending reports whether the attempt still waits: a fault of the judge is no verdict.
func (a *Attempt) pending() bool { return a.Verdict == spec.Unjudged || a.Verdict == spec.SystemError }

// Result is how one entrant stands on one task. The zero Result has no cell.
type Result struct {
	// Decided and Minute are those of the attempt that solved the task or gave its score.
	Decided Moment
	// Waiting is the earliest pending attempt, if there is any.
	Waiting Moment
	// Score is on the problem's own scale.
	Score    spec.Score
	Minute   int32
	Attempts int32
	Pending  int32
	// Penalty is in minutes, and includes Minute.
	Penalty int32
	Solved  bool
}

// Tally is a Result in the making.
type Tally struct {
	Result
	options *event.Options
	full    spec.Score
	// subtasks holds the best score of each so far.
	subtasks []spec.Score
	work     coursework
}

// NewTally starts one entrant's tally for a task.
func NewTally(options *event.Options, task *event.Task) Tally {
	return Tally{options: options, full: FullScore(task)}
}

func (t *Tally) wait(attempt Attempt) {
	if t.Pending == 0 {
		t.Waiting = attempt.Moment
	}
	t.Pending++
}

func (t *Tally) decide(attempt Attempt) { t.Decided, t.Minute = attempt.Moment, attempt.Minute }

// FullScore is the most that a judgement of the task can give, and what a right flag gives.
func FullScore(task *event.Task) spec.Score {
	if task.FullScore > 0 {
		return task.FullScore
	}
	return spec.FullScore
}

// Total is all of an entrant that decides its rank.
type Total struct {
	Score   spec.Score
	Solved  int
	Penalty int
	// LastMinute is that of the last solve.
	LastMinute int32
	// LastGain is the last solve or award that was worth something; the zero Moment if none.
	LastGain Moment
}
