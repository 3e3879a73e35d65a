package api

import (
	"podium/internal/core/submission"
	"podium/internal/hall/claim"
	"podium/internal/hall/resubmission"
	"podium/internal/hall/triage"
	"podium/internal/hall/verification"
	"podium/internal/http/route"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

func init() {
	const contest = "/contests/{contest}"
	subject(func(a *api) {
		handle(a, "GET "+contest+"/verification", route.Observer, "List the verdicts that wait for a judge, oldest first", a.listUnconfirmed)
		handleBody(a, "PUT "+contest+"/verification", route.Judge, "Hold verdicts until a judge confirms them, or stop that",
			func(c *route.Call, body verificationBody) (nothing, error) {
				return nothing{}, a.Verification.Require(c, c.Seat, body.Required, c.Query(fault.Force) == "true")
			}, parameter("query", fault.Force, "true stops it although verdicts wait, and shows them."))
		handleBody(a, "POST "+contest+"/verification/next", route.Judge, "Claim the oldest waiting verdict that no other judge has",
			func(c *route.Call, _ nothing) (claimedReply, error) {
				id, err := a.Verification.TakeNext(c, c.Seat)
				return claimedReply{id}, err
			})
		handleBody(a, "POST "+contest+"/submissions/{id}/confirm", route.Judge, "Confirm a held verdict", a.confirmVerdict)

		handle(a, "GET "+contest+"/claims", route.Observer, "List what the judges have claimed",
			func(c *route.Call, _ *nothing) (claimList, error) {
				claims, err := a.Claims.List(c, c.Seat)
				return claimList{claims}, err
			})
		a.handleClaims(contest+"/submissions/{id}/claim", claim.Submission)
		a.handleClaims(contest+"/clarifications/{id}/claim", claim.Question)

		handle(a, "GET "+contest+"/leads", route.Observer, "List what deserves a judge's look",
			func(c *route.Call, _ *nothing) (leadList, error) {
				leads, err := a.Triage.Leads(c, c.Seat.Contest)
				return leadList{leads}, err
			})
		handleBody(a, "POST "+contest+"/leads/{lead}/dismiss", route.Judge, "Take a lead off the list",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Triage.Dismiss(c, c.Seat, c.Path("lead"))
			})

		handle(a, "GET /submissions/{id}/changes", route.Submitter, "Compare a submission with its entrant's last one to the task",
			func(c *route.Call, _ *nothing) (resubmission.Changes, error) {
				return a.Resubmissions.Changes(c, c.User, c.ID("id"))
			})
	})
}

func (a *api) handleClaims(path string, subject claim.Subject) {
	handleBody(a, "PUT "+path, route.Judge, "Claim a "+string(subject)+", so that no other judge decides it",
		func(c *route.Call, _ nothing) (nothing, error) {
			return nothing{}, a.Claims.Take(c, c.Seat, subject, c.ID("id"), c.Query(fault.Force) == "true")
		}, parameter("query", fault.Force, "true takes it over from another judge."))
	handle(a, "DELETE "+path, route.Judge, "Give up one's claim on a "+string(subject), func(c *route.Call, _ *nothing) (nothing, error) {
		return nothing{}, a.Claims.Release(c, c.Seat, subject, c.ID("id"))
	})
}

type verificationBody struct {
	Required bool `json:"required"`
}

type unconfirmedList struct {
	Required bool                   `json:"required"`
	Waiting  []verification.Waiting `json:"waiting"`
	More
}

func (a *api) listUnconfirmed(c *route.Call, page *db.Page) (unconfirmedList, error) {
	required, err := a.Verification.Required(c, c.Seat.ID)
	if err != nil {
		return unconfirmedList{}, err
	}
	waiting, next, err := a.Verification.List(c, c.Seat, *page)
	return unconfirmedList{required, orEmpty(waiting), moreAfter(next)}, err
}

type confirmationBody struct {
	Generation int32 `json:"generation,omitempty" doc:"That of the judgement which the judge has seen. Any other is then refused."`
}

func (a *api) confirmVerdict(c *route.Call, body confirmationBody) (submission.Detail, error) {
	if err := a.Verification.Confirm(c, c.Seat, c.ID("id"), body.Generation); err != nil {
		return submission.Detail{}, err
	}
	return a.Submissions.Detail(c, c.User, c.ID("id"))
}

type claimedReply struct {
	ID int64 `json:"id" doc:"The submission."`
}

type claimList struct {
	Claims []*claim.Claim `json:"claims"`
}

type leadList struct {
	Leads []triage.Lead `json:"leads"`
}
