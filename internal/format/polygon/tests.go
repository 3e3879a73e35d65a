package polygon

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"podium/internal/model/spec"
)

// pathPattern is a printf pattern that takes one number and nothing else.
var pathPattern = regexp.MustCompile(`^[^%]*%0?\d?d[^%]*$`)

type testset struct {
	Name          string       `xml:"name,attr"`
	TimeLimit     string       `xml:"time-limit"`
	MemoryLimit   string       `xml:"memory-limit"`
	Count         int          `xml:"test-count"`
	InputPattern  string       `xml:"input-path-pattern"`
	AnswerPattern string       `xml:"answer-path-pattern"`
	Tests         []statedTest `xml:"tests>test"`
	Groups        []group      `xml:"groups>group"`
}

type statedTest struct {
	Sample bool   `xml:"sample,attr"`
	Group  string `xml:"group,attr"`
	Points string `xml:"points,attr"`
	// Command makes the input. One that makes several writes each to a file.
	Command  string `xml:"cmd,attr"`
	FromFile string `xml:"from-file,attr"`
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
		var stated statedTest
		if i < len(set.Tests) {
			stated = set.Tests[i]
		}
		test := spec.Test{Name: strconv.Itoa(i + 1), Sample: stated.Sample, Subtask: stated.Group}
		test.Points = r.Points(descriptorFile, "points", stated.Points)
		r.giveFiles(&test, stated, r.testPath(set.InputPattern, i+1), r.testPath(set.AnswerPattern, i+1))
		if stated.Group != "" {
			r.validatorArgs[test.Name] = []string{"--testset", set.Name, "--group", stated.Group}
		}
		r.Revision.Tests = append(r.Revision.Tests, test)
	}
	r.readGroups(set.Groups)
}

func (r *reader) testPath(pattern string, number int) string {
	if !pathPattern.MatchString(pattern) {
		r.BadValue(descriptorFile, "path-pattern", pattern)
		return ""
	}
	return fmt.Sprintf(pattern, number)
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
