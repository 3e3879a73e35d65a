package api

import (
	"podium/internal/core/testrun"
	"podium/internal/http/route"
)

func init() {
	subject(func(a *api) {
		handleCode(a, "POST /problems/{problem}/runs", route.ProblemSolver, "Try a program on the samples or an input, without submitting it",
			func(c *route.Call, body TrialBody) (testrun.View, error) {
				request, err := body.run(c)
				if err != nil {
					return testrun.View{}, err
				}
				return a.Archive.Run(c, c.User, c.Problem, request)
			})
		handleCode(a, "POST /contests/{contest}/runs", route.Participant, "Try a program on a task's samples or an input, without submitting it",
			func(c *route.Call, body taskRunBody) (testrun.View, error) {
				request, err := body.run(c)
				if err != nil {
					return testrun.View{}, err
				}
				request.Task = body.Task
				return a.Runs.StartInContest(c, c.Seat, request)
			})
		handle(a, "GET /runs/{id}", route.SignedIn|route.InExams, "Read one's latest run",
			func(c *route.Call, _ *nothing) (testrun.View, error) {
				return a.Runs.Latest(c, c.User, c.ID("id"))
			})
	})
}

// TrialBody is a program to try.
type TrialBody struct {
	Code
	Input *string `json:"input,omitempty" doc:"Without it, the program is judged on the samples."`
}

func (body TrialBody) run(c *route.Call) (testrun.Request, error) {
	request, err := body.request(c)
	return testrun.Request{Request: request, Input: body.Input}, err
}

type taskRunBody struct {
	Task string `json:"task"`
	TrialBody
}
