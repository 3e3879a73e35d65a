package enrolment

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// UpdateProfile stores what a captain does to the profile and avatar of their own entrant, until
// the contest ends. One who entered alone has the name of their account.
func (s *Service) UpdateProfile(
	ctx context.Context, seat *contest.Seat, id int64, apply func(profile *contest.Profile, avatar *string) error,
) (updated *contest.Entrant, err error) {
	err = s.WriteEntrant(ctx, seat, id, func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
		if !seat.Captains(members) {
			return errNotCaptain
		}
		if e.Clock(entrant).Phase(e.Now) == score.Ended {
			return errEnded
		}
		updated = entrant
		old := entrant.Profile
		if err := cmp.Or(entrant.RefuseIfBanned(), apply(&entrant.Profile, &entrant.Avatar), entrant.Normalize(e.Contest)); err != nil {
			return err
		}
		if entrant.Profile != old && entrant.IsTheJurys() {
			return errListed(entrant)
		}
		if entrant.Name != old.Name {
			e.Record("entrant_renamed", "", locale.Say("Renamed %s to %s.", old.Name, entrant.Name))
			if !entrant.IsTeam() {
				return fault.Invalid("not_a_team", "You entered alone, so change your display name in your settings instead.")
			}
			if err := checkNameIsFree(ctx, e, entrant); err != nil {
				return err
			}
		}
		return e.SaveEntrant(ctx, entrant)
	})
	return updated, err
}

// checkNameIsFree keeps a team from taking another entrant's name, or one that looks like it. The jury may give any name.
func checkNameIsFree(ctx context.Context, e *contest.Edit, entrant *contest.Entrant) error {
	if err := name.Required(locale.Say("The name"), name.Look(entrant.Name)); err != nil {
		return err
	}
	other, err := e.Lookalike(ctx, entrant)
	if other != nil {
		return fault.Conflict("name_taken", "Another entrant is called %s. Choose another name.", other.Name)
	}
	return err
}

// UpdateUser changes an account, and with it the name and avatar on each board where the user has
// entered alone.
func (s *Service) UpdateUser(ctx context.Context, userID int64, apply func(*account.User) error) (user *account.User, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		contestIDs, err := s.contests.EnteredBy(ctx, userID)
		if err != nil {
			return err
		}
		if err := s.contests.Lock(ctx, contestIDs); err != nil {
			return err
		}
		var before account.User
		user, err = s.accounts.Update(ctx, userID, func(user *account.User) error {
			before = *user
			if err := apply(user); err != nil || len(contestIDs) == 0 || user.DisplayName == before.DisplayName {
				return err
			}
			return s.countOwnChange(userID)
		})
		if err != nil || (user.Shown() == before.Shown() && user.Avatar == before.Avatar) {
			return err
		}
		for _, contestID := range contestIDs {
			err := s.contests.Write(ctx, contestID, nil, func(ctx context.Context, e *contest.Edit) error {
				seat, err := s.contests.Seat(ctx, e.Contest, user)
				if err != nil || seat.Entrant == nil || seat.Entrant.IsTeam() {
					return err
				}
				// A name or avatar that the jury has set stays, and so does the name on a course's roster or the jury's list.
				if seat.Entrant.Name == before.Shown() && e.CourseID == 0 && !seat.Entrant.IsTheJurys() {
					seat.Entrant.Name = user.Shown()
				}
				if seat.Entrant.Avatar == before.Avatar {
					seat.Entrant.Avatar = user.Avatar
				}
				return e.SaveEntrant(ctx, seat.Entrant)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return user, err
}
