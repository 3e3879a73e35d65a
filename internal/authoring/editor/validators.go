package editor

import (
	"context"
	"io"
	"path"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// AddValidator adds an input validator of one file, or replaces the source of that with the same name.
func (e *Editor) AddValidator(ctx context.Context, fileName string, convention spec.Convention, content io.Reader) error {
	if !slices.Contains([]spec.Convention{spec.Kattis, spec.Testlib, spec.CMS}, convention) {
		return fault.Invalid("invalid_validator", "%q is not a convention for validators. Use kattis, testlib or cms.", string(convention))
	}
	if err := e.checkExtension(fileName); err != nil {
		return err
	}
	file, err := e.storeText(path.Base(fileName), content)
	if err != nil {
		return err
	}
	return e.describe(ctx, func(p *problem.Problem) error {
		validator := spec.Validator{Path: file.Name}
		isIt := func(other spec.Validator) bool { return slices.ContainsFunc(other.Program.Files, named(file.Name)) }
		if at := slices.IndexFunc(p.Validators, isIt); at >= 0 {
			validator = p.Validators[at]
		}
		validator.Convention = convention
		if err := put(&validator.Program.Files, file, MaxProgramFiles, named(file.Name)); err != nil {
			return err
		}
		return put(&p.Validators, validator, spec.MaxValidators, isIt)
	})
}

// RemoveValidator removes one by its path.
func (e *Editor) RemoveValidator(ctx context.Context, validatorPath string) error {
	return e.describe(ctx, func(p *problem.Problem) error {
		return remove(&p.Validators, validatorPath, func(validator spec.Validator) bool { return validator.Path == validatorPath })
	})
}
