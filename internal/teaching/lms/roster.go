package lms

import (
	"cmp"
	"context"

	"podium/internal/people/account"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// ImportRoster does with the platform's students what course.Service.ImportRoster does with a file's. Staff come by their
// own launch.
func (s *Service) ImportRoster(
	ctx context.Context, seat *course.Seat, choices course.RosterChoices,
) (outcome course.RosterOutcome, _ error) {
	link, err := s.LinkOf(ctx, seat.ID)
	if link == nil {
		return outcome, cmp.Or(err, ErrNotLinked)
	}
	if link.Context.MembersURL == "" {
		return outcome, fault.Conflict("no_roster_service",
			"The platform has not said where its roster is. Click a link there once, or have its administrator allow Names and Roles.")
	}
	people, err := s.Tool.Members(ctx, link.Platform.Registration, link.Context.MembersURL, course.MaxMembers)
	if err != nil {
		return outcome, err
	}
	if len(people) > course.MaxMembers {
		return outcome, fault.TooLarge("too_many_members", "A course can have at most %d members.", course.MaxMembers)
	}
	var actions map[string]string
	outcome, err = s.courses.ApplyRoster(ctx, seat, choices, func(ctx context.Context) (students []course.RosterChange, _ error) {
		actions = map[string]string{}
		for _, person := range people {
			if roleOf(person.Roles) != course.Student {
				continue
			}
			identity := identityOf(link.Platform, person)
			user, action, err := s.accountOnRoster(ctx, seat, identity, string(person.UserName), string(person.SchoolID))
			if err != nil {
				return nil, err
			}
			actions[user.Name] = action
			students = append(students, course.RosterChange{
				Line: len(students) + 1, Name: user.Name, DisplayName: identity.DisplayName, Email: name.ForeignLine(person.Email),
				Tied: action == tied,
			})
		}
		if len(students) == 0 {
			return nil, fault.Conflict("empty_roster", "The platform's course has no students yet.")
		}
		return students, s.reviewCourse(ctx, seat.ID)
	})
	for i, change := range outcome.Changes {
		if actions[change.Name] == created {
			outcome.Changes[i].Action, outcome.Changes[i].Was = "create", ""
		}
	}
	return outcome, err
}

// What accountOnRoster can do beside finding an account.
const created, tied = "created", "tied"

// accountOnRoster returns a person's account. One that this course's roster file made under a name that the school knows them
// by becomes theirs, if its password is the teacher's to give away anyhow. An address never counts.
func (s *Service) accountOnRoster(
	ctx context.Context, seat *course.Seat, identity account.Identity, names ...string,
) (_ *account.User, action string, _ error) {
	if user, err := s.accounts.LinkedTo(ctx, identity); user != nil || err != nil {
		return user, "", err
	}
	for _, known := range names {
		user, err := s.accounts.ByName(ctx, name.ForeignLine(known))
		if fault.Is(err, fault.KindNotFound) {
			continue
		} else if err != nil {
			return nil, "", err
		}
		if kept, err := s.courses.InCustody(ctx, seat, user); err != nil {
			return nil, "", err
		} else if kept {
			return user, tied, s.accounts.Link(ctx, user, identity)
		}
	}
	user, err := s.accounts.CreateLinked(ctx, identity)
	return user, created, err
}
