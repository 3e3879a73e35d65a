package editor

import (
	"context"

	"podium/internal/authoring/reference"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Status is a problem's judging, with what its setter should know of it.
type Status struct {
	Revision     *spec.Revision          `json:"revision"`
	Unfinished   string                  `json:"unfinished,omitempty" doc:"What must be added before anything is judged."`
	Worthless    int                     `json:"worthless,omitempty" doc:"How many secret tests are in no subtask, although there are subtasks."`
	DecidesAlone bool                    `json:"interactor_decides_alone,omitempty" doc:"Nobody has said who decides, and nothing reads the interactor's file."`
	LacksTestlib bool                    `json:"lacks_testlib,omitempty"`
	Generation   *reference.Generation   `json:"generation,omitempty"`
	Validation   *reference.Validation   `json:"validation,omitempty"`
	Checker      *reference.CheckerTrial `json:"checker_trial,omitempty"`
}

// Status returns the problem's judging, with messages in the reader's language.
func (e *Editor) Status(ctx context.Context, reader locale.Language) (status Status, err error) {
	if status.Revision, err = e.Revision(ctx); err != nil {
		return status, err
	}
	if lack := status.Revision.Unfinished(); lack != nil {
		status.Unfinished = reader.Refusal(fault.As(lack))
	}
	status.DecidesAlone = status.Revision.DecidesAloneUnasked()
	for _, test := range status.Revision.Tests {
		if test.Subtask == "" && !test.Sample && len(status.Revision.Subtasks) > 0 {
			status.Worthless++
		}
	}
	if status.LacksTestlib, err = e.problems.LacksTestlib(ctx, e.Problem.RevisionID); err != nil {
		return status, err
	}
	if status.Generation, err = e.references.Generation(ctx, e.Problem.ID, status.Revision); err != nil {
		return status, err
	}
	if status.Validation, err = e.references.Validation(ctx, e.Problem); err != nil {
		return status, err
	}
	status.Checker, err = e.references.CheckerTrial(ctx, e.Problem.ID)
	if status.Checker != nil {
		status.Checker.Message = reader.Reword(status.Checker.Message)
	}
	return status, err
}
