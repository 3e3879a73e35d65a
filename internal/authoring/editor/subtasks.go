package editor

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/model/spec"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// SubtaskChange adds a subtask after the others, or replaces one.
type SubtaskChange struct {
	Was       string         `json:"was,omitempty" doc:"The name of the subtask to replace."`
	Name      string         `json:"name"`
	Points    spec.Score     `json:"points"`
	Aggregate spec.Aggregate `json:"aggregate,omitempty" doc:"min, the default, gives the points only if every test passes; sum shares them out; max takes the best test; product multiplies the shares; threshold is min for a checker that measures."`
	Threshold float64        `json:"threshold,omitempty" doc:"A test passes if its checker's number is above 0 and at most this."`
	Requires  []string       `json:"requires,omitempty" doc:"Earlier subtasks, all of whose tests must pass."`
	Shown     spec.Shown     `json:"shown,omitempty" doc:"When students see its tests: always, after_due, after_release or never."`
}

// SubtaskOf returns the change that leaves a subtask as it is.
func SubtaskOf(revision *spec.Revision, subtaskName string) (SubtaskChange, error) {
	for _, subtask := range revision.Subtasks {
		if subtask.Name == subtaskName {
			return SubtaskChange{
				subtask.Name,
				subtask.Name,
				subtask.Points,
				subtask.Aggregate,
				subtask.Threshold,
				subtask.Requires,
				subtask.Shown,
			}, nil
		}
	}
	return SubtaskChange{}, missing(subtaskName)
}

// SetSubtask adds, changes or renames a subtask.
func (e *Editor) SetSubtask(ctx context.Context, change SubtaskChange) error {
	if err := name.RequiredLine(locale.Say("The name"), &change.Name); err != nil {
		return err
	}
	subtask := spec.Subtask{
		Name: change.Name, Points: change.Points, Aggregate: cmp.Or(change.Aggregate, spec.Min), Requires: change.Requires, Shown: change.Shown,
	}
	if subtask.Aggregate == spec.Threshold {
		subtask.Threshold = change.Threshold
	}
	return e.regroup(ctx, func(revision *spec.Revision) error {
		if change.Was == "" {
			revision.Subtasks = append(revision.Subtasks, subtask)
			return nil
		}
		at := slices.IndexFunc(revision.Subtasks, func(old spec.Subtask) bool { return old.Name == change.Was })
		if at < 0 {
			return missing(change.Was)
		}
		revision.Subtasks[at] = subtask
		renameSubtask(revision, change.Was, change.Name)
		return nil
	})
}

// RemoveSubtask removes a subtask. Its tests stay, in none.
func (e *Editor) RemoveSubtask(ctx context.Context, subtaskName string) error {
	return e.regroup(ctx, func(revision *spec.Revision) error {
		renameSubtask(revision, subtaskName, "")
		return remove(&revision.Subtasks, subtaskName, func(subtask spec.Subtask) bool { return subtask.Name == subtaskName })
	})
}

// renameSubtask changes what refers to a subtask. With no new name, nothing does any more.
func renameSubtask(revision *spec.Revision, from, to string) {
	for i := range revision.Tests {
		if revision.Tests[i].Subtask == from {
			revision.Tests[i].Subtask = to
		}
	}
	for i := range revision.Subtasks {
		requires := revision.Subtasks[i].Requires
		for j := range requires {
			if requires[j] == from {
				requires[j] = to
			}
		}
		revision.Subtasks[i].Requires = slices.DeleteFunc(requires, func(required string) bool { return required == "" })
	}
}

// grouping is all of a subtask from which its tests' points follow.
type grouping struct {
	points    spec.Score
	aggregate spec.Aggregate
	tests     []string
}

func groupings(revision *spec.Revision) map[string]grouping {
	groups := map[string]grouping{}
	for _, subtask := range revision.Subtasks {
		groups[subtask.Name] = grouping{points: subtask.Points, aggregate: subtask.Aggregate}
	}
	for _, test := range revision.Tests {
		group := groups[test.Subtask]
		group.tests = append(group.tests, test.Name)
		groups[test.Subtask] = group
	}
	return groups
}

// regroup is revise for a change of tests or subtasks. Afterwards samples run first and the rest by
// subtask, and each subtask that has changed shares its points out anew. The others keep theirs,
// which a package may have made unequal.
func (e *Editor) regroup(ctx context.Context, change func(*spec.Revision) error) error {
	return e.revise(ctx, func(revision *spec.Revision) error {
		before := groupings(revision)
		if err := change(revision); err != nil {
			return err
		}
		for subtask, group := range groupings(revision) {
			old := before[subtask]
			same := old.points == group.points && old.aggregate == group.aggregate
			switch {
			case same && slices.Equal(old.tests, group.tests):
			// The tests of a suite take their points with them, unless they come into a new group that has its own.
			case same && revision.Suite != nil && group.aggregate == spec.Sum && (len(old.tests) > 0 || group.points == 0):
				revision.TotalUp(subtask)
			default:
				revision.ShareOut(subtask)
			}
		}
		sortTests(revision)
		return nil
	})
}

func sortTests(revision *spec.Revision) {
	places := map[string]int{}
	for i, subtask := range revision.Subtasks {
		places[subtask.Name] = i + 1
	}
	place := func(test spec.Test) int {
		if test.Sample {
			return -1
		}
		return places[test.Subtask]
	}
	slices.SortStableFunc(revision.Tests, func(a, b spec.Test) int { return cmp.Compare(place(a), place(b)) })
}
