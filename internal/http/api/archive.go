package api

import (
	"podium/internal/core/submission"
	"podium/internal/http/route"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /archive/problems", route.Anyone, "List the public problems", a.listArchive)
		handle(a, "GET /archive/tags", route.Anyone, "List the tags of the public problems", func(c *route.Call, _ *nothing) (tagList, error) {
			tags, err := a.Archive.Tags(c)
			return tagList{orEmpty(tags)}, err
		})
		handle(a, "GET /archive/status", route.Anyone, "List the submissions in the archive, newest first", a.listStatus)
		handle(a, "GET /archive/ranking", route.Anyone, "Read the site's ranking", func(c *route.Call, page *db.Page) (rankingPage, error) {
			ranking, next, err := a.Archive.Ranking(c, c.User, *page)
			return rankingPage{ranking, moreAfter(next)}, err
		})
		handle(a, "GET /archive/users/{name}", route.Anyone, "Read what a user has done in the archive",
			func(c *route.Call, _ *nothing) (archive.Profile, error) {
				return a.Archive.Profile(c, c.User, c.Language(), c.Path("name"))
			})
		handle(a, "GET /problems/{problem}/statistics", route.ProblemReader,
			"Count a problem's verdicts and languages in the archive, and list the fastest",
			func(c *route.Call, _ *nothing) (archive.Statistics, error) {
				return a.Archive.Statistics(c, c.Language(), c.Problem)
			})
		handleCode(a, "POST /problems/{problem}/submissions", route.ProblemSolver, "Submit outside any contest", a.submitToArchive,
			parameter("header", "Idempotency-Key", "Makes a repeat of the request return the first submission."), zipCharset)
	})
}

type archiveQuery struct {
	archive.Filter
	db.Page
}

type archivePage struct {
	archive.Listing
	More
}

func (a *api) listArchive(c *route.Call, query *archiveQuery) (archivePage, error) {
	listing, next, err := a.Archive.List(c, c.User, c.Language(), query.Filter, query.Page)
	return archivePage{listing, moreAfter(next)}, err
}

type tagList struct {
	Tags []archive.Tag `json:"tags"`
}

type statusQuery struct {
	archive.StatusFilter
	db.Page
}

type statusPage struct {
	Submissions []archive.Line `json:"submissions"`
	More
}

func (a *api) listStatus(c *route.Call, query *statusQuery) (statusPage, error) {
	lines, next, err := a.Archive.Status(c, c.Language(), query.StatusFilter, query.Page)
	return statusPage{lines, moreAfter(next)}, err
}

type rankingPage struct {
	archive.Ranking
	More
}

type archiveSubmitBody struct {
	Code
	Sheet
	Flag string `json:"flag,omitempty" doc:"In place of code, for a challenge. Blanks around it are ignored."`
}

func (a *api) submitToArchive(c *route.Call, body archiveSubmitBody) (submission.View, error) {
	request, err := body.request(c)
	if err != nil {
		return submission.View{}, err
	}
	request.Flag = body.Flag
	body.addTo(&request)
	return a.Archive.Submit(c, c.User, c.Problem, request)
}
