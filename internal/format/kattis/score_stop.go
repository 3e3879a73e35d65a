package kattis

import (
	"cmp"
	"slices"

	"podium/internal/model/spec"
)

// rejection says when a part of a legacy package is rejected: if a test in one of the subtasks fails.
// Where grading stops at a rejection, what comes later requires those subtasks.
type rejection struct {
	subtasks []string
	// unclear is a group whose verdict cannot be put in that way.
	unclear *group
}

// stopsEarly reports whether a rejection leaves a part of the group ungraded. That is the format's default.
func (g *group) stopsEarly() bool { return g.Inherited.OnReject != "continue" && g.parts() > 1 }

// isLenient reports whether the group can be accepted although a part of it is not.
func (g *group) isLenient() bool {
	return g.hasOwnGrader() || g.hasFlag("always_accept") || g.hasFlag("accept_if_any_accepted") && g.parts() > 1
}

// rejectedBy returns the group's rejection from those of its parts, which are in order if it stops early.
func (g *group) rejectedBy(parts []rejection) (whole rejection) {
	switch {
	case !g.isLenient():
		for _, part := range parts {
			whole = rejection{append(whole.subtasks, part.subtasks...), cmp.Or(whole.unclear, part.unclear)}
		}
	case g.hasFlag("always_accept"):
	case g.stopsEarly() && !g.hasOwnGrader():
		whole = parts[0]
	default:
		whole.unclear = g
	}
	return whole
}

// flattenInTurn has each part of a group that sums require the one before it. A test is then a subtask
// of its own, unless none is worth anything.
func (r *reader) flattenInTurn(g *group, weight, share float64, before rejection) (parts []rejection) {
	if len(g.tests) > 0 {
		whole := r.legacySubtask(g, spec.Sum, g.tests, weight)
		if whole.Points == 0 && len(g.groups) == 0 && !g.hasFlag("accept_if_any_accepted") {
			return []rejection{r.addAfter(before, whole, g.tests)}
		}
		var sum spec.Score
		for _, test := range g.tests {
			sum += r.Revision.Tests[test].Points
		}
		// The range bounds only the sum, so no test has a highest score of its own.
		if whole.Points > 0 && whole.Points < sum || len(r.Revision.Subtasks)+len(g.tests) > spec.MaxSubtasks {
			r.refuseStop(g)
		}
		if whole.Points == 0 {
			r.price(g, 0)
		}
	}
	for tests, groups := g.tests, g.groups; len(tests)+len(groups) > 0; {
		var part rejection
		if len(groups) == 0 || len(tests) > 0 && tests[0] < groups[0].allTests()[0] {
			test := r.Revision.Tests[tests[0]]
			part = r.addAfter(before, spec.Subtask{Name: subtaskName(test.Name), Points: test.Points, Aggregate: spec.Sum}, tests[:1])
			tests = tests[1:]
		} else {
			part, groups = r.flatten(groups[0], share, before), groups[1:]
		}
		parts, before.unclear = append(parts, part), cmp.Or(before.unclear, part.unclear)
		// These require the earlier ones in their turn.
		if len(part.subtasks) > 0 {
			before.subtasks = part.subtasks
		}
	}
	return parts
}

func (r *reader) addAfter(before rejection, subtask spec.Subtask, tests []int) rejection {
	if before.unclear != nil && subtask.Points > 0 {
		r.refuseStop(before.unclear)
	}
	subtask.Requires = slices.Clone(before.subtasks)
	r.addSubtask(subtask, tests)
	return rejection{subtasks: []string{subtask.Name}}
}

func (r *reader) refuseStop(g *group) { r.Unsupported("on_reject: break (data/" + g.name + ")") }
