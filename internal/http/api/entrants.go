package api

import (
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/people/account"
)

func init() {
	const entrant = "/contests/{contest}/entrants/{id}"
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/entrants", route.Applicant, "Enter alone, found a team or join one", a.enter)
		handleBody(a, "POST /contests/{contest}/registrations", route.Judge, "Enter a user or a team, on the jury's word", a.register, onlyOnce)
		handle(a, "GET /contests/{contest}/entrants", route.Observer, "List the entrants", a.listEntrants)
		handle(a, "GET /contests/{contest}/shared-addresses", route.Observer, "List the addresses from which several entrants have signed in",
			func(c *route.Call, _ *nothing) (sharedAddressList, error) {
				shared, err := a.Enrolment.SharedAddresses(c, c.Seat)
				return sharedAddressList{orEmpty(shared)}, err
			})
		handle(a, "GET "+entrant, route.Participant, "Read one's own entrant, or as jury any", a.readEntrant)
		handleBody(a, "PATCH "+entrant, route.Judge, "Change, ban or mark an entrant", a.updateEntrant)
		handle(a, "DELETE "+entrant, route.Judge, "Remove an entrant that has not submitted", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Enrolment.RemoveEntrant(c, c.Seat, c.ID("id"))
		})
		handleBody(a, "PATCH "+entrant+"/profile", route.Participant, "Change one's own entrant, as its captain", a.updateProfile)
		handleBody(a, "POST "+entrant+"/invitation", route.Participant, "Renew a team's invitation code, as its captain or jury",
			func(c *route.Call, _ nothing) (entrantReply, error) {
				renewed, err := a.Enrolment.RenewInvitation(c, c.Seat, c.ID("id"))
				return a.entrantOf(c, renewed, err)
			})
		handleBody(a, "PUT "+entrant+"/members/{user}", route.Judge, "Move a user into an entrant",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.Enrolment.MoveMember(c, c.Seat, c.ID("id"), c.Path("user"))
			})
		handle(a, "DELETE "+entrant+"/members/{user}", route.Participant, "Leave, or remove a member as captain or jury",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Enrolment.RemoveMember(c, c.Seat, c.ID("id"), c.Path("user"))
			})
		handleBody(a, "POST "+entrant+"/adjustments", route.Judge, "Give an award or a penalty", a.adjust, onlyOnce)
		handle(a, "GET "+entrant+"/adjustments", route.Observer, "List an entrant's awards and penalties",
			func(c *route.Call, _ *nothing) (adjustmentList, error) {
				adjustments, err := a.Enrolment.Adjustments(c, c.Seat.ID, c.ID("id"))
				return adjustmentList{orEmpty(adjustments)}, err
			})
		handleBody(a, "POST "+entrant+"/adjustments/{adjustment}/revoke", route.Judge, "Take back an award or a penalty",
			func(c *route.Call, body reasonBody) (nothing, error) {
				return nothing{}, a.Enrolment.RevokeAdjustment(c, c.Seat, c.ID("id"), c.ID("adjustment"), body.Reason)
			})
	})
}

type entrantReply struct {
	ID int64 `json:"id"`
	contest.EntrantDetails
	Invitation string           `json:"invitation,omitempty" doc:"The code with which others join. Only a team has one."`
	Members    []contest.Member `json:"members" doc:"The captain is first."`
}

func (a *api) entrantsOf(c *route.Call, entrants ...*contest.Entrant) ([]entrantReply, error) {
	members, err := a.Contests.Members(c, each(entrants, func(e *contest.Entrant) int64 { return e.ID })...)
	return each(entrants, func(e *contest.Entrant) entrantReply {
		reply := entrantReply{e.ID, e.EntrantDetails, e.Invitation, orEmpty(members[e.ID])}
		reply.Avatar = contest.AvatarPath(e.Avatar)
		// Programs written against the first release read the timer's end here, and add the extra minutes themselves.
		if end := e.Timer.EndsAt; end != nil && c.Seat.Clock(e).End == end.UnixMicro() {
			reply.EndsAt = new(end.Add(-time.Duration(e.TimerExtra()) * time.Minute))
		}
		return reply
	}), err
}

