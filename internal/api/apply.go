package api

import (
	"cmp"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/contest"
	"podium/internal/format/manifest"
	"podium/internal/format/sheet"
	"podium/internal/route"
	"podium/internal/transfer"
)

func init() {
	subject(func(a *api) {
		forms := transfer.Forms{Contest: formOf(a, contest.DefaultSettings), Task: formOf(a, func() contest.TaskSettings { return contest.TaskSettings{} })}
		handle(a, "POST /contests/apply", route.Staff, "Create or change a contest from a zip of podium.yaml and its packages, all or nothing",
			func(c *route.Call, options *transfer.ApplyOptions) (appliedReply, error) {
				upload, err := c.Upload(transfer.MaxUploadBytes)
				if err != nil {
					return appliedReply{}, err
				}
				applied, err := a.Transfer.Apply(c, c.User, upload, *options, forms)
				return appliedReply{applied.Slug, orEmpty(applied.Changes), each(applied.Notes, c.Language().Phrase)}, err
			}, takes("application/zip"))
		handle(a, "POST /contests/import/tasks", route.Staff, "Create a contest of the problems or challenges in a zip, all or nothing",
			func(c *route.Call, options *transfer.StartOptions) (startedReply, error) {
				return a.startContest(c, *options, forms)
			}, takes("application/zip"))
		handle(a, "POST /courses/import", route.Staff, "Create a course with the students of a roster, all or nothing", a.startCourse, takes("text/csv", xlsxType))
	})
}

type appliedReply struct {
	Slug     string            `json:"slug"`
	Changes  []transfer.Change `json:"changes"`
	Warnings []string          `json:"warnings"`
}

type startedReply struct {
	Slug      string   `json:"slug"`
	Tasks     int      `json:"tasks"`
	EntryCode string   `json:"entry_code,omitempty"`
	Notices   []string `json:"notices" doc:"What was left out, or became other than was asked."`
	Warnings  []string `json:"warnings"`
}

func (a *api) startContest(c *route.Call, options transfer.StartOptions, forms transfer.Forms) (startedReply, error) {
	upload, err := c.Upload(transfer.MaxUploadBytes)
	if err != nil {
		return startedReply{}, err
	}
	applied, err := a.CTFImport.Start(c, c.User, upload, options, forms)
	if err != nil {
		return startedReply{}, err
	}
	created, err := a.Contests.BySlug(c, applied.Slug)
	if err != nil {
		return startedReply{}, err
	}
	return startedReply{created.Slug, len(created.Tasks), created.EntryCode, each(applied.Surprises, c.Language().Phrase), each(applied.Notes, c.Language().Phrase)}, nil
}

func (a *api) startCourse(c *route.Call, options *transfer.CourseOptions) (transfer.StartedCourse, error) {
	upload, err := c.Upload(sheet.MaxBytes)
	if err != nil {
		return transfer.StartedCourse{}, err
	}
	_, parameters, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type"))
	options.Charset = cmp.Or(options.Charset, parameters["charset"])
	return transfer.StartCourse(c, a.Courses, c.User, upload, *options)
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
		if huma.Validate(schemas, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, body, &checked); len(checked.Errors) > 0 {
			return explainUnreadable(http.StatusUnprocessableEntity, "", checked.Errors)
		}
		return merge(fields, value, defaults())
	}
}
