package kattis

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

func (g *group) hasOwnGrader() bool { return g.Inherited.Grading == "custom" }

const customGrading = "grading: custom"

// ownGraderLimit returns the most that a package's own grader gives. It is never run, so one that does more
// than sum is refused.
func (r *reader) ownGraderLimit(root *group) float64 {
	if root.find((*group).hasOwnGrader) == nil {
		return math.Inf(1)
	}
	var source string
	if files := r.Tree.Files("graders"); len(files) == 1 && strings.HasSuffix(files[0], ".py") {
		source = r.Text("graders/" + files[0])
	}
	limit, sums := onlySums(source)
	if !sums {
		r.Unsupported(customGrading)
	}
	r.Warn("The package's own grader only adds the scores up. Podium does that without running it.")
	return limit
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