func (a *api) entrantOf(c *route.Call, entrant *contest.Entrant, err error) (entrantReply, error) {
	if err != nil {
		return entrantReply{}, err
	}
	replies, err := a.entrantsOf(c, entrant)
	return replies[0], err
}

func (a *api) enter(c *route.Call, body enrolment.Application) (entrantReply, error) {
	body.Address = c.Address()
	entrant, err := a.Enrolment.Enter(c, c.Seat, body)
	return a.entrantOf(c, entrant, err)
}

type registerBody struct {
	Members []string `json:"members,omitempty" maxItems:"1000" doc:"User names, the captain first. One member and no name enters that user alone."`
	contest.Profile
	contest.Placement
}

func (a *api) register(c *route.Call, body registerBody) (_ entrantReply, err error) {
	registration := enrolment.Registration{Profile: body.Profile, Placement: body.Placement, Members: make([]*account.User, len(body.Members))}
	for i, member := range body.Members {
		if registration.Members[i], err = a.Accounts.ByName(c, member); err != nil {
			return entrantReply{}, err
		}
	}
	entrants, err := a.Enrolment.Register(c, c.Seat, registration)
	if err != nil {
		return entrantReply{}, err
	}
	return a.entrantOf(c, entrants[0], nil)
}

type sharedAddressList struct {
	Addresses []enrolment.SharedAddress `json:"addresses"`
}

type entrantList struct {
	Entrants []entrantReply `json:"entrants"`
	More
}

func (a *api) listEntrants(c *route.Call, query *searchQuery) (entrantList, error) {
	entrants, next, err := a.Contests.Entrants(c, c.Seat.ID, query.Search, query.Page)
	if err != nil {
		return entrantList{}, err
	}
	replies, err := a.entrantsOf(c, entrants...)
	return entrantList{replies, moreAfter(next)}, err
}

func (a *api) readEntrant(c *route.Call, _ *nothing) (entrantReply, error) {
	if err := c.Check(route.Observer); err != nil && c.ID("id") != c.Seat.EntrantID() {
		return entrantReply{}, err
	}
	entrant, err := a.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
	return a.entrantOf(c, entrant, err)
}

type updateEntrantBody struct {
	contest.Profile
	contest.Placement
	Reason string `json:"reason" doc:"Needed for a ban or a cheat mark, and told to the entrant."`
}

func (a *api) updateEntrant(c *route.Call, body patch[updateEntrantBody]) (entrantReply, error) {
	entrant, err := a.Enrolment.UpdateEntrant(c, c.Seat, c.ID("id"), body.reason(), func(details *contest.EntrantDetails) error {
		return merge(body, details, contest.EntrantDetails{})
	})
	return a.entrantOf(c, entrant, err)
}

func (a *api) updateProfile(c *route.Call, body patch[contest.Profile]) (entrantReply, error) {
	entrant, err := a.Enrolment.UpdateProfile(c, c.Seat, c.ID("id"), func(profile *contest.Profile, _ *string) error {
		return merge(body, profile, contest.Profile{})
	})
	return a.entrantOf(c, entrant, err)
}

type adjustBody struct {
	Score   spec.Score `json:"score,omitempty" doc:"Signed points, under ioi, oi and ctf."`
	Penalty int        `json:"penalty,omitempty" minimum:"-1000000" maximum:"1000000" doc:"Signed minutes, under icpc."`
	Title   string     `json:"title,omitempty" doc:"Shown to everyone, unlike the reason."`
	Reason  string     `json:"reason"`
}

type adjustmentList struct {
	Adjustments []enrolment.Adjustment `json:"adjustments"`
}

func (a *api) adjust(c *route.Call, body adjustBody) (enrolment.Adjustment, error) {
	return a.Enrolment.Adjust(c, c.Seat,
		enrolment.Adjustment{EntrantID: c.ID("id"), Title: body.Title, Score: body.Score, Penalty: body.Penalty}, body.Reason)
}
