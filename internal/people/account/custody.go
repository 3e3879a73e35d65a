package account

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"podium/internal/text/fault"
)

// Custody is the claim of a teacher or a judge to set the password of an account that their list has made.
// Whoever can do that can act as its user, so each package that gives users a place checks the claim in
// Service.CustodyClaimed.
type Custody struct{ Keeper, User *User }

// Refusal answers for a claim that does not hold. It does not say where else the user takes part.
func (c Custody) Refusal() error {
	return fault.Forbidden("not_your_account", "The password of %s is not yours to set. Ask an administrator.", c.User.Name)
}

// CheckCustody refuses a claim unless that list made the account, and the account has since gained no
// higher role, no sign-in from elsewhere, and no place in anything that the keeper does not run.
func (s *Service) CheckCustody(ctx context.Context, claim Custody, list Origin) error {
	user := claim.User
	if linked, err := s.IsLinked(ctx, user); err != nil {
		return err
	} else if linked || !list.isList() || user.Origin != list || user.Role != Member || user.Suspended || claim.Keeper.Suspended {
		return claim.Refusal()
	}
	return s.CustodyClaimed.Run(ctx, claim)
}

// ListPasswordLink is PasswordLink for whoever keeps a list, such as a course's teacher. It leads on
// to the page at next.
func (s *Service) ListPasswordLink(ctx context.Context, claim Custody, list Origin, next string) (string, error) {
	if err := s.CheckCustody(ctx, claim, list); err != nil {
		return "", err
	}
	path, err := s.PasswordLink(ctx, claim.Keeper, claim.User)
	return strings.Replace(path, "#", "?next="+url.QueryEscape(next)+"#", 1), err
}

// checkIssuer refuses a password link that whoever issued it could not issue now.
func (s *Service) checkIssuer(ctx context.Context, link Credential) error {
	if link.IssuerID == 0 {
		return s.checkMailed(ctx, link)
	}
	issuer := new(User)
	if found, err := s.db.Find(ctx, issuer, selectUsers+"WHERE id = ?", link.IssuerID); !found {
		return cmp.Or(err, errBadLink)
	} else if issuer.IsAdmin() && !issuer.Suspended {
		return nil
	}
	user, err := s.ByID(ctx, int64(link.UserID))
	if err == nil {
		err = s.CheckCustody(ctx, Custody{Keeper: issuer, User: user}, user.Origin)
	}
	if fault.As(err) != nil {
		return errBadLink
	}
	return err
}

// checkMailed refuses a mailed link, whose label is the address, if it would not be mailed now.
func (s *Service) checkMailed(ctx context.Context, link Credential) error {
	if link.Label == "" {
		return nil
	}
	user, err := s.ByID(ctx, int64(link.UserID))
	if err != nil {
		return err
	}
	if trusted, err := s.trustsAddress(ctx, user); !trusted {
		return cmp.Or(err, errBadLink)
	}
	return nil
}

// trustsAddress reports whether a password link may be mailed to a user. The address that a list gave may be its maker's,
// so it opens no account that has since got a higher role, unless an administrator made the list.
func (s *Service) trustsAddress(ctx context.Context, user *User) (bool, error) {
	if user.Role == Member || !user.Origin.isList() || user.CreatedBy == 0 {
		return true, nil
	}
	doubted, err := s.db.Find(ctx, new(int64), `SELECT u.id FROM users u JOIN users maker ON maker.id = u.created_by
		WHERE u.id = ? AND u.vouched_email = ? AND maker.role <> ?`, user.ID, strings.ToLower(user.Email), string(Admin))
	return !doubted && err == nil, err
}

// MayBeShared reports whether somebody other than its user and the asker may be able to sign in to an
// account: another's list has made it, and no provider has taken it over.
func (s *Service) MayBeShared(ctx context.Context, user, asker *User) (bool, error) {
	if !user.Origin.isList() || asker.Is(user.CreatedBy) {
		return false, nil
	}
	linked, err := s.IsLinked(ctx, user)
	return !linked, err
}
