package api

import (
	"io"

	"podium/internal/authoring/editor"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

type validatorQuery struct {
	Name       string `query:"name" required:"true" maxLength:"200"`
	Convention string `query:"convention" default:"testlib" enum:"testlib,kattis,cms"`
}

func init() {
	subject(func(a *api) {
		editUpload(a, "POST /validators", "Upload an input validator and run it", editor.MaxProgramFileBytes,
			func(c *route.Call, e *editor.Editor, query *validatorQuery, upload io.Reader) error {
				return e.AddValidator(c, query.Name, spec.Convention(query.Convention), upload)
			})
		editQuery(a, "DELETE /validators", "Remove an input validator by its path",
			func(c *route.Call, e *editor.Editor, validator *nameQuery) error {
				return e.RemoveValidator(c, validator.Name)
			})
		editBody(a, "POST /prepare", "Run the generators or the validators again",
			func(c *route.Call, e *editor.Editor, _ nothing) error {
				return a.References.Prepare(c, c.User, e.Problem)
			})
	})
}
