package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"sync/atomic"
	"time"

	"podium/internal/store/localcache"
)

// verified holds a digest of each password that was right lately. The stored hash is part of it, so
// a change of password ends it at once.
var verified = localcache.New[*atomic.Bool](localcache.Limits{Size: 10_000, Idle: 5 * time.Minute})

var verifiedSalt = rand.Text()

func wasRight(user *User, password string) *atomic.Bool {
	digest := sha256.Sum256([]byte(verifiedSalt + user.PasswordHash + "\x00" + password))
	return verified.Get(string(digest[:]), func() *atomic.Bool { return new(atomic.Bool) })
}

// CheckRepeatedPassword is CheckPassword for a program that sends its password with each request. It
// hashes a right one again only after a pause of some minutes. Such a program can give no second factor.
func (s *Service) CheckRepeatedPassword(ctx context.Context, userName, password, address string) (*User, error) {
	// Without the throttle, what is remembered could be guessed at as fast as requests come.
	refund, err := s.throttle.take(userName, address)
	if err != nil {
		return nil, err
	}
	refund()
	if user, err := s.ByName(ctx, userName); err == nil && !user.Suspended && wasRight(user, password).Load() {
		return user, s.RefuseWithoutCode(ctx, user)
	}
	user, err := s.CheckPassword(ctx, userName, password, address)
	if err != nil {
		return nil, err
	}
	// A directory does not say when a password changes, so it is asked each time.
	if user.PasswordHash != "" {
		wasRight(user, password).Store(true)
	}
	return user, s.RefuseWithoutCode(ctx, user)
}
