package editor

import (
	"context"
	"io"
	"path"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/format/draft"
	"podium/internal/format/outputs"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// MaxSolutions bounds a problem's reference solutions.
const MaxSolutions = 500

// expectations holds, by the Kattis word for it, what may be expected of a solution.
var expectations = map[string]spec.Solution{
	"accepted":            {Permitted: draft.PassOr()},
	"partially_accepted":  {Permitted: draft.PassOr(draft.Failure), Partial: true},
	"wrong_answer":        {Permitted: draft.PassOr(draft.Wrong), Required: draft.Wrong},
	"time_limit_exceeded": {Permitted: draft.PassOr(draft.Slow), Required: draft.Slow},
	"run_time_error":      {Permitted: draft.PassOr(draft.Crashed), Required: draft.Crashed},
	"rejected":            {Permitted: draft.PassOr(draft.Failure), Required: draft.Failure},
}

// AddSolution adds a reference solution of one file or one zip of outputs, or replaces that of the same name,
// and runs it.
func (e *Editor) AddSolution(ctx context.Context, fileName, expected string, content io.Reader, names tree.Names) error {
	solution, known := expectations[expected]
	if !known {
		return fault.Invalid("invalid_expectation",
			"%q is not an expected outcome. Use accepted, partially_accepted, wrong_answer, time_limit_exceeded, run_time_error or rejected.",
			expected)
	}
	if e.Problem.Kind.Traits().Sends == spec.SendsProgram {
		if err := e.checkExtension(fileName); err != nil {
			return err
		}
	}
	revision, err := e.Revision(ctx)
	if err != nil {
		return err
	}
	store := e.storeText
	if revision.Kind.Traits().TakesOutputs() || tree.IsArchive(fileName) {
		store = e.store
	}
	file, err := store(path.Base(fileName), content)
	if err != nil {
		return err
	}
	if revision.Suite != nil && expected == "rejected" {
		// A stub often does not compile.
		solution.Permitted = append(slices.Clone(solution.Permitted), spec.CompileError)
		solution.Required = append(slices.Clone(solution.Required), spec.CompileError)
	}
	solution.Path, solution.Expected, solution.Program.Files = file.Name, expected, []spec.File{file}
	if err := outputs.UnzipStored(&solution.Program, names, *revision, e.blobs); err != nil {
		return err
	}
	return e.db.Tx(ctx, func(ctx context.Context) error {
		if err := e.describe(ctx,
			func(p *problem.Problem) error { return put(&p.Solutions, solution, MaxSolutions, at(solution.Path)) }); err != nil {
			return err
		}
		if err := e.references.ForgetRuns(ctx, e.Problem.ID, solution.Path); err != nil {
			return err
		}
		_, err := e.references.RunSolutions(ctx, e.by, e.Problem, []spec.Solution{solution}, 0)
		return err
	})
}

func at(solutionPath string) func(spec.Solution) bool {
	return func(solution spec.Solution) bool { return solution.Path == solutionPath }
}

// RemoveSolution removes a reference solution with its runs.
func (e *Editor) RemoveSolution(ctx context.Context, solutionPath string) error {
	return e.db.Tx(ctx, func(ctx context.Context) error {
		if err := e.describe(ctx, func(p *problem.Problem) error { return remove(&p.Solutions, solutionPath, at(solutionPath)) }); err != nil {
			return err
		}
		if err := e.references.ForgetRuns(ctx, e.Problem.ID, solutionPath); err != nil {
			return err
		}
		// That may have been the last run that a missing time limit was waiting for.
		return e.references.Calibrate(ctx, e.by, e.Problem)
	})
}
