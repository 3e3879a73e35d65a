// Package cms reads the two layouts in which tasks for CMS are kept: the Italian one with its task.yaml, and the export
// of TPS in which IOI publishes its tasks.
package cms

import (
	"path"
	"slices"
	"strings"

	"podium/internal/format/draft"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

// languages holds the id of each language that CMS has too, by its extension.
var languages = map[string]string{
	".c": "c", ".cpp": "cpp", ".cc": "cpp", ".java": "java", ".py": "python3", ".pas": "pascal", ".cs": "csharp", ".hs": "haskell",
	".rs": "rust", ".php": "php", ".go": "go",
}

// task is what the two layouts have in common.
type task struct{ *draft.Draft }

func start(from *tree.Tree, into *blob.Dir) task {
	t := task{draft.New(from, into)}
	// CMS compares lines by their words, and builds with EVAL defined.
	t.Revision.Checker.Spacing, t.Revision.Defines = spec.Words, []string{"EVAL"}
	return t
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// find returns the source of a program that has one of some paths, or else the built program or script there, or "".
func (t task) find(paths ...string) string {
	for _, wanted := range paths {
		for _, name := range t.Tree.List(path.Dir(wanted)) {
			if stem(name) == path.Base(wanted) && (languages[path.Ext(name)] != "" || path.Ext(name) == ".sh") {
				return path.Join(path.Dir(wanted), name)
			}
		}
		if t.Tree.IsFile(wanted) {
			return wanted
		}
	}
	return ""
}

func (t task) setChecker(name string) {
	if name != "" {
		t.Revision.Checker = spec.Checker{Convention: spec.CMS, Program: new(t.Tool(name))}
	}
}

func (t task) setManager(name string, processes int, fifos bool) {
	t.Revision.Kind = spec.Communication
	t.Revision.Interactor = &spec.Interactor{Convention: spec.CMS, Program: t.Tool(name), Processes: processes, FIFOs: fifos}
}

func (t task) makeOutputOnly() {
	t.Revision.Kind, t.Revision.Limits.SourceKB, t.Revision.Defines = spec.OutputOnly, spec.OutputsKB, nil
}

// addGraders builds each language's submissions with its file of one of some names, and with the headers beside that.
// It reports whether there is any.
func (t task) addGraders(folder string, stems ...string) (found bool) {
	names := t.Tree.List(folder)
	for _, name := range names {
		language := languages[path.Ext(name)]
		if language == "" || !slices.Contains(stems, stem(name)) {
			continue
		}
		var grader spec.Program
		t.AddFile(&grader, path.Join(folder, name))
		for _, other := range names {
			isHeader := (language == "c" || language == "cpp") && (path.Ext(other) == ".h" || path.Ext(other) == ".hpp")
			// testlib.h is the manager's, and a submission has no use for it.
			if isHeader && other != "testlib.h" || language == "pascal" && strings.HasSuffix(other, "lib.pas") {
				t.AddFile(&grader, path.Join(folder, other))
			}
		}
		t.EditHarness(language, func(h *spec.Harness) { h.Files = grader.Files })
		t.Revision.SourceStem, found = t.Slug, true
	}
	return found
}

// group is a subtask with the indices of its tests.
type group struct {
	spec.Subtask
	tests []int
}

// arrange puts the tests into subtasks. One that is in several is there once for each, and is still run only once.
func (t task) arrange(tests []spec.Test, groups []group) {
	uses := map[int]int{}
	for _, g := range groups {
		for _, i := range g.tests {
			uses[i]++
		}
	}
	for i, test := range tests {
		if uses[i] == 0 {
			t.Revision.Tests = append(t.Revision.Tests, test)
		}
	}
	for _, g := range groups {
		if len(t.Revision.Tests)+len(g.tests) > spec.MaxTests {
			t.BadValue("", "subtasks", g.Name)
			return
		}
		for _, i := range g.tests {
			test := tests[i]
			test.Subtask = g.Name
			if uses[i] > 1 {
				test.Name = g.Name + "/" + test.Name
			}
			t.Revision.Tests = append(t.Revision.Tests, test)
		}
		t.Revision.Subtasks = append(t.Revision.Subtasks, g.Subtask)
		t.Revision.ShareOut(g.Name)
	}
}

// wholeGroup shares points out between all tests.
func wholeGroup(points spec.Score, count int) []group {
	whole := group{Subtask: spec.Subtask{Name: "all", Points: points, Aggregate: spec.Sum}}
	for i := range count {
		whole.tests = append(whole.tests, i)
	}
	return []group{whole}
}

// publishInputs gives an output-only task's inputs to its entrants.
func (t task) publishInputs() {
	for _, test := range t.Revision.Tests {
		if t.Revision.Kind.Traits().TakesOutputs() && test.Input.Hash != "" {
			t.Attach(strings.Replace(path.Base(test.Name), "output", "input", 1)+".txt", test.Input)
		}
	}
}
