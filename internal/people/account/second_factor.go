package account

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

const (
	// stepSeconds is how long a code of RFC 6238 lasts. The one before and the one after are taken too.
	stepSeconds   = 30
	recoveryCodes = 10
)

// FactorPolicy says who must have a second factor.
type FactorPolicy struct {
	DemandedOfStaff bool `json:"demanded_of_staff,omitempty" doc:"Staff and administrators must set one up before their sessions go on."`
}

// FactorPolicy returns the site's, usually without a query.
func (s *Service) FactorPolicy(ctx context.Context) (FactorPolicy, error) {
	return s.factorPolicy.Get(ctx, "")
}

// UpdateFactorPolicy stores what edit does to it.
func (s *Service) UpdateFactorPolicy(ctx context.Context, edit func(*FactorPolicy) error) (FactorPolicy, error) {
	return s.factorPolicy.Update(ctx, "", edit)
}

// ErrCodeNeeded refuses a session that has yet to pass the second factor.
var ErrCodeNeeded = fault.SignedOut("second_factor_needed",
	"This account needs a second factor. Sign in with a browser to set one up or to give its code, or send an API token.")

var errWrongCode = fault.Invalid("wrong_code", "The code is wrong, or has been used. Wait for the next one, and check your phone's clock.")

// RefuseWithoutCode refuses a user for whom a password or a provider's word is not enough.
func (s *Service) RefuseWithoutCode(ctx context.Context, user *User) error {
	if user.HasSecondFactor {
		return ErrCodeNeeded
	} else if !user.IsStaff() {
		return nil
	}
	policy, err := s.FactorPolicy(ctx)
	if policy.DemandedOfStaff {
		return ErrCodeNeeded
	}
	return err
}

// NewFactorKey returns a key for a user to put into an authenticator. It is stored only once AddSecondFactor has seen a code of it.
func NewFactorKey(user *User, siteName string) (*otp.Key, error) {
	// A colon separates the two in the authenticator's label.
	return totp.Generate(totp.GenerateOpts{Issuer: strings.ReplaceAll(siteName, ":", " "), AccountName: user.Name})
}

type secondFactor struct {
	Secret         string            `db:"secret"`
	LastStep       int64             `db:"last_step"`
	RecoveryHashes db.JSON[[]string] `db:"recovery_hashes"`
}

func plainCode(typed string) string {
	return strings.NewReplacer(" ", "", "-", "").Replace(name.Key(typed))
}

// spend uses up a code of the authenticator or a recovery code, and reports whether it was good.
func (f *secondFactor) spend(typed string, now time.Time) bool {
	code, present := plainCode(typed), now.Unix()/stepSeconds
	for step := max(present-1, f.LastStep+1); step <= present+1; step++ {
		if hotp.Validate(code, uint64(step), f.Secret) {
			f.LastStep = step
			return true
		}
	}
	used := slices.Index(f.RecoveryHashes.V, HashSecret(code))
	if used >= 0 {
		f.RecoveryHashes.V = slices.Delete(f.RecoveryHashes.V, used, used+1)
	}
	return used >= 0
}

// renewRecoveryCodes replaces them all. Having 80 random bits each, they need no slow hash.
func (f *secondFactor) renewRecoveryCodes() (codes []string) {
	f.RecoveryHashes.V = nil
	for range recoveryCodes {
		code := strings.Join([]string{name.Code(4), name.Code(4), name.Code(4), name.Code(4)}, "-")
		codes, f.RecoveryHashes.V = append(codes, code), append(f.RecoveryHashes.V, HashSecret(plainCode(code)))
	}
	return codes
}

// AddSecondFactor gives the user of a session the secret of which they have shown a code, ends their other sessions, and
// returns their recovery codes.
func (s *Service) AddSecondFactor(ctx context.Context, sessionSecret, secret, code string) (recovery []string, _ error) {
	current, user, err := s.SessionOf(ctx, sessionSecret)
	if err != nil {
		return nil, err
	}
	factor := secondFactor{Secret: secret}
	if !factor.spend(code, time.Now()) {
		return nil, errWrongCode
	}
	recovery = factor.renewRecoveryCodes()
	return recovery, s.db.Tx(ctx, func(ctx context.Context) error {
		added, err := s.db.InsertNewRows(ctx, "second_factors (user_id, secret, last_step, recovery_hashes)",
			[][]any{{user.ID, factor.Secret, factor.LastStep, factor.RecoveryHashes}})
		if added == 0 {
			return cmp.Or(err, fault.Conflict("has_second_factor", "%s already has a second factor. Remove that one first.", user.Name))
		}
		s.forget(ctx, user.ID)
		if err := s.RevokeSessions(ctx, user, current.ID); err != nil {
			return err
		}
		return s.noteCodeGiven(ctx, sessionSecret)
	})
}

