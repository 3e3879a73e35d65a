package api

import (
	"podium/internal/route"
	"podium/internal/submission"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /problems/{problem}/runs", route.ProblemSolver, "Try a program on the samples or an input, without submitting it",
			func(c *route.Call, body TrialBody) (submission.RunView, error) {
				request, err := body.run(c)
				if err != nil {
					return submission.RunView{}, err
				}
				return a.Archive.Run(c, c.User, c.Problem, request)
			}, bodyLimit(maxSubmissionBytes))
		handleBody(a, "POST /contests/{contest}/runs", route.Participant, "Try a program on a task's samples or an input, without submitting it",
			func(c *route.Call, body taskRunBody) (submission.RunView, error) {
				request, err := body.run(c)
				if err != nil {
					return submission.RunView{}, err
				}
				request.Task = body.Task
				return a.Submissions.RunInContest(c, c.Seat, request)
			}, bodyLimit(maxSubmissionBytes))
		handle(a, "GET /runs/{id}", route.SignedIn, "Read one's latest run", func(c *route.Call, _ *nothing) (submission.RunView, error) {
			return a.Submissions.LatestRun(c, c.User, c.ID("id"))
		})
	})
}

// TrialBody is a program to try.
type TrialBody struct {
	Code
	Input *string `json:"input,omitempty" doc:"Without it, the program is judged on the samples."`
}

func (body TrialBody) run(c *route.Call) (submission.RunRequest, error) {
	request, err := body.request(c)
	return submission.RunRequest{Request: request, Input: body.Input}, err
}

type taskRunBody struct {
	Task string `json:"task"`
	TrialBody
}
