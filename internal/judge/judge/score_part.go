package judge

import (
	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// ScorePart returns what some of a revision's tests are sure to earn, whatever becomes of the others. A subtask that needs one of
// the others to pass gets nothing, and so does a problem that is passed as a whole.
func ScorePart(revision *spec.Revision, part []job.TestResult) job.Result {
	tests := make(map[string]spec.Test, len(revision.Tests))
	for _, test := range revision.Tests {
		tests[test.Name] = test
	}
	sheet := newScoreSheet(job.Job{Revision: *revision})
	for _, result := range part {
		sheet.add(tests[result.Name], result)
	}
	result := sheet.result()
	if len(revision.Subtasks) == 0 {
		result.Score = 0
	}
	return result
}