func (s *Service) noteCodeGiven(ctx context.Context, sessionSecret string) error {
	s.credentials.Forget(ctx, HashSecret(sessionSecret))
	return s.db.Exec(ctx, "UPDATE credentials SET gave_code = TRUE WHERE secret_hash = ?", HashSecret(sessionSecret))
}

// withCode spends a user's code, and runs use in the same transaction. Wrong codes are throttled by user.
func (s *Service) withCode(ctx context.Context, user *User, code string, use func(context.Context, *secondFactor) error) error {
	key := strconv.FormatInt(user.ID, 10)
	if wait := s.throttle.codes.Take(key); wait > 0 {
		return fault.TooFast(wait, "too_many_codes", "Too many wrong codes. Try again in %d s.", fault.Seconds(wait))
	}
	err := s.db.Tx(ctx, func(ctx context.Context) error {
		var factor secondFactor
		found, err := s.db.Find(ctx, &factor, "SELECT secret, last_step, recovery_hashes FROM second_factors WHERE user_id = ?"+s.db.ForUpdate(),
			user.ID)
		if !found {
			return cmp.Or(err, fault.Conflict("no_second_factor", "%s has no second factor.", user.Name))
		} else if !factor.spend(code, time.Now()) {
			return errWrongCode
		} else if err := use(ctx, &factor); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE second_factors SET last_step = ?, recovery_hashes = ? WHERE user_id = ?", factor.LastStep,
			factor.RecoveryHashes, user.ID)
	})
	if fault.Code(err) != "wrong_code" {
		s.throttle.codes.Refund(key)
	}
	return err
}

// GiveCode lets a session pass the second factor, and returns its user.
func (s *Service) GiveCode(ctx context.Context, sessionSecret, code string) (*User, error) {
	_, user, err := s.SessionOf(ctx, sessionSecret)
	if err != nil {
		return nil, err
	}
	return user, s.withCode(ctx, user, code, func(ctx context.Context, _ *secondFactor) error { return s.noteCodeGiven(ctx, sessionSecret) })
}

// RenewRecoveryCodes replaces a user's recovery codes, given a code.
func (s *Service) RenewRecoveryCodes(ctx context.Context, user *User, code string) (recovery []string, err error) {
	err = s.withCode(ctx, user, code, func(_ context.Context, factor *secondFactor) error {
		recovery = factor.renewRecoveryCodes()
		return nil
	})
	return recovery, err
}

// RecoveryCodesLeft counts those that a user has not used.
func (s *Service) RecoveryCodesLeft(ctx context.Context, user *User) (int, error) {
	var hashes db.JSON[[]string]
	_, err := s.db.Find(ctx, &hashes, "SELECT recovery_hashes FROM second_factors WHERE user_id = ?", user.ID)
	return len(hashes.V), err
}

// RemoveSecondFactor takes a user's away. They must give a code themselves. An administrator or the operator, for whom by is
// nil, need not, and then also ends the user's sessions, since one may be on the phone that was lost.
func (s *Service) RemoveSecondFactor(ctx context.Context, by, user *User, code string) error {
	remove := func(ctx context.Context) error {
		s.forget(ctx, user.ID)
		if had, err := s.db.Update(ctx, "DELETE FROM second_factors WHERE user_id = ?", user.ID); !had {
			return cmp.Or(err, fault.Conflict("no_second_factor", "%s has no second factor.", user.Name))
		}
		return s.FactorRemoved.Run(ctx, Act{By: by, User: user})
	}
	if by.Is(user.ID) {
		return s.withCode(ctx, user, code, func(ctx context.Context, _ *secondFactor) error {
			if err := remove(ctx); err != nil {
				return err
			}
			return s.forgetCodesGiven(ctx, user)
		})
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := remove(ctx); err != nil {
			return err
		}
		return s.RevokeSessions(ctx, user, 0)
	})
}

// forgetCodesGiven makes the sessions of a user who no longer has a second factor meet a demand for one again.
func (s *Service) forgetCodesGiven(ctx context.Context, user *User) error {
	var hashes []string
	if err := s.db.Select(ctx, &hashes, "SELECT secret_hash FROM credentials WHERE user_id = ? AND gave_code", user.ID); err != nil {
		return err
	}
	for _, hash := range hashes {
		s.credentials.Forget(ctx, hash)
	}
	return s.db.Exec(ctx, "UPDATE credentials SET gave_code = FALSE WHERE user_id = ?", user.ID)
}
