package account

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"podium/internal/text/fault"
)

// Origin says what made an account. It is empty for what Podium itself made.
type Origin string

// ByAdmin is the origin of an account that an administrator typed in.
const ByAdmin Origin = "admin"

const (
	signUp          Origin = "sign-up"
	confirmedSignUp Origin = "confirmed-sign-up"
)

// ListOf is the origin of the accounts that the list of a contest or a course made, as in
// ListOf("course", 7). Only these are linked at a first sign-in from elsewhere.
func ListOf(kind string, id int64) Origin { return Origin(fmt.Sprintf("%s:%d", kind, id)) }

func (o Origin) isList() bool { return strings.Contains(string(o), ":") }

// CheckKeptBy refuses to let whoever keeps a list set the password of an account, unless that list
// made it and it has since gained neither a higher role nor a sign-in from elsewhere.
func (s *Service) CheckKeptBy(ctx context.Context, user *User, list Origin) error {
	linked, err := s.IsLinked(ctx, user)
	if err == nil && (linked || user.Origin != list || user.Role != Member || user.Suspended) {
		return fault.Forbidden("not_your_account", "The password of %s is not yours to set. Ask an administrator.", user.Name)
	}
	return err
}

// ListPasswordLink is PasswordLink for whoever keeps a list, such as a course's teacher. It leads on
// to the page at next.
func (s *Service) ListPasswordLink(ctx context.Context, user *User, list Origin, next string) (string, error) {
	if err := s.CheckKeptBy(ctx, user, list); err != nil {
		return "", err
	}
	path, err := s.PasswordLink(ctx, user)
	return strings.Replace(path, "#", "?next="+url.QueryEscape(next)+"#", 1), err
}

// IsLinked reports whether the user signs in through an OpenID provider or a directory.
func (s *Service) IsLinked(ctx context.Context, user *User) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT user_id FROM identities WHERE user_id = ? LIMIT 1", user.ID)
}
