package spec

import (
	"reflect"
	"slices"

	"podium/internal/text/fault"
)

// The abilities of a worker that runs a setter's generators, and validators.
const (
	Generating = "generating"
	Validating = "validating"
)

// Recipe says how what a test lacks is made. Its programs are among the revision's Generators.
type Recipe struct {
	// Generator makes the input, unless the test has one.
	Generator string   `json:"generator,omitempty"`
	Args      []string `json:"args,omitempty"`
	// InputFile and AnswerFile name what the generator may write. Without the first, it prints the input.
	InputFile  string `json:"input_file,omitempty"`
	AnswerFile string `json:"answer_file,omitempty"`
	// Solution makes the answer, unless the test has one by then. Without it, the answer is empty.
	Solution string `json:"solution,omitempty"`
}

// Unmade counts the tests that are still to be made.
func (r Revision) Unmade() (count int) {
	for _, test := range r.Tests {
		if test.Recipe != nil {
			count++
		}
	}
	return count
}

// WithMade returns the revision with the files that have been made for some of its tests. Each of those comes with
// the recipe that it was made by, and counts only if that is still the test's.
func (r Revision) WithMade(made []Test) Revision {
	byName := map[string]Test{}
	for _, test := range made {
		byName[test.Name] = test
	}
	r.Tests = slices.Clone(r.Tests)
	for i, test := range r.Tests {
		if done := byName[test.Name]; test.Recipe != nil && reflect.DeepEqual(done.Recipe, test.Recipe) {
			r.Tests[i].Input, r.Tests[i].Answer, r.Tests[i].Recipe = done.Input, done.Answer, nil
			r.Tests[i].MadeFrom = r.making(test, done)
		}
	}
	if r.Unmade() == 0 {
		r.Generators = nil
	}
	r.FitOutputLimit()
	return r
}

// KeepingMadeOf returns a revision that has been read anew with those tests of its earlier edition that it would make in
// the same way. A generator need not give the same twice, and a running contest must not wait for it.
func (r Revision) KeepingMadeOf(earlier Revision) Revision {
	byName := map[string]Test{}
	for _, test := range earlier.Tests {
		byName[test.Name] = test
	}
	var kept []Test
	for _, test := range r.Tests {
		if done := byName[test.Name]; test.Recipe != nil && done.MadeFrom == r.making(test, done) {
			done.Recipe = test.Recipe
			kept = append(kept, done)
		}
	}
	if kept == nil {
		return r
	}
	return r.WithMade(kept)
}

// making returns the MadeFrom of a test whose recipe has given the files of done.
func (r Revision) making(test, done Test) string {
	return Digest([]any{
		test.Recipe, r.Generators[test.Recipe.Generator], r.Generators[test.Recipe.Solution], test.Input, test.Answer, test.Args, test.Files,
		r.Kind, r.Harness, r.Interactor, r.InputFile, r.OutputFile, r.Defines, done.Input, done.Answer,
	})
}

// FitOutputLimit keeps the jury's own answer from being too much output, and reports whether that has raised the limit.
func (r *Revision) FitOutputLimit() bool {
	var largest int64
	for _, test := range r.Tests {
		largest = max(largest, test.Answer.Size)
	}
	raises := r.Limits.OutputKB > 0 && largest > r.Limits.OutputKB<<10
	if raises {
		r.Limits.OutputKB = min(2*(largest>>10+1), MaxOutputKB)
	}
	return raises
}

func (r Revision) validateRecipe(test Test) error {
	for _, name := range []string{test.Recipe.Generator, test.Recipe.Solution} {
		if program, known := r.Generators[name]; name != "" && (!known || program.validate() != nil) {
			return fault.Invalid("invalid_test", "The test %s is to be made by %s, which is missing.", test.Name, name)
		}
	}
	if test.Recipe.Generator == "" && !hashPattern.MatchString(test.Input.Hash) {
		return fault.Invalid("invalid_test", "The test %s lacks its input or its answer.", test.Name)
	}
	return nil
}

// MaxValidators bounds those of one problem.
const MaxValidators = 50

// Validator is a setter's program that says whether an input is what the statement promises. It decides no verdict.
type Validator struct {
	Path string `json:"path"`
	// Convention is Kattis, where it reads the input and exits with 42; Testlib, where it exits with 0 instead; or CMS,
	// where it is also given the input's path.
	Convention Convention `json:"convention"`
	Program    Program    `json:"program"`
	// Args holds further arguments by the name of the test.
	Args map[string][]string `json:"args,omitempty"`
}
