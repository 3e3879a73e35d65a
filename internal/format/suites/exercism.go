package suites

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

const exercismConfig = ".meta/config.json"

type exercise struct {
	Files struct {
		Solution, Test, Example, Exemplar, Editor []string
	}
	Source string
}

// switchedOff matches the lines by which a track holds tests back for a learner to switch on one by one.
var switchedOff = regexp.MustCompile(`(?m)^[ \t]*(TEST_IGNORE\(\);|#\[ignore\b.*\]|@(Disabled|Ignore)\("Remove to run.*).*$`)

// catchMakefile stands in for the CMake file of the C++ track.
const catchMakefile = "test:\n\tg++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -DEXERCISM_RUN_ALL_TESTS " +
	"-o tests *.cpp test/tests-main.cpp\n"

func readExercise(t *tree.Tree) (read exercise, found bool) {
	content, err := t.Read(exercismConfig, draft.MaxTextBytes)
	return read, err == nil && json.Unmarshal(content, &read) == nil && len(read.Files.Solution) > 0 && len(read.Files.Test) > 0
}

// IsExercism reports whether the folder is one exercise. A track's concepts have a file of the same name, without files.
func IsExercism(t *tree.Tree) bool {
	_, found := readExercise(t)
	return found
}

// ReadExercism reads one exercise. Its example is expected to pass, and its stub to fail.
func ReadExercism(from *tree.Tree, into *blob.Dir) (spec.Package, error) {
	p := start(from, into)
	config, _ := readExercise(from)
	files := config.Files
	p.Slug = from.Name
	if p.Slug == "" {
		p.Slug = strings.ReplaceAll(strings.TrimSuffix(path.Base(files.Solution[0]), path.Ext(files.Solution[0])), "_", "-")
	}
	p.Title, p.Source = cases.Title(language.English).String(strings.ReplaceAll(p.Slug, "-", " ")), "Exercism"
	var parts []string
	for _, name := range []string{".docs/introduction.md", ".docs/instructions.md", ".docs/instructions.append.md"} {
		if from.IsFile(name) {
			parts = append(parts, p.Text(name))
		}
	}
	statement := strings.Join(parts, "\n")
	p.Statement("en").Markdown = statement

	p.keep(func(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "gradle") })
	for i, file := range p.Files {
		if content := p.Stored(file.Blob); slices.Contains(files.Test, file.Name) && switchedOff.Match(content) {
			p.Files[i].Blob = p.Put(switchedOff.ReplaceAll(content, nil))
		}
	}
	p.Framework = frameworkOf(from, files.Test)
	if p.Framework == "" && p.has("test/catch.hpp") {
		p.Framework, p.Files = spec.Makefile, append(p.Files, spec.File{Name: "Makefile", Blob: p.Put([]byte(catchMakefile))})
	} else if p.Framework == "" {
		p.Unsupported("the test runner of " + path.Base(files.Test[0]))
	}
	if slices.ContainsFunc(files.Test, func(name string) bool { return strings.Contains(string(p.SourceHead(name)), "org.assertj") }) {
		p.Warn("The tests use AssertJ. Give the workers an environment with its jars and JUnit's, and choose it under Test suite.")
	}

	var stub, example []spec.File
	for _, name := range slices.DeleteFunc(slices.Clone(files.Solution), func(name string) bool { return !isSource(name) }) {
		// An example does without a header where the stub's will do.
		if extension := path.Ext(name); extension == ".h" && len(files.Solution) > 1 {
			p.Optional = append(p.Optional, name)
		} else {
			p.Required = append(p.Required, name)
		}
		if from.IsFile(name) {
			stub = append(stub, spec.File{Name: name, Blob: p.ProgramFile(name)})
		}
	}
	for _, name := range slices.Concat(files.Solution, files.Editor) {
		if from.IsFile(name) && isSource(name) {
			p.Attach(path.Base(name), p.ProgramFile(name))
		}
	}
	examples := slices.Concat(files.Example, files.Exemplar)
	for _, name := range examples {
		example = append(example, spec.File{Name: path.Base(name), Blob: p.ProgramFile(name)})
	}
	if len(example) > 0 {
		p.expectToPass(examples[0], example)
	}
	// The stub of an exercise in refactoring works already.
	if len(stub) > 0 && !refactoring.MatchString(statement) {
		p.expectToFail(stub[0].Name, stub)
	}
	return p.finish()
}

var refactoring = regexp.MustCompile(`(?im)^(refactor|this is a refactoring) `)
