package event

import (
	"time"

	"podium/internal/model/spec"
)

// Rules names a rule set.
type Rules string

// The rule sets.
const (
	ICPC     Rules = "icpc"
	IOI      Rules = "ioi"
	OI       Rules = "oi"
	CTF      Rules = "ctf"
	Homework Rules = "homework"
)

// Settings is all of a contest that affects its board. Times are on the wall clock: FreezesAt and
// EndsAt already include the pauses that have ended.
type Settings struct {
	Rules     Rules      `json:"rules"`
	StartsAt  time.Time  `json:"starts_at"`
	EndsAt    time.Time  `json:"ends_at"`
	FreezesAt *time.Time `json:"freezes_at,omitempty"`
	// SealedUntil, if set, takes the place of the end under rules that hide results until then.
	SealedUntil *time.Time `json:"sealed_until,omitempty"`
	// Pauses are in order and do not overlap. Only the last may be open.
	Pauses []Pause `json:"pauses,omitempty"`
	// GradesReleased shows the tests that wait for that.
	GradesReleased bool `json:"grades_released,omitempty"`
	Options
}

// Pause is an interval that is removed from contest time.
type Pause struct {
	From time.Time `json:"from"`
	// Until is nil while the pause lasts.
	Until *time.Time `json:"until,omitempty"`
}

// Options tune the rules. Each rule set reads its own, and the zero value is the usual choice.
type Options struct {
	// PenaltyMinutes is what a rejected try costs under icpc; nil means 20.
	PenaltyMinutes *int `json:"penalty_minutes,omitempty"`
	// CompileErrorCosts makes a compile error a rejected try under icpc.
	CompileErrorCosts bool `json:"compile_error_costs,omitempty"`
	// BestPerSubtask sums, under ioi, the best result of each subtask over all submissions.
	BestPerSubtask bool `json:"best_per_subtask,omitempty"`
	// KeepSolveValue lets each solver under ctf keep the value that the task had at the solve.
	KeepSolveValue bool `json:"keep_solve_value,omitempty"`
	// BloodBonus is what the first, second and third solver get on top under ctf: points, or with
	// BloodBonusPercent a percentage of the value.
	BloodBonus        []spec.Score `json:"blood_bonus,omitempty"`
	BloodBonusPercent bool         `json:"blood_bonus_percent,omitempty"`
	// DueAt begins the late period of homework, which lasts to the end.
	DueAt *time.Time `json:"due_at,omitempty"`
	// LatePercent is what a submission loses in each step of the late period; the last holds on.
	// A step lasts LateStepHours, or for 0 a day.
	LatePercent   []int `json:"late_percent,omitempty"`
	LateStepHours int   `json:"late_step_hours,omitempty"`
	// LastCounts takes the last submission of homework instead of the best.
	LastCounts bool `json:"last_counts,omitempty"`
	// OpenBoard shows students each other's homework results.
	OpenBoard bool `json:"open_board,omitempty"`
}

// Step names a scheduled moment.
type Step string

// The steps.
const (
	StepStart   Step = "start"
	StepRelease Step = "release"
	StepFreeze  Step = "freeze"
	StepEnd     Step = "end"
)
