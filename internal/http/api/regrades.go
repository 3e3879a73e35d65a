package api

import (
	"podium/internal/http/route"
	"podium/internal/store/db"
	"podium/internal/teaching/grading"
)

func init() {
	const regrade = "POST /contests/{contest}/submissions/{id}/regrade"
	subject(func(a *api) {
		handleBody(a, regrade, route.Participant, "Ask that one's homework be looked at again",
			func(c *route.Call, body regradeText) (nothing, error) {
				return nothing{}, a.Grading.AskRegrade(c, c.Seat, c.ID("id"), body.Text)
			})
		handleBody(a, regrade+"/answer", route.Grader, "Answer a request for a regrade", func(c *route.Call, body regradeText) (nothing, error) {
			return nothing{}, a.Grading.AnswerRegrade(c, c.Seat, c.ID("id"), body.Text)
		})
		handle(a, "GET /contests/{contest}/regrades", route.Observer, "List the requests for a regrade, oldest first",
			func(c *route.Call, query *regradeQuery) (regradeList, error) {
				found, next, err := a.Grading.Regrades(c, c.Seat.Contest, query.Answered, query.Page)
				return regradeList{orEmpty(found), moreAfter(next)}, err
			})
	})
}

type regradeText struct {
	Text string `json:"text"`
}

type regradeQuery struct {
	Answered bool `query:"answered" doc:"Those that have been answered, in place of the open ones."`
	db.Page
}

type regradeList struct {
	Regrades []grading.Regrade `json:"regrades"`
	More
}
