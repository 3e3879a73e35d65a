package contest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/locale"
	"podium/internal/name"
	"podium/internal/score"
)

// Member is a user who belongs to an entrant.
type Member struct {
	EntrantID   int64  `json:"-" db:"entrant_id"`
	UserID      int64  `json:"-" db:"user_id"`
	Name        string `json:"name" db:"name"`
	DisplayName string `json:"display_name,omitempty" db:"display_name"`
}

// Members returns the members of entrants by entrant id, each captain first.
func (s *Service) Members(ctx context.Context, entrantIDs ...int64) (map[int64][]Member, error) {
	members := make(map[int64][]Member, len(entrantIDs))
	for ids := range slices.Chunk(entrantIDs, 500) {
		var rows []Member
		err := s.db.Select(ctx, &rows, `SELECT m.entrant_id, m.user_id, u.name, u.display_name FROM entrant_members m
			JOIN users u ON u.id = m.user_id WHERE m.entrant_id IN (?) ORDER BY m.joined_at, m.user_id`, ids)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			members[row.EntrantID] = append(members[row.EntrantID], row)
		}
	}
	return members, nil
}

func membershipKey(contestID, userID int64) string { return key(contestID) + "/" + key(userID) }

// entrantOf returns the id of a user's entrant, or 0.
func (s *Service) entrantOf(ctx context.Context, contestID, userID int64) (int64, error) {
	return s.memberships.Get(ctx, membershipKey(contestID, userID), func(ctx context.Context) (id int64, err error) {
		_, err = s.db.Find(ctx, &id, "SELECT entrant_id FROM entrant_members WHERE contest_id = ? AND user_id = ?", contestID, userID)
		return id, err
	})
}

// CurrentEntrant returns the caller's entrant as the database has it now. Under the ledger lock it
// is what decides, since a ban or a move may have come after the seat was looked up.
func (s *Service) CurrentEntrant(ctx context.Context, seat *Seat) (*Entrant, error) {
	found, err := s.selectEntrants(ctx, "id = (SELECT entrant_id FROM entrant_members WHERE contest_id = ? AND user_id = ?)", seat.ID, seat.User.ID)
	if len(found) == 0 {
		return nil, cmp.Or(err, ErrNotEntered)
	}
	return found[0], found[0].RefuseIfBanned()
}

// ErrNotEntered refuses what only entrants may do.
var ErrNotEntered = fault.Forbidden("not_entered", "You have not entered this contest. Enter it first.")

func (s *Service) insertMember(ctx context.Context, entrant *Entrant, userID int64, at time.Time) error {
	s.memberships.Forget(ctx, membershipKey(entrant.ContestID, userID))
	s.exams.Forget(ctx, key(userID))
	return s.db.Exec(ctx, "INSERT INTO entrant_members (contest_id, user_id, entrant_id, joined_at) VALUES (?, ?, ?, ?)",
		entrant.ContestID, userID, entrant.ID, db.At(at))
}

func (s *Service) deleteMember(ctx context.Context, contestID, userID int64) error {
	s.memberships.Forget(ctx, membershipKey(contestID, userID))
	return s.db.Exec(ctx, "DELETE FROM entrant_members WHERE contest_id = ? AND user_id = ?", contestID, userID)
}

// checkRosterIsOpen refuses to let a team change its own members where the jury enters people, and
// wherever entering afresh would shed something: a ban, a mark, a hint's cost, a penalty or a timer.
func (s *Service) checkRosterIsOpen(ctx context.Context, e *edit, entrant *Entrant) error {
	switch {
	case entrant.Banned:
		return entrant.RefuseIfBanned()
	case entrant.Cheated:
		return fault.Conflict("roster_fixed", "%s is marked as cheating, so only the jury can change its members.", entrant.Name)
	case e.EntryMode() == EntryJury:
		return fault.Forbidden("entry_closed", "Only the jury enters people into this contest, or takes them out.")
	case e.Clock(entrant).Phase(e.now) == score.Ended:
		return errEnded
	}
	var begun bool
	err := s.db.Get(ctx, &begun, `SELECT EXISTS (SELECT 1 FROM submissions WHERE entrant_id = ?) OR EXISTS (SELECT 1 FROM hint_purchases WHERE entrant_id = ?)
		OR EXISTS (SELECT 1 FROM adjustments WHERE entrant_id = ? AND NOT is_revoked)`, entrant.ID, entrant.ID, entrant.ID)
	if begun || (entrant.StartsAt != nil && !entrant.StartsAt.After(e.now)) {
		return fault.Conflict("roster_fixed", "%s has begun to compete, so only the jury can change its members.", entrant.Name)
	}
	return err
}

// countOwnChange limits what entrants do to their own row, since each change is kept in the ledger
// and sent to everyone who watches the board.
func (s *Service) countOwnChange(userID int64) error {
	if wait := s.ownChanges.Take(key(userID)); wait > 0 {
		return fault.TooFast(wait, "too_many_changes", "You have made many changes. Try again in %d s.", fault.Seconds(wait))
	}
	return nil
}

var errEnded = fault.Conflict("contest_ended", "The contest has ended, so only the jury can change its entrants.")

var errNotCaptain = fault.Forbidden("not_captain", "Only the team's captain or the jury can do that.")

