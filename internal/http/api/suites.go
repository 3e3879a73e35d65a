package api

import (
	"io"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/format/tree"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

type suiteFileQuery struct {
	Name string `query:"name" required:"true" maxLength:"1024"`
	tree.Names
}

type listConfirmation struct {
	Submission int64 `json:"submission" doc:"The run of a solution, from the suite's trials."`
}

type trialList struct {
	Trials []reference.Trial `json:"trials"`
}

func init() {
	subject(func(a *api) {
		editPatch(a, "PATCH /suite", "Change how a suite's tests are run, and what is handed in",
			func(_ *route.Call, revision *spec.Revision) (spec.SuiteSettings, error) {
				suite, err := editor.SuiteOf(revision)
				return suite.SuiteSettings, err
			},
			func(c *route.Call, e *editor.Editor, settings spec.SuiteSettings) error {
				return e.SetSuite(c, settings)
			})
		editUpload(a, "POST /suite/files", "Add a file to a suite's project, or all those of a zip", spec.MaxSuiteBytes,
			func(c *route.Call, e *editor.Editor, file *suiteFileQuery, upload io.Reader) error {
				return e.AddSuiteFile(c, file.Name, upload, file.Names)
			})
		editQuery(a, "DELETE /suite/files", "Remove a file of a suite's project",
			func(c *route.Call, e *editor.Editor, file *nameQuery) error { return e.RemoveSuiteFile(c, file.Name) })
		editorFile(a, "GET /suite/files/{name...}", "Download a file of a suite's project",
			func(c *route.Call, e *editor.Editor) (spec.File, error) { return e.SuiteFile(c, c.Path("name")) })
		handle(a, onProblem("GET /suite/trials"), route.ProblemEditor, "List what each solution's latest run has found in a suite",
			func(c *route.Call, _ *nothing) (trialList, error) {
				trials, err := a.References.Trials(c, c.Problem)
				return trialList{append([]reference.Trial{}, trials...)}, err
			})
		editBody(a, "POST /suite/list", "Fix a suite's list of tests as a trial has found it",
			func(c *route.Call, e *editor.Editor, body listConfirmation) error {
				return e.ConfirmList(c, body.Submission)
			})
	})
}
