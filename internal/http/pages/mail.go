package pages

import (
	"net/http"

	"podium/internal/http/route"
	"podium/internal/people/mailing"
	"podium/internal/teaching/invitation"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, mailing.UnsubscribePath, route.Anyone|route.Always, "unsubscribe", nothing)
		// A mail program's own button posts to the link, as RFC 8058 has it.
		p.table.Handle(route.Route{Method: http.MethodPost, Path: mailing.UnsubscribePath, Access: route.Anyone | route.Always},
			func(c *route.Call) error { return p.Mailing.Unsubscribe(c, c.Query("token")) }, p.refuse)

		addPanel(p, "settings", 50, route.SignedIn, "mail-choices", func(c *route.Call) (*mailChoicesData, error) {
			if !p.Accounts.HasMail() {
				return nil, nil
			}
			choices, err := p.Mailing.Choices(c, c.User)
			return &mailChoicesData{choices, locale.Languages()}, err
		})
		addPanel(p, "course-members", 10, route.CourseAssistant, "invitations", func(c *route.Call) (*absenteesData, error) {
			if !p.Accounts.HasMail() {
				return nil, nil
			}
			absentees, err := p.Invitations.Absentees(c, c.Course.ID)
			if len(absentees) == 0 {
				return nil, err
			}
			return &absenteesData{absentees}, err
		})
	})
}

type mailChoicesData struct {
	Choices   mailing.Choices
	Languages []locale.Language
}

type absenteesData struct{ Absentees []invitation.Absentee }
