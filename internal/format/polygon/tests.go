package polygon

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// pathPattern is a printf pattern that takes one number and nothing else.
var pathPattern = regexp.MustCompile(`^[^%]*%0?\d?d[^%]*$`)

type testset struct {
	Name          string `xml:"name,attr"`
	TimeLimit     string `xml:"time-limit"`
	MemoryLimit   string `xml:"memory-limit"`
	Count         int    `xml:"test-count"`
	InputPattern  string `xml:"input-path-pattern"`
	AnswerPattern string `xml:"answer-path-pattern"`
	Tests         []struct {
		Sample bool   `xml:"sample,attr"`
		Group  string `xml:"group,attr"`
		Points string `xml:"points,attr"`
	} `xml:"tests>test"`
	Groups []group `xml:"groups>group"`
}

type group struct {
	Name         string `xml:"name,attr"`
	Points       string `xml:"points,attr"`
	Policy       string `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

func (r *reader) readTests() {
	sets := r.problem.Judging.Testsets
	if len(sets) == 0 {
		return
	}
	set := sets[max(0, slices.IndexFunc(sets, func(s testset) bool { return s.Name == "tests" }))]
	for _, other := range sets {
		if other.Name != set.Name {
			r.Warn("The testset %s is left out.", other.Name)
		}
	}
	r.Revision.Limits.TimeMS = r.Quantity(descriptorFile, "time-limit", set.TimeLimit, 1)
	r.Revision.Limits.MemoryKB = r.Quantity(descriptorFile, "memory-limit", set.MemoryLimit, 1.0/1024)
	for i := 0; i < max(set.Count, len(set.Tests)) && !r.Failed(); i++ {
		test := spec.Test{Name: strconv.Itoa(i + 1), Input: r.testFile(set.InputPattern, i+1), Answer: r.testFile(set.AnswerPattern, i+1)}
		if i < len(set.Tests) {
			stated := set.Tests[i]
			test.Sample, test.Subtask, test.Points = stated.Sample, stated.Group, r.Points(descriptorFile, "points", stated.Points)
		}
		r.Revision.Tests = append(r.Revision.Tests, test)
	}
	r.readGroups(set.Groups)
}

func (r *reader) testFile(pattern string, number int) spec.Blob {
	if !pathPattern.MatchString(pattern) {
		r.BadValue(descriptorFile, "path-pattern", pattern)
		return spec.Blob{}
	}
	name := fmt.Sprintf(pattern, number)
	if !r.Tree.IsFile(name) {
		r.Fail(
			fault.Invalid("missing_file",
				"The file %s is missing. Download the full package from Polygon, which holds generated tests and answers.", r.Tree.Path(name)),
		)
	}
	return r.TestFile(name)
}

// readGroups makes a subtask of each group, and one of the tests in none, if there are any points.
func (r *reader) readGroups(declared []group) {
	groups := map[string]group{}
	for _, g := range declared {
		groups[g.Name] = g
	}
	tests, position := r.Revision.Tests, map[string]int{}
	var subtasks []spec.Subtask
	for i := range tests {
		name := cmp.Or(tests[i].Subtask, "tests")
		if _, known := position[name]; !known {
			position[name], subtasks = len(subtasks), append(subtasks, spec.Subtask{Name: name, Aggregate: spec.Sum})
		}
		tests[i].Subtask = name
		subtasks[position[name]].Points += tests[i].Points
	}
	for i := range subtasks {
		subtask, g := &subtasks[i], groups[subtasks[i].Name]
		if g.Policy == "complete-group" {
			subtask.Aggregate, subtask.Points = spec.Min, cmp.Or(r.Points(descriptorFile, "points", g.Points), subtask.Points)
		}
		for _, dependency := range g.Dependencies {
			if _, hasTests := position[dependency.Group]; hasTests {
				subtask.Requires = append(subtask.Requires, dependency.Group)
			}
		}
	}
	if slices.ContainsFunc(subtasks, func(s spec.Subtask) bool { return s.Points > 0 }) {
		r.Revision.Subtasks = subtasks
	}
	for i := range tests {
		if subtask := subtasks[position[tests[i].Subtask]]; r.Revision.Subtasks == nil {
			tests[i].Subtask = ""
		} else if subtask.Aggregate == spec.Min {
			tests[i].Points = subtask.Points
		}
	}
}
