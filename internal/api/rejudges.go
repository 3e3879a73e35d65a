package api

import (
	"podium/internal/db"
	"podium/internal/route"
	"podium/internal/submission"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/rejudges", route.Judge, "Judge some of a contest's programs again; nothing counts until it is applied",
			func(c *route.Call, request submission.RejudgeRequest) (submission.RejudgeSummary, error) {
				return startedRejudge(a.Submissions.RejudgeContest(c, c.Seat, request))
			})
		handleBody(a, "POST /problems/{problem}/rejudges", route.ProblemEditor, "Rejudge a problem outside contests and in those that the caller judges",
			func(c *route.Call, request submission.RejudgeRequest) (submission.RejudgeSummary, error) {
				return startedRejudge(a.Submissions.RejudgeProblem(c, c.User, c.Problem, request))
			})
		handle(a, "GET /contests/{contest}/rejudges", route.Observer, "List a contest's rejudges", func(c *route.Call, page *db.Page) (rejudgeList, error) {
			return listedRejudges(a.Submissions.ContestRejudges(c, c.Seat.ID, *page))
		})
		handle(a, "GET /problems/{problem}/rejudges", route.ProblemEditor, "List a problem's rejudges", func(c *route.Call, page *db.Page) (rejudgeList, error) {
			return listedRejudges(a.Submissions.ProblemRejudges(c, c.User, c.Problem.ID, *page))
		})
		handle(a, "GET /rejudges/{id}", route.SignedIn, "Read which verdicts and ranks a rejudge would change (jury)",
			func(c *route.Call, page *db.Page) (submission.RejudgePreview, error) {
				return a.Submissions.PreviewRejudge(c, c.User, c.ID("id"), *page)
			})
		handleBody(a, "POST /rejudges/{id}/apply", route.SignedIn, "Make all of a finished rejudge count (jury)", func(c *route.Call, _ nothing) (nothing, error) {
			return nothing{}, a.Submissions.ApplyRejudge(c, c.User, c.ID("id"))
		})
		handleBody(a, "POST /rejudges/{id}/discard", route.SignedIn, "Drop a rejudge (jury)", func(c *route.Call, _ nothing) (nothing, error) {
			return nothing{}, a.Submissions.DiscardRejudge(c, c.User, c.ID("id"))
		})
	})
}

func startedRejudge(rejudge *submission.Rejudge, err error) (submission.RejudgeSummary, error) {
	if err != nil {
		return submission.RejudgeSummary{}, err
	}
	return rejudge.Summary(), nil
}

type rejudgeList struct {
	Rejudges []submission.RejudgeSummary `json:"rejudges"`
	More
}

func listedRejudges(rejudges []*submission.Rejudge, next int64, err error) (rejudgeList, error) {
	return rejudgeList{each(rejudges, (*submission.Rejudge).Summary), moreAfter(next)}, err
}
