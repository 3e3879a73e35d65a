package course

import (
	"context"
	"net/url"
	"slices"

	"podium/internal/people/account"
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

// FirstPasswordLinks is PasswordLink for all who have no password yet. It also names those of them whose
// password is not the caller's to set.
func (s *Service) FirstPasswordLinks(ctx context.Context, seat *Seat) (links []PasswordLink, withheld []string, err error) {
	members, err := s.Members(ctx, seat.ID)
	if err != nil {
		return nil, nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		links, withheld = nil, nil
		for _, member := range members {
			if !member.NoPassword {
				continue
			}
			linked, err := s.accounts.IsLinked(ctx, &account.User{ID: member.UserID})
			if err != nil {
				return err
			} else if linked {
				continue
			}
			switch link, err := s.issueLink(ctx, seat, member); {
			case err == nil:
				links = append(links, link)
			case fault.Is(err, fault.KindForbidden):
				withheld = append(withheld, member.Name)
			default:
				return err
			}
		}
		if len(links) == 0 && len(withheld) > 0 {
			return fault.Conflict("no_listed_accounts",
				"The students who lack a password take part elsewhere too. Ask an administrator for their links.")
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
	return links, withheld, err
}

func (s *Service) issueLink(ctx context.Context, seat *Seat, member Member) (PasswordLink, error) {
	link := PasswordLink{Name: member.Name, DisplayName: member.DisplayName, Email: member.Email}
	user, err := s.accounts.ByID(ctx, member.UserID)
	if err != nil {
		return link, err
	}
	claim := account.Custody{Keeper: seat.User, User: user}
	link.Path, err = s.accounts.ListPasswordLink(ctx, claim, origin(seat.ID), "/courses/"+url.PathEscape(seat.Slug))
	return link, err
}

// InCustody reports whether the caller could set a user's password, as the teacher whose roster made the account.
func (s *Service) InCustody(ctx context.Context, seat *Seat, user *account.User) (bool, error) {
	err := s.accounts.CheckCustody(ctx, account.Custody{Keeper: seat.User, User: user}, origin(seat.ID))
	if fault.Is(err, fault.KindForbidden) {
		return false, nil
	}
	return err == nil, err
}

// CheckCustody refuses power over an account that is on any course's staff, or that is in or was made by
// a course which the keeper does not teach.
func (s *Service) CheckCustody(ctx context.Context, claim account.Custody) error {
	theirs, err := s.Roles(ctx, claim.User)
	if err != nil {
		return err
	}
	keepers, err := s.Roles(ctx, claim.Keeper)
	if err != nil {
		return err
	}
	teaches := func(courseID int64) bool { return keepers[courseID] == Teacher || claim.Keeper.IsAdmin() }
	if maker := claim.User.Origin.ListID("course"); maker != 0 && !teaches(maker) {
		return claim.Refusal()
	}
	for courseID, role := range theirs {
		if role != Student || !teaches(courseID) {
			return claim.Refusal()
		}
	}
	return nil
}
