package course

import (
	"context"
	"net/url"
	"slices"

	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// PasswordLink is a one-time link with which one student sets a password.
type PasswordLink struct {
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	Email       string `json:"email,omitempty"`
	Path        string `json:"path"`
}

// PasswordLink issues a link for a student whose account the course's roster made.
func (s *Service) PasswordLink(ctx context.Context, seat *Seat, userName string) (link PasswordLink, err error) {
	members, err := s.Members(ctx, seat.ID)
	if err != nil {
		return link, err
	}
	for _, member := range members {
		if name.Key(member.Name) == name.Key(userName) {
			err = s.db.Tx(ctx, func(ctx context.Context) error {
				if link, err = s.issueLink(ctx, seat, member); err != nil {
					return err
				}
				return s.audit.Record(ctx, 0, seat.User, audit.Action{
					Code: "password_link_issued", Description: locale.Say("Issued a password link for %s of the course %s.", member.Name, seat.Slug),
				})
			})
			return link, err
		}
	}
	return link, fault.NotFound("member_not_found", "%s is not in this course.", userName)
}

// FirstPasswordLinks is PasswordLink for all who can have one and have no password yet.
func (s *Service) FirstPasswordLinks(ctx context.Context, seat *Seat) (links []PasswordLink, err error) {
	members, err := s.Members(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		links = nil
		for _, member := range members {
			if !member.NoPassword {
				continue
			}
			if link, err := s.issueLink(ctx, seat, member); err == nil {
				links = append(links, link)
			} else if !fault.Is(err, fault.KindForbidden) {
				return err
			}
		}
		if len(links) == 0 && slices.ContainsFunc(members, func(member Member) bool { return !member.Listed && member.Role == Student }) {
			return fault.Conflict("no_listed_accounts",
				"No account that this course's roster made still lacks a way to sign in. "+
					"The other students get links from the course that made their accounts, or from an administrator.",
			)
		} else if len(links) == 0 {
			return fault.Conflict("no_listed_accounts", "No account that this course's roster made still lacks a way to sign in.")
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{
			Code: "password_link_issued", Description: locale.Say("Issued password links for %s students of the course %s.", len(links), seat.Slug),
		})
	})
	return links, err
}

func (s *Service) issueLink(ctx context.Context, seat *Seat, member Member) (PasswordLink, error) {
	link := PasswordLink{Name: member.Name, DisplayName: member.DisplayName, Email: member.Email}
	user, err := s.accounts.ByID(ctx, member.UserID)
	if err != nil {
		return link, err
	}
	// Whoever holds the link can become the user, and would gain what they may do elsewhere.
	trusted, err := s.db.Find(ctx, new(int64), "SELECT user_id FROM course_members WHERE user_id = ? AND role <> 'student' LIMIT 1", user.ID)
	if err == nil && !trusted {
		trusted, err = s.contests.SitsOnOtherJury(ctx, user.ID, 0)
	}
	if err != nil {
		return link, err
	}
	if trusted {
		return link, fault.Forbidden("not_your_account", "The password of %s is not yours to set. Ask an administrator.", user.Name)
	}
	link.Path, err = s.accounts.ListPasswordLink(ctx, user, origin(seat.ID), "/courses/"+url.PathEscape(seat.Slug))
	return link, err
}
