package api

import (
	"cmp"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/core/contest"
	"podium/internal/format/manifest"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
	"podium/internal/transfer/importing"
)

func init() {
	subject(func(a *api) {
		forms := importing.Forms{
			Contest: formOf(a, contest.DefaultSettings),
			Task:    formOf(a, func() contest.TaskSettings { return contest.TaskSettings{} }),
		}
		handle(a, "POST /contests/apply", route.Staff, "Create or change a contest from a zip of podium.yaml and its packages, all or nothing",
			func(c *route.Call, options *importing.ApplyOptions) (appliedReply, error) {
				upload, err := c.Upload(importing.MaxUploadBytes)
				if err != nil {
					return appliedReply{}, err
				}
				applied, err := a.Imports.Apply(c, c.User, upload, *options, forms)
				return appliedReply{applied.Slug, orEmpty(applied.Changes), each(applied.Notes, c.Language().Phrase)}, err
			}, takes("application/zip"))
		handle(a, "POST /contests/import/tasks", route.Staff, "Create a contest of the problems or challenges in a zip, all or nothing",
			func(c *route.Call, options *importing.StartOptions) (startedReply, error) {
				return a.startContest(c, *options, forms)
			}, takes("application/zip"))
		handle(a, "POST /courses/import", route.Staff, "Create a course with the students of a roster, all or nothing", a.startCourse,
			takes("text/csv", xlsxType))
	})
}

type appliedReply struct {
	Slug     string             `json:"slug"`
	Changes  []importing.Change `json:"changes"`
	Warnings []string           `json:"warnings"`
}

type startedReply struct {
	Slug      string   `json:"slug"`
	Tasks     int      `json:"tasks"`
	EntryCode string   `json:"entry_code,omitempty"`
	Notices   []string `json:"notices" doc:"What was left out, or became other than was asked."`
	Warnings  []string `json:"warnings"`
}

func (a *api) startContest(c *route.Call, options importing.StartOptions, forms importing.Forms) (startedReply, error) {
	upload, err := c.Upload(importing.MaxUploadBytes)
	if err != nil {
		return startedReply{}, err
	}
	applied, err := a.Imports.Start(c, c.User, upload, options, forms)
	if err != nil {
		return startedReply{}, err
	}
	created, err := a.Contests.BySlug(c, applied.Slug)
	if err != nil {
		return startedReply{}, err
	}
	return startedReply{
		created.Slug,
		len(created.Tasks),
		created.EntryCode,
		each(applied.Surprises, c.Language().Phrase),
		each(applied.Notes, c.Language().Phrase),
	}, nil
}

func (a *api) startCourse(c *route.Call, options *importing.CourseOptions) (importing.StartedCourse, error) {
	upload, err := c.Upload(sheet.MaxBytes)
	if err != nil {
		return importing.StartedCourse{}, err
	}
	_, parameters, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type"))
	options.Charset = cmp.Or(options.Charset, parameters["charset"])
	return a.Imports.StartCourse(c, c.User, upload, *options)
}

// formOf returns what checks fields as the body of a PATCH is checked, and merges them into a value.
func formOf[T any](a *api, defaults func() T) func(manifest.Fields, *T) error {
	schemas := a.huma.OpenAPI().Components.Schemas
	schema := patch[T]{}.Schema(schemas)
	schema.PrecomputeMessages()
	return func(fields manifest.Fields, value *T) error {
		if len(fields) == 0 {
			return nil
		}
		var body any
		if err := reencode(fields, &body); err != nil {
			return err
		}
		var checked huma.ValidateResult
		huma.Validate(schemas, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, body, &checked)
		if len(checked.Errors) > 0 {
			return explainUnreadable(http.StatusUnprocessableEntity, "", checked.Errors)
		}
		return merge(fields, value, defaults())
	}
}
