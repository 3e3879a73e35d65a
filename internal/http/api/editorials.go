package api

import (
	"io"

	"podium/internal/authoring/editor"
	"podium/internal/core/problem"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

func init() {
	subject(func(a *api) {
		a.editorialReaders(problemPath, route.ProblemReader, func(c *route.Call) (problem.Editorial, error) {
			return a.Contests.EditorialOf(c, c.User, c.Problem)
		})
		a.editorialReaders("/contests/{contest}/tasks/{label}", route.Reader, func(c *route.Call) (problem.Editorial, error) {
			return a.Tasks.Editorial(c, c.Seat, c.Path("label"))
		})
		editUpload(a, "POST /editorial", "Upload a file of the editorial", editor.MaxFileBytes,
			func(c *route.Call, e *editor.Editor, file *nameQuery, upload io.Reader) error {
				return e.AddToEditorial(c, file.Name, upload)
			})
		editQuery(a, "DELETE /editorial", "Remove a file of the editorial", func(c *route.Call, e *editor.Editor, file *nameQuery) error {
			return e.RemoveFromEditorial(c, file.Name)
		})
		editPatch(a, "PATCH /editorial/files/{name...}", "Write a text of the editorial",
			func(c *route.Call, _ *spec.Revision) (text editorialText, err error) {
				text.Markdown, err = a.Problems.EditorialText(c.Problem.Editorial, c.Path("name"))
				return text, err
			},
			func(c *route.Call, e *editor.Editor, text editorialText) error {
				return e.WriteEditorial(c, c.Path("name"), text.Markdown)
			})
	})
}

type editorialText struct {
	Markdown string `json:"markdown,omitempty"`
}

type editorialFiles struct {
	Files []spec.File `json:"files"`
}

func (a *api) editorialReaders(subject string, access route.Access, open func(*route.Call) (problem.Editorial, error)) {
	handle(a, "GET "+subject+"/editorial", access, "List the editorial's files, once the problem is no longer in use",
		func(c *route.Call, _ *nothing) (editorialFiles, error) {
			editorial, err := open(c)
			return editorialFiles{orEmpty([]spec.File(editorial))}, err
		})
	stream(a, "GET "+subject+"/editorial/files/{name...}", access, "Download a file of the editorial", "*/*", func(c *route.Call) error {
		editorial, err := open(c)
		if err != nil {
			return err
		}
		file, err := editorial.File(c.Path("name"))
		if err != nil {
			return err
		}
		return c.ServeBlob(file)
	})
}
