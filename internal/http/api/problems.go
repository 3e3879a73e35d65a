package api

import (
	"podium/internal/authoring/editor"
	"podium/internal/core/problem"
	"podium/internal/format/tree"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/transfer/importing"
)

func init() {
	subject(func(a *api) {
		handle(a, "POST /problems/import", route.Staff, "Import the problems in a package, all or none", a.importProblems,
			takes("application/zip"))
		handle(a, "POST /contests/{contest}/tasks/import", route.Judge, "Import the problems in a package as tasks, all or none",
			a.importProblems, takes("application/zip"))
		handle(a, "GET /problems", route.Staff, "List the problems that the caller may change", a.listProblems)
		handle(a, "GET /problems/{problem}", route.ProblemReader, "Read a problem", a.readProblem)
		handleBody(a, "PATCH /problems/{problem}", route.ProblemEditor, "Change a problem; a change to its judging makes a new revision",
			a.updateProblem)
		stream(a, "GET /problems/{problem}/files/{name...}", route.ProblemReader, "Download an attachment, a PDF statement or a sample", "*/*",
			func(c *route.Call) error { return a.serveProblemFile(c, c.Problem) })
	})
}

type problemSummary struct {
	Slug     string    `json:"slug"`
	Title    string    `json:"title"`
	Kind     spec.Kind `json:"kind"`
	Public   bool      `json:"public"`
	Ready    bool      `json:"ready" doc:"False while the time limit is being derived, or the problem is unfinished. Submissions wait meanwhile."`
	Warnings []string  `json:"warnings,omitempty" doc:"What the package held and Podium could not honour."`
}

func problemOfEditor(p *problem.Problem) problemSummary {
	return problemSummary{p.Slug, p.Title, p.Kind, p.Public, p.Ready, p.Warnings}
}

type problemList struct {
	Problems []problemSummary `json:"problems"`
	More
}

type importQuery struct {
	Name    string `query:"name" maxLength:"200" doc:"The archive's file name, which gives the slug of a package that has none."`
	Replace bool   `query:"replace" doc:"A package replaces the task, or one's own problem, of the same slug or title."`
	tree.Options
}

func (a *api) importProblems(c *route.Call, query *importQuery) (problemList, error) {
	upload, err := c.Upload(importing.MaxUploadBytes)
	if err != nil {
		return problemList{}, err
	}
	problems, err := a.Imports.ImportProblems(c, c.User, c.Seat, query.Name, upload, query.Options, query.Replace)
	return problemList{Problems: each(problems, problemOfEditor)}, err
}

func (a *api) listProblems(c *route.Call, query *searchQuery) (problemList, error) {
	problems, next, err := a.Problems.Editable(c, c.User, query.Search, query.Page)
	return problemList{each(problems, problemOfEditor), moreAfter(next)}, err
}

type problemReply struct {
	Slug   string `json:"slug"`
	Public bool   `json:"public"`
	Ready  bool   `json:"ready"`
	problem.Sheet
}

func (a *api) readProblem(c *route.Call, _ *nothing) (problemReply, error) {
	sheet, err := a.Problems.Sheet(c, c.Problem)
	return problemReply{c.Problem.Slug, c.Problem.Public, c.Problem.Ready, sheet}, err
}

func (a *api) updateProblem(c *route.Call, body patch[editor.Settings]) (problemSummary, error) {
	updated, err := a.Editors.Configure(c, c.User, c.Problem, func(settings *editor.Settings) error {
		return merge(body, settings, editor.Settings{Kind: settings.Kind, Limits: settings.Limits})
	})
	return problemOfEditor(updated), err
}

func (a *api) serveProblemFile(c *route.Call, p *problem.Problem) error {
	file, err := a.Problems.PublicFile(c, p, c.Path("name"))
	if err != nil {
		return err
	}
	return c.ServeBlob(file)
}
