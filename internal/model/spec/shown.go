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
