package kattis

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/model/spec"
)

func (g *group) hasOwnGrader() bool { return g.Inherited.Grading == "custom" }

// ownGraderLimit returns the most that a package's own grader gives, if all that it does is sum. Podium then does that
// itself, which keeps the groups as subtasks.
func (r *reader) ownGraderLimit(root *group) (limit float64, sums bool) {
	if root.find((*group).hasOwnGrader) == nil {
		return math.Inf(1), true
	}
	if files := r.Tree.Files("graders"); len(files) == 1 && strings.HasSuffix(files[0], ".py") {
		return onlySums(r.Text("graders/" + files[0]))
	}
	return 0, false
}

// runOwnGrader leaves the score to the package's program. All tests are then one subtask, up to the end of the range.
func (r *reader) runOwnGrader(root *group) {
	programs := r.Tree.List("graders")
	if len(programs) != 1 {
		r.Unsupported("grading: custom (graders: " + strings.Join(programs, ", ") + ")")
		return
	}
	highest, bounded := root.highest()
	if !bounded {
		r.refuseUnbounded(root, "range")
	}
	r.Revision.Subtasks = nil
	r.addSubtask(spec.Subtask{Name: subtaskName(""), Points: spec.RoundScore(highest), Aggregate: spec.Sum}, root.allTests())
	r.Revision.Grader = &spec.Grader{Program: r.Tool("graders/" + programs[0]), Root: r.graderGroup(root)}
}

func (r *reader) graderGroup(g *group) spec.GraderGroup {
	graded := spec.GraderGroup{
		Own:   g.hasOwnGrader(),
		Flags: strings.Fields(g.Inherited.GraderFlags),
		Stops: g.Inherited.OnReject != "continue",
	}
	graded.RejectScore, _ = strconv.ParseFloat(g.Inherited.RejectScore, 64) // None is 0.
	// The tests were read in the order of their names, groups among them.
	parts := map[int]spec.GraderGroup{}
	for _, i := range g.tests {
		test := &r.Revision.Tests[i]
		test.Points = r.Points(cmp.Or(g.file, "data"), "accept_score", cmp.Or(g.Inherited.AcceptScore, "1"))
		parts[i] = spec.GraderGroup{Test: test.Name}
	}
	for _, below := range g.groups {
		parts[below.allTests()[0]] = r.graderGroup(below)
	}
	for _, first := range slices.Sorted(maps.Keys(parts)) {
		graded.Parts = append(graded.Parts, parts[first])
	}
	return graded
}

var (
	pythonComment = regexp.MustCompile(`(?m)(^|[ \t])#.*$`)
	// summingLoop is how such a grader starts: it names the verdict and score of each line, and adds the latter.
	summingLoop = regexp.MustCompile(`(?m)^for (\w+) in sys\.stdin(?:\.readlines\(\))?:\s*\n` +
		`[ \t]+\w+, *(\w+) = (\w+)\.split\(\)\s*\n[ \t]+(\w+) \+= float\((\w+)\)[ \t]*$`)
	leavesEarly = regexp.MustCompile(`\b(break|exit|quit|raise|stdin|stdout)\b`)
)

// onlySums reports whether a Python grader prints the sum of the scores that it reads, and up to what
// limit. It knows only the plain way to write that, and says no to every other use of the sum.
func onlySums(source string) (limit float64, sums bool) {
	source = pythonComment.ReplaceAllString(source, "")
	loop := summingLoop.FindStringSubmatch(source)
	if loop == nil || loop[1] != loop[3] || loop[2] != loop[5] {
		return 0, false
	}
	head, tail, _ := strings.Cut(source, loop[0])
	withSum := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(strings.ReplaceAll(pattern, "SUM", loop[4]))
	}
	starts, prints := withSum(`(?m)^SUM = 0(\.0)?\s*$`), withSum(`(?m)^print\(["']%s %f["'] % \(\w+, SUM\)\)\s*\z`)
	caps := withSum(`(?m)^SUM = min\(SUM, (\d+)\)\s*$`)
	if !starts.MatchString(head) || !prints.MatchString(tail) {
		return 0, false
	}
	limit = math.Inf(1)
	for _, match := range caps.FindAllStringSubmatch(tail, -1) {
		stated, _ := strconv.ParseFloat(match[1], 64)
		limit = min(limit, stated)
	}
	tail = withSum(`(?m)^if SUM > 0:`).ReplaceAllString(caps.ReplaceAllString(prints.ReplaceAllString(tail, ""), ""), "")
	rest := starts.ReplaceAllString(head, "") + tail
	return limit, !withSum(`\b(SUM|print)\b`).MatchString(rest) && !leavesEarly.MatchString(rest)
}
