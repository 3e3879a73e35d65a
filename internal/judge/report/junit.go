package report

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"podium/internal/model/spec"
)

type junitCase struct {
	Name     string       `xml:"name,attr"`
	Class    string       `xml:"classname,attr"`
	Seconds  string       `xml:"time,attr"`
	Status   string       `xml:"status,attr"`
	Failures []junitFault `xml:"failure"`
	Errors   []junitFault `xml:"error"`
	Skipped  *struct{}    `xml:"skipped"`
	Output   string       `xml:"system-out"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// readJUnit takes every testcase, since tools nest their suites as they please.
func readJUnit(content []byte) (report Report, _ error) {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = charset.NewReaderLabel
	for len(report.Lines) <= spec.MaxTests {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return report, err
		}
		if start, opens := token.(xml.StartElement); opens && start.Name.Local == "testcase" {
			var test junitCase
			if err := decoder.DecodeElement(&test, &start); err != nil {
				return report, err
			}
			report.Lines = append(report.Lines, test.line())
		}
	}
	return report, nil
}

func (c junitCase) line() Line {
	line := Line{Name: c.Name, Status: Passed, Output: c.Output}
	if c.Class != "" && c.Class != c.Name {
		line.Name = c.Class + "." + c.Name
	}
	seconds, _ := strconv.ParseFloat(c.Seconds, 64) // A time is only shown.
	line.Time = time.Duration(seconds * float64(time.Second))
	switch faults := slices.Concat(c.Failures, c.Errors); {
	case len(faults) > 0:
		line.Status, line.Message = Failed, cmp.Or(strings.TrimSpace(faults[0].Text), faults[0].Message)
		if !strings.Contains(line.Message, faults[0].Message) {
			line.Message = faults[0].Message + "\n" + line.Message
		}
	// GoogleTest marks a disabled test by its status alone.
	case c.Skipped != nil || c.Status == "notrun":
		line.Status = Skipped
	}
	return line
}
