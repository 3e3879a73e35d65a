package api

import (
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"

	"podium/internal/authoring/editor"
	"podium/internal/authoring/reference"
	"podium/internal/core/problem"
	"podium/internal/format/kattis"
	"podium/internal/format/tree"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/markup"
)

// maxTypedBytes bounds a request that holds a statement, a test or a program as text.
const maxTypedBytes = 4 << 20

const problemPath = "/problems/{problem}"

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /problems/blank", route.Staff, "Start a problem that is solved by code",
			func(c *route.Call, blank editor.Blank) (problemSummary, error) {
				created, err := a.Editors.Create(c, c.User, blank)
				if err != nil {
					return problemSummary{}, err
				}
				return problemOfEditor(created), nil
			}, onlyOnce)
		limitChoices[editor.Blank](a, "kind", spec.BlankKinds())
		handle(a, "PUT /testlib", route.Admin, "Upload the testlib.h for every problem that has none",
			func(c *route.Call, _ *nothing) (spec.Blob, error) {
				upload, err := c.Upload(problem.MaxTestlibBytes)
				if err != nil {
					return spec.Blob{}, err
				}
				header, err := a.Problems.SetTestlib(c, upload)
				if err != nil {
					return header, err
				}
				return header, a.References.RetryBrokenCheckers(c, c.User)
			}, takes("application/octet-stream"))
		a.statementRoutes()
		a.testRoutes()
		a.programRoutes()
		a.solutionRoutes()
		a.revisionRoutes()
	})
}

type nameQuery struct {
	Name string `query:"name" required:"true" maxLength:"1024"`
}

// onProblem puts the path of a problem into a pattern such as "PUT /checker".
func onProblem(pattern string) string { return strings.Replace(pattern, " ", " "+problemPath, 1) }

// withEditor gives a handler the editor of the route's problem.
func withEditor[I, O any](a *api, run func(*route.Call, *editor.Editor, I) (O, error)) func(*route.Call, I) (O, error) {
	return func(c *route.Call, input I) (none O, err error) {
		e, err := a.Editors.Edit(c.User, c.Problem)
		if err != nil {
			return none, err
		}
		return run(c, e, input)
	}
}

// changing makes a handler reply with the problem as its change has left it.
func changing[I any](a *api, change func(*route.Call, *editor.Editor, I) error) func(*route.Call, I) (problemSummary, error) {
	return withEditor(a, func(c *route.Call, e *editor.Editor, input I) (problemSummary, error) {
		err := change(c, e, input)
		return problemOfEditor(e.Problem), err
	})
}

// editBody registers a change to a problem that takes JSON.
func editBody[B any](a *api, pattern, summary string, change func(*route.Call, *editor.Editor, B) error, options ...option) {
	handleBody(a, onProblem(pattern), route.ProblemEditor, summary, changing(a, change),
		append(options, bodyLimit(maxTypedBytes), valueLimit(5*spec.MaxTests))...)
}

// editQuery registers a change to a problem that takes a query string.
func editQuery[Q any](a *api, pattern, summary string, change func(*route.Call, *editor.Editor, *Q) error, options ...option) {
	handle(a, onProblem(pattern), route.ProblemEditor, summary, changing(a, change), options...)
}

// editUpload registers a change to a problem that takes a file as its body.
func editUpload[Q any](a *api, pattern, summary string, limit int64, change func(*route.Call, *editor.Editor, *Q, io.Reader) error) {
	editQuery(a, pattern, summary, func(c *route.Call, e *editor.Editor, query *Q) error {
		upload, err := c.Upload(limit)
		if err != nil {
			return err
		}
		return change(c, e, query, upload)
	}, takes("application/octet-stream"))
}

// editorFile registers the download of a file that only a problem's editors may see.
func editorFile(a *api, pattern, summary string, find func(*route.Call, *editor.Editor) (spec.File, error)) {
	stream(a, onProblem(pattern), route.ProblemEditor, summary, "*/*", func(c *route.Call) error {
		file, err := withEditor(a, func(c *route.Call, e *editor.Editor, _ nothing) (spec.File, error) { return find(c, e) })(c, nothing{})
		if err != nil {
			return err
		}
		return c.ServeBlob(file)
	})
}

type previewReply struct {
	HTML string `json:"html"`
}

