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
	if slices.Contains(strings.Fields(root.Inherited.GraderFlags), "ignore_sample") {
		root.groups = slices.DeleteFunc(root.groups, func(g *group) bool { return g.name == "sample" })
	}
	r.flatten(root, 1)
	if highest, bounded := root.highest(); bounded && r.Revision.MaxScore() != spec.RoundScore(highest) {
		r.Warn("The groups add up to %s points, where the package's range ends at %v.", r.Revision.MaxScore(), highest)
	}
}

// mode returns how the default grader combines scores. The last such flag wins.
func (g *group) mode() string {
	mode := "sum"
	for flag := range strings.FieldsSeq(g.Inherited.GraderFlags) {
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

func (r *reader) flatten(g *group, weight float64) {
	if g.Inherited.Grading == "custom" {
		r.Unsupported("grading: custom")
	}
	mode, parts := g.mode(), len(g.tests)+len(g.groups)
	switch {
	case parts == 1 && len(g.groups) == 1:
		r.flatten(g.groups[0], weight)
		return
	case mode == "min" || mode == "max":
		r.priceBeneath(g, mode, weight)
		r.addLegacySubtask(g, spec.Aggregate(mode), g.allTests(), weight)
		return
	}
	share := weight
	if mode == "avg" {
		share /= float64(max(1, parts))
	}
	if len(g.tests) > 0 {
		r.price(g, share)
		r.addLegacySubtask(g, spec.Sum, g.tests, weight)
	}
	if parts > 1 && g.Inherited.OnReject != "continue" && g.name != "sample" {
		r.Warn("Grading of data/%s stops at its first failure in the package. Podium also counts what passes after it.", g.name)
	}
	for _, below := range g.groups {
		r.flatten(below, share)
	}
}

func (r *reader) priceBeneath(g *group, mode string, weight float64) {
	if g.mode() != mode && len(g.tests)+len(g.groups) > 1 {
		r.Unsupported("grader_flags: " + mode + ", " + g.mode() + " (data/" + g.name + ")")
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
		r.Warn("data/%s has no range, so a score from the validator counts up to %v points a test.", g.name, points)
	}
	if reject, _ := strconv.ParseFloat(g.Inherited.RejectScore, 64); reject != 0 {
		r.Unsupported("reject_score (data/" + g.name + ")")
	}
	// Rounding the running total keeps thirds from losing a ten-thousandth.
	for i, test := range g.tests {
		r.Revision.Tests[test].Points = spec.RoundScore(points*weight*float64(i+1)) - spec.RoundScore(points*weight*float64(i))
	}
}

func (r *reader) addLegacySubtask(g *group, aggregate spec.Aggregate, tests []int, weight float64) {
	if len(tests) == 0 {
		return
	}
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
	if g.name != "sample" || points > 0 {
		r.addSubtask(spec.Subtask{Name: subtaskName(g.name), Points: points, Aggregate: aggregate}, tests)
	}
}
