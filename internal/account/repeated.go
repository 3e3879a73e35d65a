package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/maypok86/otter/v2"
)

// verified holds a digest of each password that was right lately. The stored hash is part of it, so
// a change of password ends it at once.
var verified = otter.Must(&otter.Options[[sha256.Size]byte, bool]{
	MaximumSize: 10_000, ExpiryCalculator: otter.ExpiryWriting[[sha256.Size]byte, bool](5 * time.Minute),
})

var verifiedSalt = rand.Text()

func verifiedKey(user *User, password string) [sha256.Size]byte {
	return sha256.Sum256([]byte(verifiedSalt + user.PasswordHash + "\x00" + password))
}

// CheckRepeatedPassword is CheckPassword for a program that sends its password with each request. It
// hashes a right one only every few minutes.
func (s *Service) CheckRepeatedPassword(ctx context.Context, userName, password, address string) (*User, error) {
	// Without the throttle, what is remembered could be guessed at as fast as requests come.
	refund, err := s.throttle.take(userName, address)
	if err != nil {
		return nil, err
	}
	refund()
	if user, err := s.ByName(ctx, userName); err == nil {
		if _, known := verified.GetIfPresent(verifiedKey(user, password)); known {
			return user, nil
		}
	}
	user, err := s.CheckPassword(ctx, userName, password, address)
	if err == nil {
		verified.Set(verifiedKey(user, password), true)
	}
	return user, err
}
