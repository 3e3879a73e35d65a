package enrolment

import (
	"cmp"
	"context"
	"crypto/subtle"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Application is a user's wish to enter: alone, as the captain of a new team, or by invitation.
type Application struct {
	Code             string         `json:"code,omitempty" doc:"The contest's entry code, where it has one."`
	Team             string         `json:"team,omitempty" doc:"The name of a team to found."`
	Invitation       string         `json:"invitation,omitempty" doc:"The code of a team to join."`
	Organization     string         `json:"organization,omitempty"`
	OrganizationKind string         `json:"organization_kind,omitempty"`
	Division         string         `json:"division,omitempty" doc:"The name of a division, where the entry form has any."`
	Fields           map[string]any `json:"fields,omitempty" doc:"The answers to the entry form, under each field's id."`
	// Address counts as a sign-in, since the jury is not shown those from before the entry.
	Address string `json:"-"`
}

// Entered is an application that has just been granted.
type Entered struct {
	Application
	Edit *contest.Edit
	// Seat is the applicant's from before.
	Seat    *contest.Seat
	Entrant *contest.Entrant
}

const invitationLength = 12

// Enter puts the caller into a contest that has not ended. A second try is a conflict, and one who
// is banned is told why.
func (s *Service) Enter(ctx context.Context, seat *contest.Seat, application Application) (entrant *contest.Entrant, err error) {
	if wait := s.entryGuesses.Take(key(seat.User.ID)); wait > 0 {
		return nil, fault.TooFast(wait, "too_many_codes", "Too many wrong codes. Try again in %d s.", fault.Seconds(wait))
	}
	err = s.contests.Write(ctx, seat.ID, seat.User, func(ctx context.Context, e *contest.Edit) error {
		if err := s.checkNotEntered(ctx, e, seat.User); err != nil {
			return err
		}
		if e.Clock(nil).Phase(e.Now) == score.Ended {
			return fault.Conflict("contest_ended", "The contest has ended, so nobody can enter it.")
		}
		if application.Invitation != "" {
			entrant, err = s.join(ctx, e, seat, application.Invitation)
		} else {
			entrant, err = s.found(ctx, e, seat, application)
		}
		if err == nil {
			err = s.Entering.Run(ctx, Entered{application, e, seat, entrant})
		}
		if err != nil || application.Address == "" {
			return err
		}
		return s.accounts.NoteAddress(ctx, seat.User, application.Address)
	})
	if code := fault.Code(err); code != "wrong_entry_code" && code != "wrong_invitation" {
		s.entryGuesses.Refund(key(seat.User.ID))
	}
	return entrant, err
}

func (s *Service) checkNotEntered(ctx context.Context, e *contest.Edit, user *account.User) error {
	seat, err := s.contests.Seat(ctx, e.Contest, user)
	if err != nil || seat.Entrant == nil {
		return err
	}
	return cmp.Or(seat.Entrant.RefuseIfBanned(),
		fault.Conflict("already_entered", "%s has already entered, as %s.", user.Name, seat.Entrant.Name))
}

// found makes a new entrant of the caller, alone or as a team. A juror's has no rank.
func (s *Service) found(ctx context.Context, e *contest.Edit, seat *contest.Seat, application Application) (*contest.Entrant, error) {
	rightCode := subtle.ConstantTimeCompare([]byte(name.Key(application.Code)), []byte(name.Key(e.EntryCode))) == 1
	switch mode := e.EntryMode(); {
	case seat.Judges():
	case mode == contest.EntryJury:
		return nil, fault.Forbidden("entry_closed", "Only the jury enters people into this contest.")
	case mode == contest.EntryCode && !rightCode:
		return nil, fault.Forbidden("wrong_entry_code", "The entry code is wrong. Ask the organisers for it.")
	}
	user, err := s.accounts.ByID(ctx, seat.User.ID)
	if err != nil {
		return nil, err
	}
	entrant := &contest.Entrant{}
	entrant.Unofficial = seat.Observes()
	entrant.Profile = contest.Profile{
		Name:             user.Shown(),
		Organization:     application.Organization,
		OrganizationKind: application.OrganizationKind,
	}
	if application.Team == "" {
		entrant.Avatar = user.Avatar
	} else {
		if e.TeamSize == 1 {
			return nil, fault.Invalid("no_teams", "This contest has no teams. Enter alone.")
		}
		entrant.Name, entrant.Invitation = application.Team, name.Code(invitationLength)
		if err := checkNameIsFree(ctx, e, entrant); err != nil {
			return nil, err
		}
	}
	if err := e.SaveEntrant(ctx, entrant); err != nil {
		return nil, err
	}
	return entrant, e.AddMember(ctx, entrant, user.ID, e.Now)
}

// join adds the caller to the team that an invitation belongs to.
func (s *Service) join(ctx context.Context, e *contest.Edit, seat *contest.Seat, invitation string) (*contest.Entrant, error) {
	team, err := s.contests.TeamByInvitation(ctx, e.ID, invitation)
	if team == nil {
		return nil, cmp.Or(
			err,
			fault.Forbidden("wrong_invitation", "No team here has that invitation code. Ask its captain for the present one."),
		)
	}
	if err := seat.RefuseIfJuror(team); err != nil {
		return nil, err
	}
	if err := s.checkMayJoin(ctx, e, team, seat.User.ID); err != nil {
		return nil, err
	}
	members, err := s.contests.Members(ctx, team.ID)
	if err != nil {
		return nil, err
	}
	if len(members[team.ID]) >= e.TeamSize {
		return nil, fault.Conflict("team_full", "%s is full: a team has at most %d members.", team.Name, e.TeamSize)
	}
	e.Record("member_joined", "", locale.Say("%s joined %s.", seat.User.Name, team.Name))
	return team, e.AddMember(ctx, team, seat.User.ID, e.Now)
}

// Registration is an entrant that the jury makes.
type Registration struct {
	contest.Profile
	contest.Placement
	// Members may be empty, as for a team whose accounts come later. The first is the captain.
	Members []*account.User
	// Country, if set, becomes that of the entrant's organisation.
	Country string
	// SelfManaged leaves the entrant's name and members to itself, although it has another system's id.
	SelfManaged bool
}

// Countries is what a list or another system says of the countries of organisations. A country may be empty, or no code.
type Countries struct {
	Edit           *contest.Edit
	ByOrganization map[string]string
}

// Register enters users or teams on the jury's word, at any time and all or none. One with a single
// member and no name is that user, entered alone; any other is a team.
func (s *Service) Register(
	ctx context.Context, seat *contest.Seat, registrations ...Registration,
) (entrants []*contest.Entrant, err error) {
	err = s.contests.WriteEntrants(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		entrants = nil
		groups := name.Spellings{}
		if slices.ContainsFunc(registrations, func(one Registration) bool { return len(one.Groups) > 0 }) {
			present, err := s.contests.AllEntrants(ctx, e.ID)
			if err != nil {
				return err
			}
			groups = groupsOf(present)
		}
		countries := Countries{Edit: e, ByOrganization: map[string]string{}}
		for _, registration := range registrations {
			countries.ByOrganization[registration.Organization] = cmp.Or(registration.Country, countries.ByOrganization[registration.Organization])
		}
		if err := s.CountriesNamed.Run(ctx, countries); err != nil {
			return err
		}
		for _, registration := range registrations {
			registration.Groups = spell(groups, registration.Groups)
			entrant, err := s.register(ctx, e, registration)
			if err != nil {
				return err
			}
			entrants = append(entrants, entrant)
		}
		if len(entrants) == 1 {
			e.Record("entrants_added", "", locale.Say("Entered %s.", entrants[0].Name))
		} else if len(entrants) > 1 {
			e.Record("entrants_added", "", locale.Say("Entered %s entrants.", len(entrants)))
		}
		return nil
	})
	return entrants, err
}

func (s *Service) register(ctx context.Context, e *contest.Edit, registration Registration) (*contest.Entrant, error) {
	entrant := &contest.Entrant{EntrantDetails: contest.EntrantDetails{Profile: registration.Profile, Placement: registration.Placement}}
	entrant.SelfManaged = registration.SelfManaged
	if entrant.Name == "" && len(registration.Members) == 1 {
		entrant.Name, entrant.Avatar = registration.Members[0].Shown(), registration.Members[0].Avatar
	} else {
		entrant.Invitation = name.Code(invitationLength)
	}
	if err := e.SaveEntrant(ctx, entrant); err != nil {
		return nil, err
	}
	for i, user := range registration.Members {
		if err := s.checkNotEntered(ctx, e, user); err != nil {
			return nil, err
		}
		if err := e.AddMember(ctx, entrant, user.ID, e.Now.Add(time.Duration(i)*time.Microsecond)); err != nil {
			return nil, err
		}
	}
	return entrant, nil
}
