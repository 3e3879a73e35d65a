package kattis

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

const unbounded = "unbounded"

// score turns the groups of a 2025-09 package into subtasks.
func (r *reader) score(root *group) {
	i := slices.IndexFunc(root.groups, func(g *group) bool { return g.name == "secret" })
	if i < 0 {
		return
	}
	secret := root.groups[i]
	secret.MaxScore, secret.Aggregation = cmp.Or(secret.MaxScore, "100"), cmp.Or(secret.Aggregation, "sum")
	groups := slices.DeleteFunc(slices.Clone(secret.groups), func(g *group) bool { return g.file == "" })
	// The least of the groups is the worst test, unless they differ in worth or add their tests up.
	if secret.Aggregation == "min" && slices.ContainsFunc(groups, func(g *group) bool {
		return g.Aggregation == "sum" || g.MaxScore != secret.MaxScore
	}) {
		r.Unsupported("score_aggregation: min (data/secret)")
	}
	if len(groups) == 0 || secret.Aggregation != "sum" {
		groups = []*group{secret}
	}
	for _, g := range groups {
		g.RequirePass = slices.Compact(slices.Sorted(slices.Values(slices.Concat(secret.RequirePass, g.RequirePass))))
	}
	if root.groups[0].name == "sample" &&
		slices.ContainsFunc(groups, func(g *group) bool { return slices.Contains(g.RequirePass, "sample") }) {
		r.addSubtask(spec.Subtask{Name: "sample", Aggregate: spec.Min}, root.groups[0].allTests())
	}
	for _, g := range groups {
		r.scoreGroup(g)
	}
	for _, test := range secret.allTests() {
		if test := r.Revision.Tests[test]; test.Subtask == "" {
			r.Warn("The tests in data/%s are in no group, and are worth nothing.", path.Dir(test.Name))
		}
	}
}

func (r *reader) scoreGroup(g *group) {
	subtask := spec.Subtask{Name: subtaskName(g.name), Aggregate: spec.Min}
	if g.MaxScore == "" || g.MaxScore == unbounded {
		if r.validatorGivesPoints() {
			r.refuseUnbounded(g, "max_score")
		}
		g.MaxScore = "100"
		r.Warn("data/%s has no highest score. Podium needs one, and takes 100.", g.name)
	}
	subtask.Points = r.Points(g.file, "max_score", g.MaxScore)
	switch g.Aggregation {
	case "", "pass-fail", "min":
	case "sum":
		subtask.Aggregate = spec.Sum
	default:
		r.BadValue(g.file, "score_aggregation", g.Aggregation)
	}
	for _, required := range g.RequirePass {
		if required != "sample" || r.Tree.IsDir("data/sample") {
			subtask.Requires = append(subtask.Requires, subtaskName(required))
		}
	}
	tests := g.allTests()
	for i, test := range tests {
		r.Revision.Tests[test].Points = subtask.Points
		if subtask.Aggregate == spec.Sum {
			r.Revision.Tests[test].Points = spec.Share(subtask.Points, i, len(tests), 1)
		}
	}
	r.addSubtask(subtask, tests)
}

var scoreFile = regexp.MustCompile(`\bscore\.txt`)

func (r *reader) validatorGivesPoints() bool {
	checker, interactor := r.Revision.Checker.Program, r.Revision.Interactor
	return checker != nil && r.Mentions(*checker, scoreFile) || interactor != nil && r.Mentions(interactor.Program, scoreFile)
}

// refuseUnbounded is for points from a validator, which any bound that Podium chose could cut short.
func (r *reader) refuseUnbounded(g *group, key string) {
	r.Fail(fault.Invalid(draft.UnsupportedCode, "The validator's scores in %s have no upper bound, and Podium needs one. Set %s there.",
		r.Tree.Path("data/"+g.name), key))
}

func subtaskName(group string) string { return cmp.Or(strings.TrimPrefix(group, "secret/"), "all") }

func (r *reader) addSubtask(subtask spec.Subtask, tests []int) {
	for _, test := range tests {
		r.Revision.Tests[test].Subtask = subtask.Name
	}
	r.Revision.Subtasks = append(r.Revision.Subtasks, subtask)
}
