package enrolment

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// checkRosterIsOpen refuses to let a team change its own members where the jury enters people, and
// wherever entering afresh would shed something: a ban, a mark, a hint's cost, a penalty or a timer.
func (s *Service) checkRosterIsOpen(ctx context.Context, e *contest.Edit, entrant *contest.Entrant) error {
	if err := checkRosterIsOwn(e, entrant); err != nil {
		return err
	}
	begun, err := s.hasCompeted(ctx, entrant.ID)
	if begun || (entrant.StartsAt != nil && !entrant.StartsAt.After(e.Now)) {
		return fault.Conflict("roster_fixed", "%s has begun to compete, so only the jury can change its members.", entrant.Name)
	}
	return err
}

// checkMayJoin is checkRosterIsOpen for a newcomer. Some rules let one join at any time, unless they bring what
// another entrant has found.
func (s *Service) checkMayJoin(ctx context.Context, e *contest.Edit, team *contest.Entrant, userID int64) error {
	if !e.Traits().LateJoining || e.Exam {
		return s.checkRosterIsOpen(ctx, e, team)
	}
	if err := checkRosterIsOwn(e, team); err != nil {
		return err
	}
	const query = "SELECT entrant_id FROM former_members WHERE contest_id = ? AND user_id = ? AND entrant_id <> ? LIMIT 1"
	played, err := s.db.Find(ctx, new(int64), query, e.ID, userID, team.ID)
	if played {
		return fault.Conflict("roster_fixed", "You have played for another entrant here, so only the jury can put you into %s.", team.Name)
	}
	return err
}

// takeOut removes a member, and remembers it if the entrant had begun to compete.
func (s *Service) takeOut(ctx context.Context, e *contest.Edit, entrantID, userID int64) error {
	begun, err := s.hasCompeted(ctx, entrantID)
	if begun {
		_, err = s.db.InsertNewRows(ctx, "former_members (contest_id, user_id, entrant_id)", [][]any{{e.ID, userID, entrantID}})
	}
	if err != nil {
		return err
	}
	return e.RemoveMember(ctx, userID)
}

// checkRosterIsOwn refuses where only the jury changes an entrant's members, whether or not it has competed.
func checkRosterIsOwn(e *contest.Edit, entrant *contest.Entrant) error {
	switch {
	case entrant.Banned:
		return entrant.RefuseIfBanned()
	case entrant.Cheated:
		return fault.Conflict("roster_fixed", "%s is marked as cheating, so only the jury can change its members.", entrant.Name)
	case e.EntryMode() == contest.EntryJury:
		return fault.Forbidden("entry_closed", "Only the jury enters people into this contest, or takes them out.")
	case entrant.IsTheJurys():
		return errListed(entrant)
	case e.Clock(entrant).Phase(e.Now) == score.Ended:
		return errEnded
	}
	return nil
}

func errListed(entrant *contest.Entrant) error {
	return fault.Forbidden("listed_by_jury", "%s is on the jury's list, so only the jury can change it.", entrant.Name)
}

// hasCompeted reports whether an entrant has submitted, bought a hint, or has an adjustment that counts.
func (s *Service) hasCompeted(ctx context.Context, entrantID int64) (bool, error) {
	if submitted, err := s.submissions.AnyBy(ctx, entrantID); submitted || err != nil {
		return submitted, err
	}
	if bought, err := s.hasBoughtHints(ctx, entrantID); bought || err != nil {
		return bought, err
	}
	return s.db.Find(ctx, new(int64), "SELECT id FROM adjustments WHERE entrant_id = ? AND NOT is_revoked LIMIT 1", entrantID)
}

