package api

import (
	"cmp"
	"io"
	"mime"

	"podium/internal/core/enrolment"
	"podium/internal/format/sheet"
	"podium/internal/format/teamlist"
	"podium/internal/http/route"
	"podium/internal/teaching/course"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

func init() {
	const roster, list = "POST /courses/{course}/roster", "POST /contests/{contest}/entrants/import"
	tables, lists := takes("text/csv", xlsxType), takes("text/csv", xlsxType, "application/json", "application/yaml", "application/zip")
	subject(func(a *api) {
		handle(a, roster, route.CourseTeacher, "Import a roster, all or none", a.importRoster, tables)
		handle(a, roster+"/columns", route.CourseTeacher, "Say what an import would take each column of a roster for",
			surveying(sheet.MaxBytes, course.SurveyRoster), tables)
		handle(a, list, route.Judge, "Enter the teams of a list, and make their accounts", a.importEntrants, lists)
		handle(a, "GET /contests/{contest}/entrants/import", route.Judge, "Follow one's own import of a list",
			func(c *route.Call, _ *nothing) (enrolment.ImportProgress, error) {
				return a.Enrolment.ImportProgress(c.Seat, c.Language())
			})
		handle(a, list+"/columns", route.Judge, "Say what an import would take each column of a list for",
			surveying(teamlist.MaxBytes, teamlist.Survey), lists)
	})
}

// uploadedTable returns the request's body. Its content type gives the options a charset that they lack.
func uploadedTable(c *route.Call, limit int64, options *sheet.Options) (io.Reader, error) {
	_, parameters, _ := mime.ParseMediaType(c.Request.Header.Get("Content-Type"))
	options.Charset = cmp.Or(options.Charset, parameters["charset"])
	return c.Upload(limit)
}

func surveying(
	limit int64, survey func(io.Reader, sheet.Options) (sheet.Layout, error),
) func(*route.Call, *sheet.Options) (sheet.Layout, error) {
	return func(c *route.Call, options *sheet.Options) (sheet.Layout, error) {
		upload, err := uploadedTable(c, limit, options)
		if err != nil {
			return sheet.Layout{}, err
		}
		return survey(upload, *options)
	}
}

func (a *api) importRoster(c *route.Call, options *course.RosterOptions) (course.RosterOutcome, error) {
	upload, err := uploadedTable(c, sheet.MaxBytes, &options.Options)
	if err != nil {
		return course.RosterOutcome{}, err
	}
	return a.Courses.ImportRoster(c, c.Course, upload, *options)
}

type importEntrantsQuery struct {
	Name string `query:"name" doc:"The file's name, by which CLICS groups and organisations are told from teams."`
	sheet.Options
	enrolment.ListOptions
}

func (a *api) importEntrants(c *route.Call, query *importEntrantsQuery) (enrolment.Enrolment, error) {
	if err := teamlist.CheckName(query.Name); err != nil {
		return enrolment.Enrolment{}, err
	}
	upload, err := uploadedTable(c, teamlist.MaxBytes, &query.Options)
	if err != nil {
		return enrolment.Enrolment{}, err
	}
	list, err := teamlist.Read(upload, query.Options)
	if err != nil {
		return enrolment.Enrolment{}, err
	}
	return a.Enrolment.Enrol(c, c.Seat, list, query.ListOptions)
}
