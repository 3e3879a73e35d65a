package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Limits of a password, in characters.
const (
	MinPassword = 8
	MaxPassword = 256
)

// cost is Argon2id's work. A stored hash names its own, so this can rise.
type cost struct{ memoryKB, passes uint32 }

// currentCost is OWASP's advice for 19 MiB, which lets a hall sign in within a minute on two cores.
var currentCost = cost{memoryKB: 19 * 1024, passes: 2}

// hashing bounds the memory and the cores that passwords take, however many people sign in.
var hashing = make(chan struct{}, max(1, runtime.NumCPU()/2))

func inTurn(ctx context.Context, hash func()) error {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	hash()
	return nil
}

func (c cost) derive(ctx context.Context, password string, salt []byte) (key []byte, err error) {
	err = inTurn(ctx, func() { key = c.deriveNow(password, salt) })
	return key, err
}

func (c cost) deriveNow(password string, salt []byte) []byte {
	// Keyboards differ in how they compose the same accented letter.
	return argon2.IDKey([]byte(norm.NFKC.String(password)), salt, c.passes, c.memoryKB, 1, 32)
}

// CheckNewPassword refuses a password that cannot be set.
func CheckNewPassword(password string) error {
	if length := utf8.RuneCountInString(password); length < MinPassword || length > MaxPassword {
		return fault.Invalid("invalid_password", "A password must have %d to %d characters.", MinPassword, MaxPassword)
	}
	return nil
}

// HashPassword checks a new password and returns its hash, in the PHC string format.
func HashPassword(ctx context.Context, password string) (string, error) {
	if err := CheckNewPassword(password); err != nil {
		return "", err
	}
	return currentCost.hash(ctx, password)
}

// NewPassword returns a random password that is easy to type from paper, and its hash. Its 60 bits
// make up for a cheap hash, so a thousand accounts take a second.
func NewPassword(ctx context.Context) (password, hash string, err error) {
	password = name.Code(4) + "-" + name.Code(4) + "-" + name.Code(4)
	hash, err = cost{memoryKB: 1024, passes: 1}.hash(ctx, password)
	return password, hash, err
}

func (c cost) hash(ctx context.Context, password string) (string, error) {
	salt := newSalt()
	key, err := c.derive(ctx, password, salt)
	return c.format(salt, key), err
}

func newSalt() []byte {
	salt := make([]byte, 16)
	rand.Read(salt)
	return salt
}

func (c cost) format(salt, key []byte) string {
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=19$m=%d,t=%d,p=1$%s$%s", c.memoryKB, c.passes, encode(salt), encode(key))
}

// hashingLists is hashing for whole lists. It has every core, and those who sign in meanwhile do not wait behind it.
var hashingLists = make(chan struct{}, runtime.GOMAXPROCS(0))

// HashPasswords returns the hashes of passwords that CheckNewPassword has taken. It calls hashed after each, from any goroutine.
func HashPasswords(passwords []string, hashed func()) []string {
	hashes := make([]string, len(passwords))
	var working sync.WaitGroup
	for i, password := range passwords {
		hashingLists <- struct{}{}
		working.Go(func() {
			defer func() { <-hashingLists }()
			salt := newSalt()
			hashes[i] = currentCost.format(salt, currentCost.deriveNow(password, salt))
			hashed()
		})
	}
	working.Wait()
	return hashes
}

// matches reports whether hash is that of password. An empty hash takes as long to fail as a real
// one, so that timing does not tell which names exist.
func matches(ctx context.Context, hash, password string) (bool, error) {
	if CanImportHash(hash) {
		return matchesImported(ctx, hash, password)
	}
	parts := strings.Split(hash, "$")
	if len(parts) != 6 {
		_, err := currentCost.derive(ctx, password, nil)
		return false, err
	}
	var stored cost
	if _, err := fmt.Sscanf(parts[3], "m=%d,t=%d,p=1", &stored.memoryKB, &stored.passes); err != nil {
		return false, fmt.Errorf("reading a password hash: %w", err)
	}
	salt, err := base64.RawStdEncoding.DecodeString(parts[4])
	if err != nil {
		return false, fmt.Errorf("reading a password hash: %w", err)
	}
	key, err := stored.derive(ctx, password, salt)
	return subtle.ConstantTimeCompare([]byte(base64.RawStdEncoding.EncodeToString(key)), []byte(parts[5])) == 1, err
}

// ChangePassword sets a user's own password, given the present one, and ends all their sessions.
func (s *Service) ChangePassword(ctx context.Context, user *User, present, next, address string) error {
	// The name may also be a former one of somebody else.
	known, err := s.checkPassword(ctx, user.Name, present, address, nil)
	if fault.Is(err, fault.KindSignedOut) || err == nil && !known.Is(user.ID) {
		return fault.Invalid("wrong_password", "The present password is wrong.")
	} else if err != nil {
		return err
	}
	hash, err := HashPassword(ctx, next)
	if err != nil {
		return err
	}
	return s.SetPasswordHash(ctx, user.ID, hash)
}

// SetPasswordHash replaces a user's password, and ends their sessions and unused links.
func (s *Service) SetPasswordHash(ctx context.Context, userID int64, hash string) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		s.forget(ctx, userID)
		if err := s.db.Exec(ctx, "UPDATE users SET password_hash = ? WHERE id = ?", hash, userID); err != nil {
			return err
		}
		_, err := s.revoke(ctx, "user_id = ? AND kind IN (?)", userID, []string{string(session), string(passwordLink)})
		return err
	})
}

// HandOver is SetPasswordHash for an account that may have been in other hands: it ends the API
// tokens too. The hash may be empty.
func (s *Service) HandOver(ctx context.Context, userID int64, hash string) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.SetPasswordHash(ctx, userID, hash); err != nil {
			return err
		}
		_, err := s.revoke(ctx, "user_id = ?", userID)
		return err
	})
}
