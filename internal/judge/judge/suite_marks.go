package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"podium/internal/judge/report"
	"podium/internal/judge/sandbox"
	"podium/internal/judge/suite"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

// totalLine names the test that carries a report's score for the whole, where that is not the sum of its tests.
const totalLine = "Score"

const maxTestNameBytes = 200

var exhaustedHeaps = []string{"java.lang.OutOfMemoryError", "MemoryError", "heap out of memory", "std::bad_alloc", "memory allocation of"}

// suiteMarks holds what a suite's run says of each test, by the name that it has in the list.
type suiteMarks struct {
	suite.Result
	names []string
	lines map[string]*suite.Line
	// repeats holds the first name of each test whose name had been reported before.
	repeats map[string]string
}

func newSuiteMarks(result suite.Result) *suiteMarks {
	m := &suiteMarks{Result: result, lines: map[string]*suite.Line{}, repeats: map[string]string{}}
	counts := map[string]int{}
	for i, line := range result.Lines {
		first := cmp.Or(excerpt([]byte(strings.Join(strings.Fields(line.Name), " ")), maxTestNameBytes), "?")
		name := first
		for m.lines[name] != nil {
			counts[first]++
			name = fmt.Sprintf("%s (%d)", first, counts[first]+1)
		}
		if name != first {
			m.repeats[name] = first
		}
		m.names, m.lines[name] = append(m.names, name), &m.Lines[i]
	}
	return m
}

func (m *suiteMarks) sum() (total spec.Score) {
	for _, line := range m.Lines {
		total += *cmp.Or(line.Score, new(spec.Score))
	}
	return total
}

// found returns the list of tests that this run would fix. One that it skips is not on it.
func (m *suiteMarks) found() (tests []spec.Test) {
	whole := spec.Test{Name: totalLine}
	ownTotal := m.Total != nil && (*m.Total != m.sum() || len(m.Lines) == 0) && m.lines[totalLine] == nil
	for _, name := range m.names {
		line := m.lines[name]
		if line.Status == report.Skipped {
			continue
		}
		test := spec.Test{Name: name, Shown: line.Shown, Points: max(0, *cmp.Or(line.Points, line.Score, new(spec.Score)))}
		if line.Points == nil {
			test.OutOf = test.Points
		}
		if ownTotal {
			whole.Points, test.Points = whole.Points+test.Points, 0
			if slices.Index(spec.Showings(), test.Shown) > slices.Index(spec.Showings(), whole.Shown) {
				whole.Shown = test.Shown
			}
		}
		tests = append(tests, test)
	}
	if ownTotal {
		whole.Points = max(whole.Points, *m.Total)
		whole.OutOf = whole.Points
		tests = append(tests, whole)
	}
	return tests
}

// fit settles what the run says beyond the listed tests. A further line of a listed name can only fail it, so that one
// that the student has printed earns nothing. A deduction comes off the last tests.
func (m *suiteMarks) fit(listed []spec.Test) {
	isListed := map[string]bool{}
	for _, test := range listed {
		isListed[test.Name] = true
		// Without a maximum, the report alone cannot tell that a score falls short.
		if line := m.lines[test.Name]; line != nil && line.Points == nil && line.Score != nil && *line.Score < test.OutOf {
			line.Status = report.Failed
		}
	}
	for _, name := range m.names {
		if first := m.repeats[name]; first != "" && !isListed[name] && m.lines[name].Status != report.Passed {
			m.lines[first] = m.lines[name]
		}
	}
	total := *cmp.Or(m.Total, new(m.sum()))
	if last := listed[len(listed)-1]; last.Name == totalLine && m.lines[totalLine] == nil && (m.Total != nil || len(m.Lines) > 0) {
		m.lines[totalLine] = &suite.Line{Line: report.Line{Score: &total, Message: m.Message}}
		if total >= cmp.Or(last.OutOf, last.Points) {
			m.lines[totalLine].Status = report.Passed
		}
		return
	}
	excess := -total
	for _, test := range listed {
		if line := m.lines[test.Name]; line != nil && line.Score != nil {
			excess += max(0, *line.Score)
		}
	}
	for _, test := range slices.Backward(listed) {
		if line := m.lines[test.Name]; excess > 0 && line != nil && line.Score != nil && *line.Score > 0 {
			taken := min(excess, *line.Score)
			line.Score, excess = new(*line.Score-taken), excess-taken
		}
	}
}

func (m *suiteMarks) of(test spec.Test) attempt {
	tried := attempt{memoryKB: m.Memory >> 10}
	line := m.lines[test.Name]
	if line == nil {
		tried.ruling = unreported(m.Result)
		return tried
	}
	// Of a script that runs all tests at once, only the whole time is known.
	tried.timeMS, tried.output = cmp.Or(line.Time, m.Longest).Milliseconds(), []byte(line.Output)
	switch {
	case line.Died != nil:
		tried.ruling = died(*line.Died, "")
	case line.Status == report.Passed:
		tried.ruling = ruling{verdict: spec.Accepted, share: 1, entrantMessage: line.Message}
	case line.Status == report.Skipped:
		tried.ruling = failed(spec.WrongAnswer, locale.Say("The test was skipped."))
	default:
		tried.ruling = ruling{verdict: spec.WrongAnswer, entrantMessage: line.Message, juryMessage: line.Message}
	}
	if line.Score != nil {
		// A teacher may have given the test other points than its script does.
		tried.share = 0
		if most := *cmp.Or(line.Points, new(cmp.Or(test.OutOf, test.Points))); most > 0 {
			tried.share = min(max(float64(*line.Score)/float64(most), 0), 1)
		}
	}
	return tried
}

func died(outcome sandbox.Outcome, note string) ruling {
	verdict, how := spec.RuntimeError, locale.Say("The program ended before this test did.").String()
	if !outcome.Succeeded() {
		failure := failureOf(outcome, exhaustedHeaps)
		verdict, how = failure.verdict, failure.juryMessage
	}
	message := strings.TrimSpace(how + "\n" + cmp.Or(note, string(outcome.Stderr)))
	return ruling{verdict: verdict, entrantMessage: message, juryMessage: message}
}

func unreported(result suite.Result) ruling {
	message := strings.TrimSpace(locale.Say("This test gave no result, so it has failed.").String() + "\n" + result.Message)
	ruled := ruling{verdict: spec.WrongAnswer, entrantMessage: message, juryMessage: message}
	if result.Died != nil {
		ruled = died(*result.Died, result.Message)
	}
	if !strings.Contains(ruled.juryMessage, result.Log) {
		ruled.juryMessage += "\n" + result.Log
	}
	return ruled
}