func (a *api) statementRoutes() {
	editBody(a, "PUT /statements/{language}", "Write the statement in one language",
		func(c *route.Call, e *editor.Editor, text editor.Text) error {
			return e.SetStatement(c, c.Path("language"), text)
		})
	editQuery(a, "DELETE /statements/{language}", "Remove the statement in one language",
		func(c *route.Call, e *editor.Editor, _ *nothing) error {
			return e.RemoveStatement(c, c.Path("language"))
		})
	editUpload(a, "PUT /statements/{language}/pdf", "Upload a statement as a PDF", editor.MaxFileBytes,
		func(c *route.Call, e *editor.Editor, _ *nothing, upload io.Reader) error {
			return e.SetPDF(c, c.Path("language"), upload)
		})
	editQuery(a, "DELETE /statements/{language}/pdf", "Remove a statement's PDF", func(c *route.Call, e *editor.Editor, _ *nothing) error {
		return e.RemovePDF(c, c.Path("language"))
	})
	handleBody(a, onProblem("POST /preview"), route.ProblemEditor, "Render a statement without saving it",
		func(c *route.Call, text editor.Text) (previewReply, error) {
			files := prefix + "/problems/" + c.Problem.Slug + "/files/"
			return previewReply{
				string(markup.Render(text.Markdown, func(name string) string { return files + (&url.URL{Path: "/" + name}).EscapedPath()[1:] })),
			}, nil
		}, bodyLimit(maxTypedBytes))
	editUpload(a, "POST /attachments", "Attach a picture or a file to the statement", editor.MaxFileBytes,
		func(c *route.Call, e *editor.Editor, file *nameQuery, upload io.Reader) error {
			return e.Attach(c, file.Name, upload)
		})
	editQuery(a, "DELETE /attachments", "Remove an attachment",
		func(c *route.Call, e *editor.Editor, file *nameQuery) error { return e.Detach(c, file.Name) })
	editBody(a, "POST /attachments/inputs", "Attach the inputs of an output-only problem as inputs.zip",
		func(c *route.Call, e *editor.Editor, _ nothing) error {
			return e.AttachInputs(c)
		})
}

type uploadQuery struct {
	editor.Destination
	tree.Options
}

type testPlace struct {
	Sample  bool       `json:"sample"`
	Subtask string     `json:"subtask"`
	Shown   spec.Shown `json:"shown"`
}

type testChange struct {
	editor.TestChange
	Expected expectation[testPlace] `json:"expected,omitempty"`
}

func (a *api) testRoutes() {
	handle(a, onProblem("POST /tests"), route.ProblemEditor, "Upload inputs, answers and zips of them, as one revision",
		withEditor(a, func(c *route.Call, e *editor.Editor, query *uploadQuery) (editor.Uploaded, error) {
			kind, parameters, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type"))
			if kind != "multipart/form-data" || parameters["boundary"] == "" {
				return editor.Uploaded{}, fault.Invalid("invalid_request", "Send the tests as the files of a multipart/form-data body.")
			}
			upload, err := c.Upload(editor.MaxUploadBytes)
			if err != nil {
				return editor.Uploaded{}, err
			}
			return e.UploadTests(c, multipart.NewReader(upload, parameters["boundary"]), query.Destination, query.Options)
		}), takes("multipart/form-data"))
	editBody(a, "PUT /tests", "Write one small test",
		func(c *route.Call, e *editor.Editor, test editor.TypedTest) error { return e.WriteTest(c, test) }, onlyOnce)
	editBody(a, "PATCH /tests", "Move, mark or remove tests", func(c *route.Call, e *editor.Editor, change testChange) error {
		return e.ChangeTests(c, change.TestChange, func(test spec.Test) error {
			return checkExpected(change.Expected, testPlace{test.Sample, test.Subtask, test.Shown})
		})
	})
	editorFile(a, "GET /tests/{name...}", "Download a test's NAME.in or NAME.ans", func(c *route.Call, e *editor.Editor) (spec.File, error) {
		return e.TestFile(c, c.Path("name"))
	})
	editBody(a, "POST /subtasks", "Add or change a subtask", func(c *route.Call, e *editor.Editor, change editor.SubtaskChange) error {
		return e.SetSubtask(c, change)
	})
	editQuery(a, "DELETE /subtasks", "Remove a subtask and keep its tests", func(c *route.Call, e *editor.Editor, subtask *nameQuery) error {
		return e.RemoveSubtask(c, subtask.Name)
	})
}

func (a *api) programRoutes() {
	editBody(a, "PUT /checker", "Set the checker; a program is then tried",
		func(c *route.Call, e *editor.Editor, change editor.CheckerChange) error {
			return e.SetChecker(c, change)
		})
	editBody(a, "POST /checker/try", "Try the checker on right and wrong answers", func(c *route.Call, e *editor.Editor, _ nothing) error {
		return a.References.TryChecker(c, c.User, e.Problem)
	})
	editBody(a, "PUT /interactor", "Set the interactor", func(c *route.Call, e *editor.Editor, change editor.InteractorChange) error {
		return e.SetInteractor(c, change)
	})
	editBody(a, "PUT /harness/{language}", "Set the starter and hidden code of a language",
		func(c *route.Call, e *editor.Editor, texts editor.HarnessTexts) error {
			return e.SetHarness(c, c.Path("language"), texts)
		})
	editUpload(a, "POST /programs/{owner}", "Add a file to the owner: checker, interactor, or a language's graders",
		editor.MaxProgramFileBytes, func(c *route.Call, e *editor.Editor, file *nameQuery, upload io.Reader) error {
			return e.AddFile(c, c.Path("owner"), file.Name, upload)
		})
	editQuery(a, "DELETE /programs/{owner}", "Remove a file of a program", func(c *route.Call, e *editor.Editor, file *nameQuery) error {
		return e.RemoveFile(c, c.Path("owner"), file.Name)
	})
	editorFile(a, "GET /programs/{owner}/{name...}", "Download a file of a program", func(c *route.Call, e *editor.Editor) (spec.File, error) {
		return e.File(c, c.Path("owner"), c.Path("name"))
	})
}

