// Package report reads what a run of unit tests has written: JUnit XML, TAP or Gradescope's results.json. It runs
// nothing, and trusts nothing that it reads.
package report

import (
	"bytes"
	"time"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// MaxBytes bounds the reports of one run together.
const MaxBytes = 16 << 20

// Status is what became of a test.
type Status int

// The statuses.
const (
	Failed Status = iota
	Passed
	Skipped
)

// Line is one test.
type Line struct {
	Name   string
	Status Status
	// Message says why it failed, and Output is what it printed.
	Message, Output string
	Time            time.Duration
	// Score and Points are nil unless the report states them.
	Score, Points *spec.Score
	Shown         spec.Shown
}

// Report is the tests of one run.
type Report struct {
	Lines []Line
	// Total, unless nil, is the score of the whole, whatever the lines add up to.
	Total *spec.Score
	// Message is about the whole run.
	Message string
}

// Read tells the format by the first character.
func Read(content []byte) (Report, error) {
	content = bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\uFEFF")))
	read := readTAP
	switch {
	case bytes.HasPrefix(content, []byte("<")):
		read = readJUnit
	case bytes.HasPrefix(content, []byte("{")):
		read = readGradescope
	}
	report, err := read(content)
	if err != nil {
		return Report{}, fault.Invalid("invalid_report", "The tests' report cannot be read: %v.", err)
	}
	if len(report.Lines) > spec.MaxTests {
		return Report{}, fault.TooLarge("too_many_tests", "The tests' report has more than the limit of %d tests.", spec.MaxTests)
	}
	return report, nil
}
