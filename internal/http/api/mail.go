package api

import (
	"podium/internal/http/route"
	"podium/internal/people/mailing"
	"podium/internal/teaching/invitation"
)

func init() {
	const invitations, choices = "/courses/{course}/invitations", "/users/{user}/mail"
	subject(func(a *api) {
		handleBody(a, "POST "+invitations, route.CourseTeacher, "Mail invitations to the students who have not come in",
			func(c *route.Call, body invitationBody) (invitedCount, error) {
				count, err := a.Invitations.Invite(c, c.Course, body.User, c.Language())
				return invitedCount{count}, err
			}, onlyOnce)
		handle(a, "GET "+invitations, route.CourseAssistant, "List the students who have not come in, with their invitations",
			func(c *route.Call, _ *nothing) (absenteeList, error) {
				absentees, err := a.Invitations.Absentees(c, c.Course.ID)
				return absenteeList{orEmpty(absentees)}, err
			})

		read := func(c *route.Call) (mailing.Choices, error) { return a.Mailing.Choices(c, c.Subject) }
		handle(a, "GET "+choices, route.Self, "Read which mail a user wants",
			func(c *route.Call, _ *nothing) (mailing.Choices, error) { return read(c) })
		handlePatch(a, "PATCH "+choices, route.Self, "Change which mail a user wants", read,
			func(c *route.Call, wanted mailing.Choices) error { return a.Mailing.Choose(c, c.Subject, wanted) })
		handleBody(a, "POST /unsubscribe", route.Anyone|route.Always, "Stop a user's mail, with the token of a link in it",
			func(c *route.Call, body unsubscribeBody) (nothing, error) {
				return nothing{}, a.Mailing.Unsubscribe(c, body.Token)
			})
	})
}

type invitationBody struct {
	User string `json:"user,omitempty" doc:"Only the student of this name."`
}

type invitedCount struct {
	Invited int `json:"invited"`
}

type absenteeList struct {
	Students []invitation.Absentee `json:"students"`
}

type unsubscribeBody struct {
	Token string `json:"token" maxLength:"256"`
}
