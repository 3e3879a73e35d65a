package contest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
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
			JOIN `+account.UserRows+` u ON u.id = m.user_id WHERE m.entrant_id IN (?) ORDER BY m.joined_at, m.user_id`, ids)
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
	found, err := s.selectEntrants(ctx, "id = (SELECT entrant_id FROM entrant_members WHERE contest_id = ? AND user_id = ?)", seat.ID,
		seat.User.ID)
	if len(found) == 0 {
		return nil, cmp.Or(err, ErrNotEntered)
	}
	return found[0], found[0].RefuseIfBanned()
}

// ErrNotEntered refuses what only entrants may do.
var ErrNotEntered = fault.Forbidden("not_entered", "You have not entered this contest. Enter it first.")

// AddMember puts a user who has not entered into an entrant. The member with the earliest time is the captain.
func (e *Edit) AddMember(ctx context.Context, entrant *Entrant, userID int64, at time.Time) error {
	e.service.memberships.Forget(ctx, membershipKey(entrant.ContestID, userID))
	e.service.exams.Forget(ctx, key(userID))
	return e.service.db.Exec(ctx,
		"INSERT INTO entrant_members (contest_id, user_id, entrant_id, joined_at, is_willing) VALUES (?, ?, ?, ?, ?)",
		entrant.ContestID, userID, entrant.ID, db.At(at), e.by.Is(userID))
}

// RemoveMember takes a user out of their entrant.
func (e *Edit) RemoveMember(ctx context.Context, userID int64) error {
	e.service.memberships.Forget(ctx, membershipKey(e.ID, userID))
	return e.service.db.Exec(ctx, "DELETE FROM entrant_members WHERE contest_id = ? AND user_id = ?", e.ID, userID)
}

// ShiftMember moves a user who has entered to another entrant. An exam binds them as before.
func (e *Edit) ShiftMember(ctx context.Context, userID int64, to *Entrant) error {
	e.service.memberships.Forget(ctx, membershipKey(e.ID, userID))
	return e.service.db.Exec(ctx, "UPDATE entrant_members SET entrant_id = ? WHERE contest_id = ? AND user_id = ?", to.ID, e.ID, userID)
}

// Captains reports whether the caller is the first of these members.
func (s *Seat) Captains(members []Member) bool {
	return len(members) > 0 && s.User.Is(members[0].UserID)
}

// EnteredBy returns the ids of the contests that a user has entered, in order.
func (s *Service) EnteredBy(ctx context.Context, userID int64) (contestIDs []int64, err error) {
	err = s.db.Select(ctx, &contestIDs, "SELECT contest_id FROM entrant_members WHERE user_id = ? ORDER BY contest_id", userID)
	return contestIDs, err
}
