package kattis

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"podium/internal/format/bapc"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

// readPlan takes the tests that generators.yaml has and the folder lacks. A package that has its secret tests does
// without a file that is not understood.
func (r *reader) readPlan() {
	if !r.Tree.IsFile(bapc.File) {
		return
	}
	plan, err := bapc.Read(r.Text(bapc.File), func(text string) string { return r.expand(bapc.File, text) })
	stored := slices.DeleteFunc(r.Tree.Files("data/secret"), func(name string) bool { return path.Ext(name) != ".in" })
	switch {
	case err != nil && len(stored) == 0:
		r.Fail(err)
	case err != nil:
		r.Warn("Only the tests in data are taken. %s", fault.As(err))
	// Another release of BAPCtools may have numbered the same tests otherwise.
	case slices.ContainsFunc(stored, func(name string) bool {
		return plan.Cases["data/secret/"+strings.TrimSuffix(name, ".in")].Origin == ""
	}):
		r.Warn("data/secret has tests that %s does not list, so only the tests in data are taken.", bapc.File)
	default:
		r.plan = plan
	}
	for name, test := range r.plan.Cases {
		// A sample may be nothing but a text for the statement.
		if test.Input == nil && test.Copy == "" && test.Command == nil && !r.Tree.IsFile(test.Origin+".in") {
			delete(r.plan.Cases, name)
		}
		// The samples in the folder are whole, whatever their numbers.
		if strings.HasPrefix(name, "data/sample/") && !r.Tree.IsFile(name+".in") && r.hasStoredSamples() {
			delete(r.plan.Cases, name)
		}
	}
	r.planned = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(r.plan.Cases)) {
		for name += ".in"; name != "data"; name = path.Dir(name) {
			r.planned[path.Dir(name)] = append(r.planned[path.Dir(name)], path.Base(name))
		}
	}
}

func (r *reader) hasStoredSamples() bool {
	return slices.ContainsFunc(r.Tree.List("data/sample"), func(name string) bool { return path.Ext(name) == ".in" })
}

// entriesOf lists a folder under data, with what is planned for it.
func (r *reader) entriesOf(folder string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.Tree.List(folder), r.planned[folder]))))
}

// testFiles gives a test its input and answer, or else the recipe for them.
func (r *reader) testFiles(base string, test *spec.Test) {
	planned, isPlanned := r.plan.Cases[base]
	find := func(extension string, spelt *string) spec.Blob {
		for _, stem := range []string{base, planned.Origin} {
			if stem != "" && r.Tree.IsFile(stem+extension) {
				return r.TestFile(stem + extension)
			}
		}
		switch {
		case spelt != nil:
			return r.Put([]byte(*spelt))
		case planned.Copy != "" && (r.Tree.IsFile(planned.Copy+extension) || extension == ".in" && planned.Command == nil):
			return r.TestFile(planned.Copy + extension)
		case extension == ".ans" && (r.has("interactive") || r.has("multi-pass")) && (!isPlanned || planned.Command == nil):
			return r.Put(nil)
		case !isPlanned:
			// Opening it refuses the package by its name.
			return r.TestFile(base + extension)
		}
		return spec.Blob{}
	}
	test.Input, test.Answer = find(".in", planned.Input), find(".ans", planned.Answer)
	if r.Failed() || test.Input.Hash != "" && test.Answer.Hash != "" {
		return
	}
	test.Recipe = &spec.Recipe{}
	if test.Input.Hash == "" && planned.Command != nil {
		test.Recipe = &spec.Recipe{
			Generator: r.Generator(planned.Command[0], r.generator), Args: planned.Command[1:],
			InputFile: bapc.CaseName + ".in", AnswerFile: bapc.CaseName + ".ans",
		}
	}
	if solution := cmp.Or(planned.Solution, r.firstAccepted()); test.Answer.Hash == "" && !r.has("interactive") && !r.has("multi-pass") {
		if solution == "" {
			r.Fail(fault.Invalid("missing_file", "The test %s has no answer, and the package no solution to make one.", test.Name))
			return
		}
		test.Recipe.Solution = r.Generator(solution, r.solutionAt)
	}
}

func (r *reader) firstAccepted() string {
	for _, name := range r.Tree.List("submissions/accepted") {
		if slices.Contains([]string{".cpp", ".cc", ".c", ".py", ".java"}, path.Ext(name)) {
			return "submissions/accepted/" + name
		}
	}
	return ""
}

func (r *reader) solutionAt(name string) spec.Program { return r.withConstants(name, r.Tool(name)) }

func (r *reader) generator(name string) spec.Program {
	files := r.plan.Programs[name]
	if files == nil {
		return r.withConstants(name, r.Tool(name))
	}
	var program spec.Program
	for _, file := range files {
		r.AddFile(&program, file)
	}
	return r.withConstants(name, program)
}
