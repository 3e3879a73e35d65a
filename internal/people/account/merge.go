package account

import (
	"cmp"
	"context"

	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// merge leaves the kept account the person's ways in, and ends the other's. Its name, profile and role stay.
func (s *Service) merge(ctx context.Context, pair personal.Pair) error {
	var both []*User
	err := s.db.Select(ctx, &both, selectUsers+"WHERE id IN (?) ORDER BY id"+s.db.ForUpdate(), []int64{pair.From.UserID, pair.Into.UserID})
	if len(both) != 2 {
		return cmp.Or(err, fault.Invalid("same_user", "Name two different accounts."))
	}
	older, newer := both[0], both[1]
	from, into := older, newer
	if older.Is(pair.Into.UserID) {
		from, into = newer, older
	}
	if err := cmp.Or(from.refuseIfSuspended(), into.refuseIfSuspended()); err != nil {
		return err
	}
	if from.IsAdmin() && !into.IsAdmin() || from.IsStaff() && !into.IsStaff() {
		return fault.Conflict("higher_role", "%s has a higher role than %s. Give them the same first.", from.Name, into.Name)
	}
	if err := s.mergePasswords(ctx, from, into); err != nil {
		return err
	}
	if _, err := s.revoke(ctx, "user_id = ?", from.ID); err != nil {
		return err
	}
	// One provider has made a second account only because it now knows the person by another id.
	err = s.db.Exec(ctx, `DELETE FROM identities WHERE user_id = ?
		AND provider IN (SELECT provider FROM (SELECT DISTINCT provider FROM identities WHERE user_id = ?) newer)`, older.ID, newer.ID)
	if err != nil {
		return err
	}
	s.forget(ctx, into.ID)
	return s.AddFormerNames(ctx, into, from.Name)
}

// mergePasswords keeps the maker of a list, who may know its passwords, out of what the person has done under their own.
func (s *Service) mergePasswords(ctx context.Context, from, into *User) error {
	fromShared, err := s.MayBeShared(ctx, from, nil)
	if err != nil || fromShared {
		return err
	}
	intoShared, err := s.MayBeShared(ctx, into, nil)
	if err != nil {
		return err
	} else if intoShared {
		return s.HandOver(ctx, into.ID, from.PasswordHash)
	}
	return s.db.Exec(ctx, "UPDATE users SET password_hash = ? WHERE id = ? AND password_hash = ''", from.PasswordHash, into.ID)
}

// DeleteMerged deletes an account that a merge has emptied.
func (s *Service) DeleteMerged(ctx context.Context, user *User) error {
	s.forget(ctx, user.ID)
	return s.db.Exec(ctx, "DELETE FROM users WHERE id = ?", user.ID)
}
