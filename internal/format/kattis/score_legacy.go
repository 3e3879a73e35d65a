package kattis

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
)

// scoreLegacy flattens the tree of graders into subtasks. Sums and averages spread over the
// groups beneath them; a minimum or maximum makes one subtask of all that is beneath it.
func (r *reader) scoreLegacy(root *group) {
	if root.hasFlag("ignore_sample") {
		root.groups = slices.DeleteFunc(root.groups, func(g *group) bool { return g.name == "sample" })
	}
	limit, sums := r.ownGraderLimit(root)
	if sums {
		r.flatten(root, 1, rejection{})
		r.dropIdleSample()
	}
	if !sums || limit < r.Revision.MaxScore().Points() {
		r.runOwnGrader(root)
	}
	if highest, bounded := root.highest(); bounded && r.Revision.MaxScore() != spec.RoundScore(highest) {
		r.Warn("The groups add up to %s points, where the package's range ends at %v.", r.Revision.MaxScore(), highest)
	}
}

// dropIdleSample takes the samples out of their subtask if that is worth nothing and stops nothing.
func (r *reader) dropIdleSample() {
	const sample = "sample"
	subtasks := r.Revision.Subtasks
	at := slices.IndexFunc(subtasks, func(s spec.Subtask) bool { return s.Name == sample && s.Points == 0 })
	if at < 0 || slices.ContainsFunc(subtasks, func(s spec.Subtask) bool { return slices.Contains(s.Requires, sample) }) {
		return
	}
	r.Revision.Subtasks = slices.Delete(subtasks, at, at+1)
	for i, test := range r.Revision.Tests {
		if test.Subtask == sample {
			r.Revision.Tests[i].Subtask = ""
		}
	}
}

// flags returns those of the default grader. The one kind of a package's own that is taken reads none.
func (g *group) flags() []string {
	if g.hasOwnGrader() {
		return nil
	}
	return strings.Fields(g.Inherited.GraderFlags)
}

func (g *group) hasFlag(flag string) bool { return slices.Contains(g.flags(), flag) }

func (g *group) parts() int { return len(g.tests) + len(g.groups) }

// mode returns how the grader combines scores. The last such flag wins.
func (g *group) mode() string {
	mode := "sum"
	for _, flag := range g.flags() {
		if slices.Contains([]string{"sum", "avg", "min", "max"}, flag) {
			mode = flag
		}
	}
	return mode
}

// highest returns the upper end of the group's range.
func (g *group) highest() (points float64, bounded bool) {
	ends := strings.Fields(g.Inherited.Range)
	if len(ends) != 2 {
		return 0, false
	}
	points, err := strconv.ParseFloat(ends[1], 64)
	return points, err == nil && !math.IsNaN(points) && points >= 0 && points <= spec.MaxScore.Points()
}

// flatten makes the subtasks of a group, which score only if what comes before it was not rejected.
func (r *reader) flatten(g *group, weight float64, before rejection) rejection {
	mode, share := g.mode(), weight
	if (mode == "min" || mode == "max") && (len(g.tests) > 0 || len(g.groups) > 1) {
		r.priceBeneath(g, mode, weight)
		tests := g.allTests()
		whole := r.addAfter(before, r.legacySubtask(g, spec.Aggregate(mode), tests, weight), tests)
		if lenient := g.find((*group).isLenient); lenient != nil {
			whole.unclear = lenient
		}
		return whole
	}
	if mode == "avg" {
		share /= float64(max(1, g.parts()))
	}
	r.price(g, share)
	if g.stopsEarly() {
		return g.rejectedBy(r.flattenInTurn(g, weight, share, before))
	}
	var parts []rejection
	if len(g.tests) > 0 {
		parts = append(parts, r.addAfter(before, r.legacySubtask(g, spec.Sum, g.tests, weight), g.tests))
	}
	for _, below := range g.groups {
		parts = append(parts, r.flatten(below, share, before))
	}
	return g.rejectedBy(parts)
}

func (r *reader) priceBeneath(g *group, mode string, weight float64) {
	if g.mode() != mode && g.parts() > 1 {
		r.Unsupported("grader_flags: " + mode + ", " + g.mode() + " (data/" + g.name + ")")
	}
	if mode == "max" && g.stopsEarly() {
		r.refuseStop(g)
	}
	r.price(g, weight)
	for _, below := range g.groups {
		r.priceBeneath(below, mode, weight)
	}
}

// price sets the points of the group's own tests.
func (r *reader) price(g *group, weight float64) {
	file := cmp.Or(g.file, "data")
	points := r.Points(file, "accept_score", cmp.Or(g.Inherited.AcceptScore, "1")).Points()
	if highest, bounded := g.highest(); r.has("score") && bounded {
		points = highest
	} else if r.has("score") && len(g.tests) > 0 {
		if g.Inherited.AcceptScore == "" && g.name != "sample" {
			r.refuseUnbounded(g, "range")
		}
		r.Warn("data/%s has no range, so a score from the validator counts up to %v points a test.", g.name, points)
	}
	if reject, _ := strconv.ParseFloat(g.Inherited.RejectScore, 64); reject != 0 && len(g.tests) > 0 {
		r.Unsupported("reject_score (data/" + g.name + ")")
	}
	// Rounding the running total keeps thirds from losing a ten-thousandth.
	for i, test := range g.tests {
		r.Revision.Tests[test].Points = spec.RoundScore(points*weight*float64(i+1)) - spec.RoundScore(points*weight*float64(i))
	}
}

func (r *reader) legacySubtask(g *group, aggregate spec.Aggregate, tests []int, weight float64) spec.Subtask {
	points := r.Revision.Tests[tests[0]].Points
	for _, test := range tests[1:] {
		switch next := r.Revision.Tests[test].Points; aggregate {
		case spec.Min:
			points = min(points, next)
		case spec.Max:
			points = max(points, next)
		case spec.Sum:
			points += next
		}
	}
	if highest, bounded := g.highest(); bounded {
		points = min(points, spec.RoundScore(highest*weight))
	}
	return spec.Subtask{Name: subtaskName(g.name), Points: points, Aggregate: aggregate}
}