// RemoveMember takes a user out of an entrant. The jury may at any time; until the first submission
// the captain may, and anyone may leave. An entrant that its last member leaves is gone.
func (s *Service) RemoveMember(ctx context.Context, seat *contest.Seat, entrantID int64, userName string) error {
	return s.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
			if !seat.Judges() && !seat.Captains(members) && name.Key(userName) != name.Key(seat.User.Name) {
				return errNotCaptain
			}
			index := slices.IndexFunc(members, func(m contest.Member) bool { return name.Key(m.Name) == name.Key(userName) })
			if index < 0 {
				return fault.NotFound("member_not_found", "%s is not a member of that entrant.", userName)
			}
			if seat.Judges() {
				e.Record("member_removed", "", locale.Say("Took %s out of %s.", members[index].Name, entrant.Name))
				return s.takeOut(ctx, e, entrant.ID, members[index].UserID)
			}
			if e.CourseID != 0 || e.Exam {
				return fault.Forbidden("roster_fixed", "Only the teacher can take you out of homework or an exam.")
			}
			if err := s.checkRosterIsOpen(ctx, e, entrant); err != nil {
				return err
			}
			if !entrant.IsRanked() && !seat.Observes() {
				return fault.Conflict("roster_fixed", "The jury has taken %s out of the ranking, so only the jury can remove its members.",
					entrant.Name)
			}
			e.Record("member_left", "", locale.Say("%s left %s.", members[index].Name, entrant.Name))
			if len(members) == 1 {
				return s.deleteEntrant(ctx, e, entrant, members)
			}
			return e.RemoveMember(ctx, members[index].UserID)
		})
}

// MoveMember puts a user into an entrant on the jury's word, out of any other and past the team size.
func (s *Service) MoveMember(ctx context.Context, seat *contest.Seat, entrantID int64, userName string) error {
	user, err := s.accounts.ByName(ctx, userName)
	if err != nil {
		return err
	}
	return s.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
			present, err := s.contests.Seat(ctx, e.Contest, user)
			if err != nil || present.EntrantID() == entrantID {
				return err
			}
			if present.Entrant != nil {
				if err := present.Entrant.RefuseIfBanned(); err != nil {
					return err
				}
				if err := s.takeOut(ctx, e, present.Entrant.ID, user.ID); err != nil {
					return err
				}
			}
			if !entrant.IsTeam() && len(members) > 0 {
				entrant.Invitation = name.Code(invitationLength)
				if err := e.SaveEntrant(ctx, entrant); err != nil {
					return err
				}
			}
			e.Record("member_moved", "", locale.Say("Put %s into %s.", user.Name, entrant.Name))
			return e.AddMember(ctx, entrant, user.ID, e.Now)
		})
}

// RenewInvitation gives a team a new code, so that the old one no longer lets anyone in.
func (s *Service) RenewInvitation(ctx context.Context, seat *contest.Seat, entrantID int64) (renewed *contest.Entrant, err error) {
	err = s.WriteEntrant(ctx, seat, entrantID,
		func(ctx context.Context, e *contest.Edit, entrant *contest.Entrant, members []contest.Member) error {
			if !seat.Judges() && !seat.Captains(members) {
				return errNotCaptain
			}
			if !entrant.IsTeam() {
				return fault.Conflict("not_a_team", "%s entered alone, and has no invitation code.", entrant.Name)
			}
			if seat.Judges() {
				e.Record("invitation_renewed", "", locale.Say("Gave %s a new invitation code.", entrant.Name))
			}
			renewed, entrant.Invitation = entrant, name.Code(invitationLength)
			return e.SaveEntrant(ctx, entrant)
		})
	return renewed, err
}

// HasRoom reports whether the caller's team has a place that its invitation would fill.
func (s *Service) HasRoom(ctx context.Context, seat *contest.Seat) (bool, error) {
	team := seat.Entrant
	if team == nil || !team.IsTeam() {
		return false, nil
	}
	// The user 0 has played for nobody.
	refusal := s.checkMayJoin(ctx, &contest.Edit{Contest: seat.Contest, Now: time.Now()}, team, 0)
	if refusal != nil && fault.As(refusal) == nil {
		return false, refusal
	}
	members, err := s.contests.Members(ctx, team.ID)
	return refusal == nil && len(members[team.ID]) < seat.TeamSize, err
}