// writeEntrant is write for work on one entrant, which it loads with its members.
func (s *Service) writeEntrant(ctx context.Context, seat *Seat, id int64, work func(context.Context, *edit, *Entrant, []Member) error) error {
	if !seat.Judges() {
		if err := s.countOwnChange(seat.User.ID); err != nil {
			return err
		}
	}
	return s.writeEntrants(ctx, seat, func(ctx context.Context, e *edit) error {
		entrant, err := s.Entrant(ctx, e.ID, id)
		if err != nil {
			return err
		}
		members, err := s.Members(ctx, id)
		if err != nil {
			return err
		}
		return work(ctx, e, entrant, members[id])
	})
}

// Captains reports whether the caller is the first of these members.
func (s *Seat) Captains(members []Member) bool {
	return len(members) > 0 && s.User.Is(members[0].UserID)
}

// RemoveMember takes a user out of an entrant. The jury may at any time; until the first submission
// the captain may, and anyone may leave. An entrant that its last member leaves is gone.
func (s *Service) RemoveMember(ctx context.Context, seat *Seat, entrantID int64, userName string) error {
	return s.writeEntrant(ctx, seat, entrantID, func(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
		if !seat.Judges() && !seat.Captains(members) && name.Key(userName) != name.Key(seat.User.Name) {
			return errNotCaptain
		}
		index := slices.IndexFunc(members, func(m Member) bool { return name.Key(m.Name) == name.Key(userName) })
		if index < 0 {
			return fault.NotFound("member_not_found", "%s is not a member of that entrant.", userName)
		}
		if seat.Judges() {
			e.record("member_removed", "", locale.Say("Took %s out of %s.", members[index].Name, entrant.Name))
			return s.deleteMember(ctx, e.ID, members[index].UserID)
		}
		if e.CourseID != 0 || e.Exam {
			return fault.Forbidden("roster_fixed", "Only the teacher can take you out of homework or an exam.")
		}
		if err := s.checkRosterIsOpen(ctx, e, entrant); err != nil {
			return err
		}
		if entrant.Hidden || entrant.Unofficial {
			return fault.Conflict("roster_fixed", "The jury has taken %s out of the ranking, so only the jury can remove its members.", entrant.Name)
		}
		if len(members) == 1 {
			return s.deleteEntrant(ctx, e, entrant, members)
		}
		return s.deleteMember(ctx, e.ID, members[index].UserID)
	})
}

// MoveMember puts a user into an entrant on the jury's word, out of any other and past the team size.
func (s *Service) MoveMember(ctx context.Context, seat *Seat, entrantID int64, userName string) error {
	user, err := s.accounts.ByName(ctx, userName)
	if err != nil {
		return err
	}
	return s.writeEntrant(ctx, seat, entrantID, func(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
		present, err := s.Seat(ctx, e.Contest, user)
		if err != nil || present.EntrantID() == entrantID {
			return err
		}
		if present.Entrant != nil {
			if err := cmp.Or(present.Entrant.RefuseIfBanned(), s.deleteMember(ctx, e.ID, user.ID)); err != nil {
				return err
			}
		}
		if !entrant.IsTeam() && len(members) > 0 {
			entrant.Invitation = name.Code(invitationLength)
			if err := s.saveEntrant(ctx, e, entrant); err != nil {
				return err
			}
		}
		e.record("member_moved", "", locale.Say("Put %s into %s.", user.Name, entrant.Name))
		return s.insertMember(ctx, entrant, user.ID, e.now)
	})
}

// RenewInvitation gives a team a new code, so that the old one no longer lets anyone in.
func (s *Service) RenewInvitation(ctx context.Context, seat *Seat, entrantID int64) (renewed *Entrant, err error) {
	err = s.writeEntrant(ctx, seat, entrantID, func(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
		if !seat.Judges() && !seat.Captains(members) {
			return errNotCaptain
		}
		if !entrant.IsTeam() {
			return fault.Conflict("not_a_team", "%s entered alone, and has no invitation code.", entrant.Name)
		}
		if seat.Judges() {
			e.record("invitation_renewed", "", locale.Say("Gave %s a new invitation code.", entrant.Name))
		}
		renewed, entrant.Invitation = entrant, name.Code(invitationLength)
		return s.saveEntrant(ctx, e, entrant)
	})
	return renewed, err
}

// RemoveEntrant deletes an entrant that has not submitted. Any other can only be hidden or banned.
func (s *Service) RemoveEntrant(ctx context.Context, seat *Seat, entrantID int64) error {
	return s.writeEntrant(ctx, seat, entrantID, func(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
		if begun, err := s.hasSubmissions(ctx, "entrant_id = ?", entrant.ID); err != nil {
			return err
		} else if begun {
			return fault.Conflict("entrant_in_use", "%s has submitted, so it cannot be removed. Hide it or ban it instead.", entrant.Name)
		}
		e.record("entrant_removed", "", locale.Say("Removed %s.", entrant.Name))
		return s.deleteEntrant(ctx, e, entrant, members)
	})
}

func (s *Service) deleteEntrant(ctx context.Context, e *edit, entrant *Entrant, members []Member) error {
	for _, member := range members {
		if err := s.deleteMember(ctx, e.ID, member.UserID); err != nil {
			return err
		}
	}
	s.entrants.Forget(ctx, key(entrant.ID))
	e.append(event.SetEntrant(e.now, entrant.ID, event.Entrant{Removed: true}))
	if err := s.db.Exec(ctx, "DELETE FROM adjustments WHERE entrant_id = ?", entrant.ID); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM entrants WHERE id = ?", entrant.ID)
}
