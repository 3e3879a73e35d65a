package account

import (
	"context"
	"errors"
	"net/url"
	"time"

	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// InvitationLifetime is how long the link of an invitation works.
const InvitationLifetime = 14 * 24 * time.Hour

// Invite has send mail the path of a link with which a user sets their first password, and which leads on to the page at next.
// The link is one that anybody could have mailed to them, but for its lifetime. It ends if send fails.
func (s *Service) Invite(ctx context.Context, user *User, next string, send func(path string) error) error {
	if trusted, err := s.trustsAddress(ctx, user); err != nil {
		return err
	} else if !trusted {
		return Custody{User: user}.Refusal()
	}
	if s.countMail(user.Email) != nil {
		return fault.Conflict("too_many_mails", "This address has had several mails just now. Invite it again later.")
	}
	code, err := s.issue(ctx, user, passwordLink, user.Email, InvitationLifetime)
	if err == nil {
		err = send("/password?next=" + url.QueryEscape(next) + "#" + code)
	}
	if err == nil {
		return nil
	}
	s.throttle.mails.Refund(name.Key(user.Email))
	_, failure := s.revoke(context.WithoutCancel(ctx), "secret_hash = ?", HashSecret(code))
	return errors.Join(err, failure)
}
