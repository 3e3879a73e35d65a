package hydro

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podium/internal/format/plain"
	"podium/internal/model/spec"
)

var (
	// groupedName is a test such as a2-1, which belongs to subtask 2.
	groupedName     = regexp.MustCompile(`(\d+)[-_]\d+$`)
	notInOutputName = regexp.MustCompile(`[^\w.-]`)
	timeUnits       = map[string]float64{"ms": 1, "s": 1000, "us": 0.001, "": 1}
	memoryUnits     = map[string]float64{
		"k":   1,
		"kb":  1,
		"kib": 1,
		"m":   1 << 10,
		"mb":  1 << 10,
		"mib": 1 << 10,
		"g":   1 << 20,
		"gb":  1 << 20,
		"gib": 1 << 20,
		"":    1 << 10,
	}
)

type limits struct{ Time, Memory string }

type subtask struct {
	limits          `yaml:",inline"`
	ID, Score, Type string
	If              []string
	Cases           []testCase
}

type testCase struct {
	limits                   `yaml:",inline"`
	ID, Input, Output, Score string
}

func (r *reader) readTests() {
	subtasks := r.config.Subtasks
	if len(r.config.Cases) > 0 {
		subtasks = []subtask{{Type: "sum", Cases: r.config.Cases}}
	}
	if !slices.ContainsFunc(subtasks, func(s subtask) bool { return len(s.Cases) > 0 }) {
		subtasks = r.discover(subtasks)
	}
	if len(subtasks) == 0 {
		r.Untested()
	}
	stated := make([]string, len(subtasks))
	for i, s := range subtasks {
		stated[i] = s.Score
	}
	r.Revision.Limits.TimeMS, r.Revision.Limits.MemoryKB = 0, 0
	taken := map[string]bool{}
	for i, points := range r.shares(spec.FullScore, stated) {
		s := subtasks[i]
		s.ID = cmp.Or(s.ID, strconv.Itoa(i+1))
		r.addSubtask(s, points, taken)
	}
	// Hydro then checks one text against every test.
	if r.Revision.Kind.Traits().TakesOutputs() && r.config.SubType != "multi" && len(r.Revision.Tests) > 1 {
		r.Unsupported("subType: single")
	}
}

// discover finds the tests by name, and gives them to the subtasks that are declared without any.
func (r *reader) discover(declared []subtask) []subtask {
	files := r.Tree.List(r.data)
	for _, folder := range []string{"input", "output"} {
		for _, name := range r.Tree.List(path.Join(r.data, folder)) {
			files = append(files, folder+"/"+name)
		}
	}
	pairs, _, err := plain.Pairs(r.Tree.Sub(r.data), files)
	r.Fail(err)
	var found []subtask
	position := map[string]int{}
	for _, pair := range pairs {
		next := subtask{ID: "1", Type: "sum"}
		if match := groupedName.FindStringSubmatch(pair.Name); match != nil {
			next = subtask{ID: cmp.Or(strings.TrimLeft(match[1], "0"), "0"), Type: "min"}
		}
		if _, known := position[next.ID]; !known {
			position[next.ID], found = len(found), append(found, next)
		}
		cases := &found[position[next.ID]].Cases
		*cases = append(*cases, testCase{Input: pair.Input, Output: pair.Answer})
	}
	for i, s := range declared {
		s.ID = cmp.Or(s.ID, strconv.Itoa(i+1))
		if at, known := position[s.ID]; known {
			s.Cases, s.Type = found[at].Cases, cmp.Or(s.Type, found[at].Type)
			found[at] = s
		} else {
			r.Warn("Subtask %s has no tests, and is left out.", s.ID)
		}
	}
	return found
}

// shares returns the stated points, and splits what remains of total among those that state none, or 0:
// in whole points as Hydro does, unless some would then get nothing.
func (r *reader) shares(total spec.Score, stated []string) []spec.Score {
	points := make([]spec.Score, len(stated))
	var open []int
	for i, text := range stated {
		points[i] = r.Points(r.configFile, "score", text)
		if points[i] == 0 {
			open = append(open, i)
		}
		total = max(0, total-points[i])
	}
	step := spec.Point
	if total < spec.Score(len(open))*step {
		step = 1
	}
	for nth, i := range open {
		points[i] = spec.Share(total, nth, len(open), step)
	}
	return points
}

func (r *reader) addSubtask(s subtask, points spec.Score, taken map[string]bool) {
	added := spec.Subtask{Name: s.ID, Points: points, Aggregate: spec.Aggregate(cmp.Or(s.Type, "min")), Requires: s.If}
	r.Revision.Subtasks = append(r.Revision.Subtasks, added)
	stated := make([]string, len(s.Cases))
	for i, c := range s.Cases {
		stated[i] = c.Score
	}
	for i, share := range r.shares(points, stated) {
		c := s.Cases[i]
		test := spec.Test{
			Name:    strings.TrimSuffix(c.Input, ".in"),
			Input:   r.caseFile(c.Input),
			Answer:  r.caseFile(c.Output),
			Subtask: s.ID,
			Points:  points,
		}
		if added.Aggregate == spec.Sum {
			test.Points = share
		} else if own := r.Points(r.configFile, "score", c.Score); own > 0 {
			test.Points = own
		}
		if r.Revision.Kind.Traits().TakesOutputs() && r.config.SubType == "multi" {
			test.Name = r.outputName(cmp.Or(c.ID, strconv.Itoa(i+1)), test.Input)
		}
		if test.Name == "" || taken[test.Name] {
			test.Name = fmt.Sprintf("%s-%d/%s", s.ID, i+1, cmp.Or(test.Name, "empty"))
		}
		taken[test.Name] = true
		r.Revision.Tests = append(r.Revision.Tests, test)
		r.raise(&r.Revision.Limits.TimeMS, "time", cmp.Or(c.Time, s.Time, r.config.Time, "1s"), timeUnits)
		r.raise(&r.Revision.Limits.MemoryKB, "memory", cmp.Or(c.Memory, s.Memory, r.config.Memory, "256m"), memoryUnits)
	}
}

// outputName returns a test's name after the file that is handed in for it, which its input names unless
// the settings do.
func (r *reader) outputName(id string, input spec.Blob) string {
	const longestName = 255
	name := strings.Replace(r.config.Filename, "#", id, 1)
	if name == "" && input.Size <= longestName {
		name = notInOutputName.ReplaceAllString(string(r.Stored(input)), "")
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func (r *reader) caseFile(name string) spec.Blob {
	if name == "" || name == "/dev/null" {
		return r.Put(nil)
	}
	return r.TestFile(path.Join(r.data, name))
}

// raise makes limit the highest that any test has.
func (r *reader) raise(limit *int64, key, text string, units map[string]float64) {
	unit := strings.TrimLeft(text, "0123456789. ")
	factor, known := units[strings.ToLower(unit)]
	if !known {
		r.BadValue(r.configFile, key, text)
	}
	value := r.Quantity(r.configFile, key, strings.TrimSuffix(text, unit), factor)
	if *limit != 0 && *limit != value {
		r.Warn("Tests differ in their %s limit. Podium gives all of them the highest.", key)
	}
	*limit = max(*limit, value)
}
