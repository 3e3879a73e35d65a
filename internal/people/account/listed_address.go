package account

import (
	"context"
	"strings"
)

// CorrectListedEmail gives an account the address that its list now has. The caller has checked that nobody has taken the
// account up yet: after that the address is its user's own.
func (s *Service) CorrectListedEmail(ctx context.Context, claim Custody, list Origin, email string) error {
	if err := s.CheckCustody(ctx, claim, list); err != nil {
		return err
	}
	user, err := s.Update(ctx, claim.User.ID, func(user *User) error {
		user.Email = email
		return nil
	})
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, "UPDATE users SET vouched_email = ? WHERE id = ?", strings.ToLower(user.Email), user.ID)
}
