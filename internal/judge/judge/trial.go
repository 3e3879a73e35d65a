package judge

import (
	"bytes"
	"context"
	"io"
	"path/filepath"

	"podium/internal/judge/workdir"
	"podium/internal/model/spec"
)

// planTrial runs the submission alone, also for an interactive problem: the entrant's
// input then plays the interactor's lines.
func planTrial(s *session) (kind, []testCase, error) {
	test := testCase{Test: spec.Test{Name: "trial", Sample: true}, inputPath: filepath.Join(s.dir, "input")}
	return aloneFor(s.job.Revision, anyOutput{}), []testCase{test}, workdir.WriteFile(test.inputPath, bytes.NewReader(s.job.Trial.Input))
}

// anyOutput is the checker of a run that has no answer.
type anyOutput struct{}

func (anyOutput) read(testCase, io.Reader) error { return nil }

func (anyOutput) rule(context.Context, testCase) (ruling, error) { return accepted, nil }
