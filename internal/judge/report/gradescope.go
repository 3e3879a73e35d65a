package report

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"podium/internal/model/spec"
)

// visibilities lacks "visible", which a suite's test is unless its group says otherwise.
var visibilities = map[string]spec.Shown{
	"after_due_date": spec.ShownAfterDue, "after_published": spec.ShownAfterRelease, "hidden": spec.ShownNever,
}

func readGradescope(content []byte) (report Report, _ error) {
	// Numbers come in quotes too, which json.Number takes.
	var results struct {
		Score              json.Number
		Output, Visibility string
		Tests              []struct {
			Name, Output, Status, Visibility string
			Number                           json.RawMessage
			Score                            json.Number
			MaxScore                         json.Number `json:"max_score"`
		}
	}
	if err := json.Unmarshal(content, &results); err != nil {
		return report, err
	}
	report.Total, report.Message = points(results.Score), results.Output
	for i, test := range results.Tests {
		number := strings.Trim(strings.TrimSuffix(string(test.Number), "null"), `"`)
		line := Line{
			Name: cmp.Or(strings.TrimSpace(number+" "+test.Name), strconv.Itoa(i+1)), Message: test.Output,
			Score: points(test.Score), Points: points(test.MaxScore), Shown: visibilities[cmp.Or(test.Visibility, results.Visibility)],
		}
		lost := line.Points != nil && *cmp.Or(line.Score, new(spec.Score)) < *line.Points
		if test.Status == "passed" || test.Status == "" && !lost {
			line.Status = Passed
		}
		report.Lines = append(report.Lines, line)
	}
	return report, nil
}

func points(number json.Number) *spec.Score {
	value, err := number.Float64()
	if err != nil {
		return nil
	}
	return new(spec.RoundScore(max(-spec.MaxScore.Points(), min(value, spec.MaxScore.Points()))))
}
