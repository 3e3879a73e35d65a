package api

import (
	"podium/internal/core/rejudge"
	"podium/internal/http/route"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/rejudges", route.Judge,
			"Judge some of a contest's programs again; nothing counts until it is applied",
			func(c *route.Call, request rejudge.Request) (rejudge.Summary, error) {
				return startedRejudge(a.Rejudges.StartInContest(c, c.Seat, request))
			}, onlyOnce)
		handleBody(a, "POST /problems/{problem}/rejudges", route.ProblemEditor,
			"Rejudge a problem outside contests and in those that the caller judges",
			func(c *route.Call, request rejudge.Request) (rejudge.Summary, error) {
				return startedRejudge(a.Rejudges.StartForProblem(c, c.User, c.Problem, request))
			}, onlyOnce)
		handle(a, "GET /contests/{contest}/rejudges", route.Observer, "List a contest's rejudges",
			func(c *route.Call, page *db.Page) (rejudgeList, error) {
				return listedRejudges(a.Rejudges.OfContest(c, c.Seat.ID, *page))
			})
		handle(a, "GET /problems/{problem}/rejudges", route.ProblemEditor, "List a problem's rejudges",
			func(c *route.Call, page *db.Page) (rejudgeList, error) {
				return listedRejudges(a.Rejudges.OfProblem(c, c.User, c.Problem.ID, *page))
			})
		handle(a, "GET /rejudges/{id}", route.SignedIn, "Read which verdicts and ranks a rejudge would change (jury)",
			func(c *route.Call, page *db.Page) (rejudge.Preview, error) {
				return a.Rejudges.Preview(c, c.User, c.ID("id"), *page)
			})
		handleBody(a, "POST /rejudges/{id}/apply", route.SignedIn, "Make all of a finished rejudge count (jury)",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Rejudges.Apply(c, c.User, c.ID("id"), c.Query(fault.Force) == "true")
			}, parameter("query", fault.Force, "true applies it although the judging has changed since it ran."))
		handleBody(a, "POST /rejudges/{id}/discard", route.SignedIn, "Drop a rejudge (jury)", func(c *route.Call, _ nothing) (nothing, error) {
			return nothing{}, a.Rejudges.Discard(c, c.User, c.ID("id"))
		})
	})
}

func startedRejudge(started *rejudge.Rejudge, err error) (rejudge.Summary, error) {
	if err != nil {
		return rejudge.Summary{}, err
	}
	return started.Summary(), nil
}

type rejudgeList struct {
	Rejudges []rejudge.Summary `json:"rejudges"`
	More
}

func listedRejudges(rejudges []*rejudge.Rejudge, next int64, err error) (rejudgeList, error) {
	return rejudgeList{each(rejudges, (*rejudge.Rejudge).Summary), moreAfter(next)}, err
}