type solutionQuery struct {
	Name     string `query:"name" required:"true" maxLength:"200"`
	Expected string `query:"expected" default:"accepted"`
	tree.Names
}

type typedSolution struct {
	Name     string `json:"name" maxLength:"200"`
	Expected string `json:"expected" doc:"accepted, partially_accepted, wrong_answer, time_limit_exceeded, run_time_error or rejected."`
	Source   string `json:"source"`
}

type solutionList struct {
	Solutions []reference.SolutionRuns `json:"solutions"`
}

type runBody struct {
	Worker int64 `json:"worker,omitempty" doc:"The id of the only worker that is to run them."`
}

type runReply struct {
	Started int `json:"started"`
}

func (a *api) solutionRoutes() {
	handle(a, onProblem("GET /solutions"), route.ProblemEditor, "List the reference solutions with their latest runs",
		func(c *route.Call, _ *nothing) (solutionList, error) {
			table, err := a.References.SolutionTable(c, c.Problem)
			return solutionList{table}, err
		})
	editUpload(a, "POST /solutions", "Upload a reference solution and run it", editor.MaxProgramFileBytes,
		func(c *route.Call, e *editor.Editor, query *solutionQuery, upload io.Reader) error {
			return e.AddSolution(c, query.Name, query.Expected, upload, query.Names)
		})
	editBody(a, "PUT /solutions", "Write a reference solution and run it", func(c *route.Call, e *editor.Editor, typed typedSolution) error {
		return e.AddSolution(c, typed.Name, typed.Expected, strings.NewReader(typed.Source), tree.Names{})
	})
	editQuery(a, "DELETE /solutions", "Remove a reference solution by its path",
		func(c *route.Call, e *editor.Editor, solution *nameQuery) error {
			return e.RemoveSolution(c, solution.Name)
		})
	handleBody(a, onProblem("POST /solutions/run"), route.ProblemEditor, "Run all of a problem's reference solutions",
		func(c *route.Call, body runBody) (runReply, error) {
			started, err := a.References.RunSolutions(c, c.User, c.Problem, c.Problem.Solutions, body.Worker)
			return runReply{started}, err
		})
	handleBody(a, "POST /contests/{contest}/solutions/run", route.Judge, "Run the reference solutions of every task",
		func(c *route.Call, body runBody) (runReply, error) {
			started, err := a.References.RunContestSolutions(c, c.Seat, body.Worker)
			return runReply{started}, err
		})
	handle(a, "GET /contests/{contest}/solutions", route.Observer, "List every task's reference solutions with their latest runs",
		func(c *route.Call, _ *nothing) (taskSolutionList, error) {
			tasks, err := a.References.ContestSolutions(c, c.Seat)
			return taskSolutionList{tasks}, err
		})
}

type taskSolutionList struct {
	Tasks []reference.TaskSolutions `json:"tasks"`
}

type revisionList struct {
	Revisions []problem.Change `json:"revisions"`
	More
}

func (a *api) revisionRoutes() {
	handle(a, onProblem("GET /judging"), route.ProblemEditor, "Read the present revision, and what the setter should know of it",
		withEditor(a, func(c *route.Call, e *editor.Editor, _ *nothing) (editor.Status, error) {
			return e.Status(c, c.Language())
		}))
	handle(a, onProblem("GET /revisions"), route.ProblemEditor, "List a problem's revisions",
		func(c *route.Call, page *db.Page) (revisionList, error) {
			changes, next, err := a.Problems.History(c, c.Problem, *page)
			return revisionList{changes, moreAfter(next)}, err
		})
	editBody(a, "POST /revisions/{id}/restore", "Judge as an earlier revision did",
		func(c *route.Call, e *editor.Editor, _ nothing) error { return e.Restore(c, c.ID("id")) })
	editQuery(a, "DELETE /warnings", "Dismiss the warnings of the import",
		func(c *route.Call, e *editor.Editor, _ *nothing) error { return e.DismissWarnings(c) })
	stream(a, onProblem("GET /export"), route.ProblemEditor, "Download a problem as a Kattis package", "application/zip",
		func(c *route.Call) error {
			version := kattis.Version(cmp.Or(c.Query("version"), string(kattis.Current)))
			e, err := a.Editors.Edit(c.User, c.Problem)
			if err == nil {
				_, err = e.ExportWarnings(c, version)
			}
			if err != nil {
				return err
			}
			c.Download(c.Problem.Slug+".zip", "application/zip")
			return e.Export(c, c.Writer, version)
		}, parameter("query", "version", "2025-09, the default, or legacy, which DOMjudge reads."))
}
