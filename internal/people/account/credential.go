package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

type credentialKind string

const (
	session      credentialKind = "session"
	apiToken     credentialKind = "token"
	setupLink    credentialKind = "setup"
	passwordLink credentialKind = "password"
	// The label of a signUpLink is the address that it was mailed to, and that of a session its browser.
	signUpLink credentialKind = "signup"
	// A spentProof opens nothing: it keeps a provider's answer from being used again.
	spentProof credentialKind = "spent"
)

const (
	// SessionLifetime is how long a sign-in lasts.
	SessionLifetime = 30 * 24 * time.Hour
	linkLifetime    = 24 * time.Hour
	// MaxTokens bounds one user's API tokens.
	MaxTokens = 1000
)

// Credential is a session, an API token or a link, without its secret.
type Credential struct {
	ID     int64  `db:"id"`
	UserID db.Ref `db:"user_id"`
	// IssuerID is who made a password link for another, or 0.
	IssuerID  int64          `db:"issuer_id"`
	Kind      credentialKind `db:"kind"`
	Label     string         `db:"label"`
	CreatedAt db.Time        `db:"created_at"`
	ExpiresAt db.Time        `db:"expires_at"`
	// Address is where a session began, and GaveCode whether it has passed the second factor.
	Address  string `db:"address"`
	GaveCode bool   `db:"gave_code"`
}

const selectCredentials = "SELECT id, user_id, issuer_id, kind, label, created_at, expires_at, address, gave_code FROM credentials "

// NewSecret returns a secret to hand out and the hash to store. Having 130 random bits, it needs no
// slow hash. Its prefix lets people and scanners tell what it is.
func NewSecret(prefix string) (secret, hash string) {
	secret = "podium_" + prefix + "_" + rand.Text()
	return secret, HashSecret(secret)
}

// HashSecret returns what is stored of a secret.
func HashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// issue stores a credential and returns its secret. With no lifetime it lasts until revoked.
func (s *Service) issue(ctx context.Context, user *User, kind credentialKind, label string, lifetime time.Duration) (string, error) {
	if err := user.refuseIfSuspended(); err != nil {
		return "", err
	}
	secret, hash := NewSecret(string(kind))
	var expires db.Time
	if lifetime > 0 {
		expires = db.At(time.Now().Add(lifetime))
	}
	return secret, s.db.Exec(ctx,
		"INSERT INTO credentials (user_id, kind, secret_hash, label, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?)", user.Ref(),
		string(kind), hash, label, db.Now(), expires)
}

// revoke deletes the credentials that match, and returns how many this call deleted.
func (s *Service) revoke(ctx context.Context, where string, args ...any) (count int, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		var hashes []string
		if err := s.db.Select(ctx, &hashes, "SELECT secret_hash FROM credentials WHERE "+where+s.db.ForUpdate(), args...); err != nil {
			return err
		}
		count = len(hashes)
		if count == 0 {
			return nil
		}
		for _, hash := range hashes {
			s.credentials.Forget(ctx, hash)
		}
		return s.db.Exec(ctx, "DELETE FROM credentials WHERE "+where, args...)
	})
	return count, err
}

// ExpireCredentials deletes the sessions and links whose time is over, and with them their browsers and addresses.
func (s *Service) ExpireCredentials(ctx context.Context, now time.Time) error {
	// A cached one is refused for its age anyway.
	return s.db.Exec(ctx, "DELETE FROM credentials WHERE expires_at > 0 AND expires_at < ?", db.At(now))
}

// lookUp returns the credential of a secret, unless it is unknown or has expired.
func (s *Service) lookUp(ctx context.Context, secret string) (Credential, error) {
	hash := HashSecret(secret)
	credential, err := s.credentials.Get(ctx, hash, func(ctx context.Context) (credential Credential, err error) {
		found, err := s.db.Find(ctx, &credential, selectCredentials+"WHERE secret_hash = ?", hash)
		if err == nil && !found {
			err = errBadCredential
		}
		return credential, err
	})
	if err == nil && !credential.ExpiresAt.IsZero() && time.Now().After(credential.ExpiresAt.Time) {
		err = errBadCredential
	}
	return credential, err
}

var errBadCredential = fault.SignedOut("invalid_token", "The token or session is unknown, revoked or expired. Sign in again.")

// Authenticate returns the user of a session or an API token, usually without a query. Every way of signing in ends in a
// session, so this is where the second factor is asked for: until it is given, the refusal is ErrCodeNeeded.
func (s *Service) Authenticate(ctx context.Context, secret string) (*User, error) {
	credential, user, err := s.holder(ctx, secret)
	if err == nil && credential.Kind == session && !credential.GaveCode {
		err = s.RefuseWithoutCode(ctx, user)
	}
	if err != nil {
		return nil, err
	}
	return user, nil
}

// holder returns a session or an API token, and whose it is.
func (s *Service) holder(ctx context.Context, secret string) (Credential, *User, error) {
	credential, err := s.lookUp(ctx, secret)
	if err != nil {
		return credential, nil, err
	}
	if credential.Kind != session && credential.Kind != apiToken {
		return credential, nil, errBadCredential
	}
	// Suspending revokes every credential, but one may have been issued at the same moment.
	user, err := s.ByID(ctx, int64(credential.UserID))
	if err == nil && user.Suspended {
		return credential, nil, errBadCredential
	}
	return credential, user, err
}

// CreateToken returns a new API token, which cannot be read again later.
func (s *Service) CreateToken(ctx context.Context, user *User, label string) (string, error) {
	if err := name.Line(locale.Say("The label"), &label); err != nil {
		return "", err
	}
	var count int
	if err := s.db.Get(ctx, &count, "SELECT COUNT(*) FROM credentials WHERE user_id = ? AND kind = ?", user.ID, string(apiToken)); err != nil {
		return "", err
	}
	if count >= MaxTokens {
		return "", fault.Conflict("too_many_tokens", "%s already has %d tokens. Revoke one first.", user.Name, MaxTokens)
	}
	return s.issue(ctx, user, apiToken, label, 0)
}

// Tokens lists a user's API tokens.
func (s *Service) Tokens(ctx context.Context, user *User) (tokens []Credential, err error) {
	err = s.db.Select(ctx, &tokens, selectCredentials+"WHERE user_id = ? AND kind = ? ORDER BY id", user.ID, string(apiToken))
	return tokens, err
}

// RevokeToken ends one of a user's API tokens.
func (s *Service) RevokeToken(ctx context.Context, user *User, id int64) error {
	count, err := s.revoke(ctx, "id = ? AND user_id = ? AND kind = ?", id, user.ID, string(apiToken))
	if err == nil && count == 0 {
		return fault.NotFound("token_not_found", "%s has no token %d.", user.Name, id)
	}
	return err
}
