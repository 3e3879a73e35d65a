package account

import (
	"context"
	"fmt"

	"podium/internal/text/fault"
)

var errBadLink = fault.Forbidden("invalid_link", "This link has been used or has expired. Ask for a new one.")

// SetupLink returns the path of a one-time link that creates the first administrator, and ends
// earlier ones. It is empty once an administrator can sign in. As in every link, the code follows
// a #, which keeps it out of servers' logs.
func (s *Service) SetupLink(ctx context.Context) (path string, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if _, err := s.revoke(ctx, "user_id IS NULL AND kind = ?", string(setupLink)); err != nil {
			return err
		}
		if done, err := s.isSetUp(ctx); done || err != nil {
			return err
		}
		code, err := s.issue(ctx, nil, setupLink, "", linkLifetime)
		path = "/setup#" + code
		return err
	})
	return path, err
}

func (s *Service) isSetUp(ctx context.Context) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT id FROM users WHERE role = ? AND NOT is_suspended AND password_hash <> '' LIMIT 1",
		string(Admin))
}

// SetUp uses the setup link. If the name is that of the administrator whom FirstAdmin made, that
// account gets the password.
func (s *Service) SetUp(ctx context.Context, code, userName, password string) (*User, error) {
	return s.useLink(ctx, code, setupLink, password, func(ctx context.Context, _ Credential, hash string) (*User, error) {
		if done, err := s.isSetUp(ctx); err != nil {
			return nil, err
		} else if done {
			return nil, errBadLink
		}
		if user, err := s.ByName(ctx, userName); err == nil && user.IsAdmin() {
			return user, s.SetPasswordHash(ctx, user.ID, hash)
		}
		return s.Create(ctx, NewUser{Name: userName, PasswordHash: hash, Role: Admin})
	})
}

// PasswordLink returns the path of a one-time link with which a user sets a new password. It works only
// while its issuer could issue it again. That is nil if the operator has asked.
func (s *Service) PasswordLink(ctx context.Context, issuer, user *User) (path string, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		code, err := s.issue(ctx, user, passwordLink, "", linkLifetime)
		path = "/password#" + code
		if err != nil || issuer == nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE credentials SET issuer_id = ? WHERE secret_hash = ?", issuer.ID, HashSecret(code))
	})
	return path, err
}

// ResetPassword uses a password link, and ends every other way into the account.
func (s *Service) ResetPassword(ctx context.Context, code, password string) (*User, error) {
	return s.useLink(ctx, code, passwordLink, password, func(ctx context.Context, link Credential, hash string) (*User, error) {
		if err := s.checkIssuer(ctx, link); err != nil {
			return nil, err
		}
		if err := s.HandOver(ctx, int64(link.UserID), hash); err != nil {
			return nil, err
		}
		return s.ByID(ctx, int64(link.UserID))
	})
}

// useLink spends a link and runs use in one transaction, so that a refusal leaves the link good.
func (s *Service) useLink(ctx context.Context, code string, kind credentialKind, password string,
	use func(ctx context.Context, link Credential, passwordHash string) (*User, error),
) (user *User, err error) {
	link, err := s.lookUp(ctx, code)
	if fault.Is(err, fault.KindSignedOut) || (err == nil && link.Kind != kind) {
		return nil, errBadLink
	} else if err != nil {
		return nil, err
	}
	hash, err := HashPassword(ctx, password)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		if count, err := s.revoke(ctx, "id = ?", link.ID); err != nil {
			return err
		} else if count == 0 {
			return errBadLink
		}
		user, err = use(ctx, link, hash)
		return err
	})
	return user, err
}

// FirstAdmin returns the oldest administrator, creating one without a password if there is none.
func (s *Service) FirstAdmin(ctx context.Context) (*User, error) {
	for attempt := 1; ; attempt++ {
		user := new(User)
		if found, err := s.db.Find(ctx, user, selectUsers+"WHERE role = ? AND NOT is_suspended ORDER BY id LIMIT 1", string(Admin)); found ||
			err != nil {
			return user, err
		}
		// A visitor may have signed up under the obvious name.
		userName := "admin"
		if attempt > 1 {
			userName = fmt.Sprintf("admin-%d", attempt)
		}
		if user, err := s.Create(ctx, NewUser{Name: userName, Role: Admin}); !fault.Is(err, fault.KindConflict) {
			return user, err
		}
	}
}
