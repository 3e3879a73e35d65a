package spec

import (
	"cmp"
	"slices"

	"podium/internal/text/fault"
)

// Shown says from when a student sees the result of a test. It has no say in a verdict, so no worker needs to know it.
type Shown string

// The moments, from the earliest to the latest.
const (
	// ShownAsUsual leaves it to the test's subtask, and then to the contest's feedback.
	ShownAsUsual      Shown = ""
	ShownAlways       Shown = "always"
	ShownAfterDue     Shown = "after_due"
	ShownAfterRelease Shown = "after_release"
	ShownNever        Shown = "never"
)

// Showings lists the moments in their order.
func Showings() []Shown {
	return []Shown{ShownAsUsual, ShownAlways, ShownAfterDue, ShownAfterRelease, ShownNever}
}

// Validate refuses a moment that does not exist.
func (s Shown) Validate() error {
	if slices.Contains(Showings(), s) {
		return nil
	}
	return fault.Invalid("invalid_shown", "%q does not say when a test is shown. Use always, after_due, after_release or never.", string(s))
}

// ShownTests returns when each test is shown, by its name: as it says itself, or else as its subtask does.
func (r Revision) ShownTests() map[string]Shown {
	subtasks := make(map[string]Shown, len(r.Subtasks))
	for _, subtask := range r.Subtasks {
		subtasks[subtask.Name] = subtask.Shown
	}
	tests := make(map[string]Shown, len(r.Tests))
	for _, test := range r.Tests {
		tests[test.Name] = cmp.Or(test.Shown, subtasks[test.Subtask])
	}
	return tests
}

// ShownAsIn returns the revision with what an earlier one said of the tests and subtasks that have the same names and say
// nothing themselves. Most packages cannot say it, and importing one again must not open what a teacher has hidden.
func (r Revision) ShownAsIn(earlier *Revision) Revision {
	tests, subtasks := map[string]Shown{}, map[string]Shown{}
	for _, test := range earlier.Tests {
		tests[test.Name] = test.Shown
	}
	for _, subtask := range earlier.Subtasks {
		subtasks[subtask.Name] = subtask.Shown
	}
	r.Tests, r.Subtasks = slices.Clone(r.Tests), slices.Clone(r.Subtasks)
	for i, test := range r.Tests {
		r.Tests[i].Shown = cmp.Or(test.Shown, tests[test.Name])
	}
	for i, subtask := range r.Subtasks {
		r.Subtasks[i].Shown = cmp.Or(subtask.Shown, subtasks[subtask.Name])
	}
	return r
}

func (r Revision) validateShown() error {
	for _, test := range r.Tests {
		if err := test.Shown.Validate(); err != nil {
			return err
		}
	}
	for _, subtask := range r.Subtasks {
		if err := subtask.Shown.Validate(); err != nil {
			return err
		}
	}
	return nil
}

// Stage says which of the two things that show tests have happened for a student. It is a set of bits.
type Stage uint8

// The bits of a stage, and the number of stages.
const (
	StageDue Stage = 1 << iota
	StageReleased
	Stages
)

// At reports whether the test's own result is shown at a stage.
func (s Shown) At(stage Stage) bool {
	switch s {
	case ShownAsUsual, ShownAlways:
		return true
	case ShownAfterDue:
		return stage&StageDue != 0
	case ShownAfterRelease:
		return stage&StageReleased != 0
	default:
		return false
	}
}

// CountsAt reports whether the test's points are in the score that is shown at a stage. Those of a test that is never
// shown join at the release, or a student would never learn their mark.
func (s Shown) CountsAt(stage Stage) bool {
	return s.At(stage) || s == ShownNever && ShownAfterRelease.At(stage)
}

// HidesTests reports whether any test is ever kept from students.
func (r Revision) HidesTests() bool {
	for _, shown := range r.ShownTests() {
		if !shown.At(0) {
			return true
		}
	}
	return false
}
