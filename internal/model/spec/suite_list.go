package spec

import (
	"cmp"
	"reflect"
	"slices"
)

// wholeSuite is the subtask of the tests that a teacher has not grouped.
const wholeSuite = "all"

// AwaitsList reports whether a suite can be run, and its list of tests is still to be fixed.
func (r Revision) AwaitsList() bool { return r.Suite.Incomplete() == nil && !r.Suite.Listed }

// WithList returns a suite's revision with the tests that a run has found. What the teacher has set for a test of the
// same name stays. Where the run states no points, each group whose tests have changed shares its own out anew.
func (r Revision) WithList(found []Test) Revision {
	stated := slices.ContainsFunc(found, func(test Test) bool { return test.Points > 0 })
	known, before, after := map[string]Test{}, map[string][]string{}, map[string][]string{}
	for _, test := range r.Tests {
		known[test.Name], before[test.Subtask] = test, append(before[test.Subtask], test.Name)
	}
	r.Suite, r.Tests, r.Subtasks = new(*r.Suite), make([]Test, len(found)), slices.Clone(r.Subtasks)
	r.Suite.Listed = true
	if !slices.ContainsFunc(r.Subtasks, func(subtask Subtask) bool { return subtask.Name == wholeSuite }) {
		r.Subtasks = append(r.Subtasks, Subtask{Name: wholeSuite, Aggregate: Sum})
	}
	for i, test := range found {
		old, isKnown := known[test.Name]
		if !isKnown {
			old.Subtask = wholeSuite
		}
		r.Tests[i] = Test{Name: test.Name, Subtask: old.Subtask, Points: old.Points, OutOf: test.OutOf, Shown: cmp.Or(old.Shown, test.Shown)}
		if stated {
			r.Tests[i].Points = test.Points
		}
		after[old.Subtask] = append(after[old.Subtask], test.Name)
	}
	r.Subtasks = slices.DeleteFunc(r.Subtasks, func(subtask Subtask) bool { return after[subtask.Name] == nil })
	if len(r.Subtasks) == 1 && r.Subtasks[0].Points == 0 {
		r.Subtasks[0].Points = FullScore
	}
	for i := range r.Subtasks {
		subtask := &r.Subtasks[i]
		subtask.Requires = slices.DeleteFunc(slices.Clone(subtask.Requires), func(name string) bool { return after[name] == nil })
		if stated {
			r.TotalUp(subtask.Name)
		} else if !slices.Equal(slices.Sorted(slices.Values(before[subtask.Name])), slices.Sorted(slices.Values(after[subtask.Name]))) {
			r.ShareOut(subtask.Name)
		}
	}
	return r
}

// KeepingListOf returns a suite that has been read anew with what no package holds of its earlier edition: the tests
// with their points and groups, the environment and the limits. Any other revision is returned as it is.
func (r Revision) KeepingListOf(earlier Revision) Revision {
	if r.Suite == nil || earlier.Suite == nil {
		return r
	}
	r.Suite, r.Tests, r.Subtasks = new(*r.Suite), earlier.Tests, earlier.Subtasks
	r.Suite.Environment, r.Suite.Listed = cmp.Or(r.Suite.Environment, earlier.Suite.Environment), earlier.Suite.Listed
	r.Suite.KeepsReportName = r.Suite.KeepsReportName || earlier.Suite.KeepsReportName
	r.Suite.Listed = r.Suite.Listed && reflect.DeepEqual(r.Suite, earlier.Suite)
	if r.Limits == r.Suite.Framework.Limits() {
		r.Limits = earlier.Limits
	}
	return r
}

// ShareOut gives a subtask's tests their points from its own. It changes the revision's tests in place.
func (r Revision) ShareOut(subtaskName string) {
	subtask, tests := r.group(subtaskName)
	for i, test := range tests {
		test.Points = subtask.Points
		if subtask.Aggregate == Sum {
			test.Points = Share(subtask.Points, i, len(tests), 1)
		}
	}
}

// TotalUp is the reverse of ShareOut. Unless the tests share the subtask's points, each is then worth the whole.
func (r Revision) TotalUp(subtaskName string) {
	subtask, tests := r.group(subtaskName)
	subtask.Points = 0
	for _, test := range tests {
		subtask.Points += test.Points
	}
	if subtask.Aggregate != Sum {
		r.ShareOut(subtaskName)
	}
}

// group returns a blank subtask for the tests that are in none.
func (r Revision) group(subtaskName string) (subtask *Subtask, tests []*Test) {
	subtask = &Subtask{}
	if at := slices.IndexFunc(r.Subtasks, func(other Subtask) bool { return other.Name == subtaskName }); at >= 0 {
		subtask = &r.Subtasks[at]
	}
	for i := range r.Tests {
		if r.Tests[i].Subtask == subtaskName {
			tests = append(tests, &r.Tests[i])
		}
	}
	return subtask, tests
}
