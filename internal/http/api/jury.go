package api

import (
	"time"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/people/audit"
	"podium/internal/store/db"
)

func init() {
	subject(func(a *api) {
		handle(a, "GET /contests/{contest}/jury", route.Observer, "List the jury", func(c *route.Call, _ *nothing) (jurorList, error) {
			jurors, err := a.Contests.Jurors(c, c.Seat.ID)
			return jurorList{orEmpty(jurors)}, err
		})
		handleBody(a, "PUT /contests/{contest}/jury/{user}", route.Judge, "Put a user on the jury",
			func(c *route.Call, body jurorBody) (nothing, error) {
				return nothing{}, a.Contests.SetJuror(c, c.Seat, c.Path("user"), body.Role)
			})
		handle(a, "DELETE /contests/{contest}/jury/{user}", route.Judge, "Take a user off the jury",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Contests.SetJuror(c, c.Seat, c.Path("user"), "")
			})
		handle(a, "GET /contests/{contest}/audit", route.Observer, "List what the jury did, newest first",
			func(c *route.Call, page *db.Page) (auditList, error) {
				return a.listAudit(c, c.Seat.ID, *page)
			})
		handle(a, "GET /audit", route.Admin, "List what administrators did to the site, newest first",
			func(c *route.Call, page *db.Page) (auditList, error) {
				return a.listAudit(c, 0, *page)
			})
	})
}

type jurorList struct {
	Jury []contest.Juror `json:"jury"`
}

type jurorBody struct {
	Role contest.JuryRole `json:"role" minLength:"1" doc:"judge, grader, or observer for one who changes nothing."`
}

type auditReply struct {
	ID          int64     `json:"id"`
	At          time.Time `json:"at"`
	User        string    `json:"user,omitempty"`
	Action      string    `json:"action"`
	Description string    `json:"description"`
	Reason      string    `json:"reason,omitempty"`
}

type auditList struct {
	Entries []auditReply `json:"entries"`
	More
}

func (a *api) listAudit(c *route.Call, contestID int64, page db.Page) (auditList, error) {
	entries, next, err := a.Audit.List(c, contestID, page)
	language := c.Language()
	return auditList{each(entries, func(e audit.Entry) auditReply {
		return auditReply{e.ID, e.At.Time, e.User, e.Code, language.Phrase(e.Description.V), e.Reason}
	}), moreAfter(next)}, err
}
