package api

import (
	"podium/internal/authoring/editor"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

// editPatch registers the PATCH of a part of a problem, which read takes from its present revision.
func editPatch[T any](
	a *api, pattern, summary string, read func(*route.Call, *spec.Revision) (T, error), write func(*route.Call, *editor.Editor, T) error,
	options ...option,
) {
	handlePatch(a, onProblem(pattern), route.ProblemEditor, summary,
		func(c *route.Call) (none T, err error) {
			revision, err := a.Problems.Revision(c, c.Problem.RevisionID)
			if err != nil {
				return none, err
			}
			return read(c, revision)
		},
		func(c *route.Call, part T) error {
			_, err := changing(a, write)(c, part)
			return err
		}, append(options, bodyLimit(2*maxTypedBytes))...)
}

func init() {
	subject(func(a *api) {
		editPatch(a, "PATCH /statements/{language}", "Change the text or the title of the statement in one language",
			func(c *route.Call, _ *spec.Revision) (editor.Text, error) {
				return editor.TextOf(c.Problem, c.Path("language")), nil
			},
			func(c *route.Call, e *editor.Editor, text editor.Text) error {
				return e.SetStatement(c, c.Path("language"), text)
			})
		editPatch(a, "PATCH /checker", "Change a part of the checker",
			func(_ *route.Call, revision *spec.Revision) (editor.CheckerChange, error) {
				return a.Editors.CheckerOf(revision)
			},
			func(c *route.Call, e *editor.Editor, change editor.CheckerChange) error {
				return e.SetChecker(c, change)
			})
		editPatch(a, "PATCH /interactor", "Change a part of the interactor",
			func(_ *route.Call, revision *spec.Revision) (editor.InteractorChange, error) {
				return a.Editors.InteractorOf(revision)
			},
			func(c *route.Call, e *editor.Editor, change editor.InteractorChange) error {
				return e.SetInteractor(c, change)
			})
		editPatch(a, "PATCH /harness/{language}", "Change the starter or the hidden code of a language",
			func(c *route.Call, revision *spec.Revision) (editor.HarnessTexts, error) {
				harness := revision.Harness[c.Path("language")]
				return editor.HarnessTexts{Starter: harness.Starter, Before: harness.Before, After: harness.After}, nil
			},
			func(c *route.Call, e *editor.Editor, texts editor.HarnessTexts) error {
				return e.SetHarness(c, c.Path("language"), texts)
			})
		editPatch(a, "PATCH /subtasks", "Change a part of a subtask",
			func(c *route.Call, revision *spec.Revision) (editor.SubtaskChange, error) {
				return editor.SubtaskOf(revision, c.Query("name"))
			},
			func(c *route.Call, e *editor.Editor, change editor.SubtaskChange) error {
				change.Was = c.Query("name")
				return e.SetSubtask(c, change)
			}, parameter("query", "name", "The subtask's present name."))
	})
}
