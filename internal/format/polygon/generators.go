package polygon

import (
	"path"
	"slices"
	"strings"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// giveFiles gives a test its input and answer, or else the recipe for them.
func (r *reader) giveFiles(test *spec.Test, stated statedTest, input, answer string) {
	missing := func(name string) {
		r.Fail(
			fault.Invalid(
				"missing_file",
				"The file %s is missing, and the package has no program to make it. Download the full package from Polygon.",
				r.Tree.Path(name),
			),
		)
	}
	if r.Tree.IsFile(input) && r.Tree.IsFile(answer) {
		test.Input, test.Answer = r.TestFile(input), r.TestFile(answer)
		return
	}
	test.Recipe = &spec.Recipe{}
	words := strings.Fields(stated.Command)
	generator := slices.IndexFunc(r.problem.Executables, func(program asset) bool {
		return len(words) > 0 && strings.TrimSuffix(path.Base(program.Source.Path), path.Ext(program.Source.Path)) == words[0]
	})
	switch {
	case r.Tree.IsFile(input):
		test.Input = r.TestFile(input)
	case generator < 0:
		missing(input)
	default:
		source := r.problem.Executables[generator].Source
		test.Recipe.Generator = r.Generator(source.Path, func(string) spec.Program { return r.juryProgram(source) })
		test.Recipe.Args, test.Recipe.InputFile = words[1:], stated.FromFile
	}
	switch main := slices.IndexFunc(r.problem.Solutions, func(solution asset) bool { return solution.Tag == "main" }); {
	case r.Tree.IsFile(answer):
		test.Answer = r.TestFile(answer)
	case main < 0:
		missing(answer)
	default:
		source := r.problem.Solutions[main].Source
		test.Recipe.Solution = r.Generator(source.Path, func(string) spec.Program { return r.program(source) })
	}
}

func (r *reader) readValidators() {
	for _, stated := range r.problem.Validators {
		if !r.Tree.IsFile(stated.Source.Path) {
			r.Warn("The validator %s is left out.", stated.Source.Path)
			continue
		}
		r.AddValidator(spec.Validator{
			Path: stated.Source.Path, Convention: spec.Testlib, Program: r.juryProgram(stated.Source), Args: r.validatorArgs,
		})
	}
}
