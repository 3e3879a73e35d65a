package api

import (
	"podium/internal/core/contest"
	"podium/internal/ctf/challenge"
	"podium/internal/http/route"
	"podium/internal/model/spec"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /problems", route.Staff, "Write a challenge", a.createChallenge, bodyLimit(maxChallengeBytes), onlyOnce)
		handleBody(a, "POST /contests/{contest}/challenges", route.Judge, "Write a challenge and place it in a contest", a.placeChallenge,
			bodyLimit(maxChallengeBytes), onlyOnce)
		handle(a, "GET /problems/{problem}/challenge", route.ProblemEditor, "Read a challenge with its flags and hints",
			func(c *route.Call, _ *nothing) (challenge.Draft, error) { return a.Challenges.Read(c, c.Problem) })
		handleBody(a, "PATCH /problems/{problem}/challenge", route.ProblemEditor, "Change a challenge", a.updateChallenge,
			bodyLimit(maxChallengeBytes))
		handle(a, "POST /problems/{problem}/challenge/files", route.ProblemEditor, "Attach a file to a challenge", a.attachToChallenge,
			takes("application/octet-stream"))
		handle(a, "DELETE /problems/{problem}/challenge/files", route.ProblemEditor, "Take a file from a challenge",
			func(c *route.Call, query *attachmentQuery) (nothing, error) {
				return nothing{}, a.Challenges.Detach(c, c.Problem, query.Name)
			})
	})
}

// maxChallengeBytes bounds the request that holds a challenge's texts.
const maxChallengeBytes = 8 << 20

type newChallengeBody struct {
	Kind spec.Kind `json:"kind" enum:"flag"`
	challenge.Draft
}

func (a *api) createChallenge(c *route.Call, body newChallengeBody) (problemSummary, error) {
	created, err := a.Challenges.Create(c, c.User, body.Draft)
	if err != nil {
		return problemSummary{}, err
	}
	return problemOfEditor(created), nil
}

type placeChallengeBody struct {
	challenge.Draft
	contest.TaskSettings
}

type placedChallenge struct {
	Slug  string `json:"slug"`
	Label string `json:"label"`
}

func (a *api) placeChallenge(c *route.Call, body placeChallengeBody) (placedChallenge, error) {
	if err := c.Check(route.Staff); err != nil {
		return placedChallenge{}, err
	}
	created, task, err := a.Challenges.Place(c, c.Seat, body.Draft, body.TaskSettings)
	if err != nil {
		return placedChallenge{}, err
	}
	return placedChallenge{created.Slug, task.Label}, nil
}

func (a *api) updateChallenge(c *route.Call, body patch[challenge.Draft]) (problemSummary, error) {
	updated, err := a.Challenges.Update(c, c.User, c.Problem.ID,
		func(draft *challenge.Draft) error { return merge(body, draft, challenge.Draft{}) })
	if err != nil {
		return problemSummary{}, err
	}
	return problemOfEditor(updated), nil
}

type attachmentQuery struct {
	Name string `query:"name" required:"true" maxLength:"200"`
}

func (a *api) attachToChallenge(c *route.Call, query *attachmentQuery) (spec.File, error) {
	upload, err := c.Upload(challenge.MaxAttachmentBytes)
	if err != nil {
		return spec.File{}, err
	}
	return a.Challenges.Attach(c, c.Problem, query.Name, upload)
}
