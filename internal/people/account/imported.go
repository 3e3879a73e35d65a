package account

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strconv"

	"golang.org/x/crypto/bcrypt"

	"podium/internal/text/name"
)

// bcryptSHA256 matches the two versions of passlib's hash, which CTFd stores. It gives the version's mark, the cost, the salt
// and the checksum.
var bcryptSHA256 = regexp.MustCompile(`^\$bcrypt-sha256\$(?:(v=2),t=2b,r=|2[ab],)(\d\d?)\$([./A-Za-z0-9]{22})\$([./A-Za-z0-9]{31})$`)

// mostBcryptCost keeps an import from making a sign-in take minutes. CTFd's is 12.
const mostBcryptCost = 14

// CanImportHash reports whether another system's password hash can be an account's until its first sign-in.
func CanImportHash(hash string) bool {
	parts := bcryptSHA256.FindStringSubmatch(hash)
	if parts == nil {
		return false
	}
	cost, _ := strconv.Atoi(parts[2])
	return cost >= bcrypt.MinCost && cost <= mostBcryptCost
}

func matchesImported(ctx context.Context, hash, password string) (right bool, err error) {
	parts := bcryptSHA256.FindStringSubmatch(hash)
	digest := sha256.New()
	if parts[1] != "" {
		digest = hmac.New(sha256.New, []byte(parts[3]))
	}
	digest.Write([]byte(password))
	plain := fmt.Sprintf("$2b$%02s$%s%s", parts[2], parts[3], parts[4])
	err = inTurn(ctx, func() {
		right = bcrypt.CompareHashAndPassword([]byte(plain), base64.StdEncoding.AppendEncode(nil, digest.Sum(nil))) == nil
	})
	return right, err
}

// hashAnew replaces an imported hash with one of Podium's, unless the password has been changed meanwhile. The password
// stays, even if it is shorter than a new one may be.
func (s *Service) hashAnew(ctx context.Context, user *User, password string) error {
	hash, err := currentCost.hash(ctx, password)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		s.forget(ctx, user.ID)
		return s.db.Exec(ctx, "UPDATE users SET password_hash = ? WHERE id = ? AND password_hash = ?", hash, user.ID, user.PasswordHash)
	})
}

// AddFormerNames lets a user sign in under the names or addresses that another system knew them by. They need not be unique:
// the password tells who is meant.
func (s *Service) AddFormerNames(ctx context.Context, user *User, formerNames ...string) error {
	var rows [][]any
	for _, former := range formerNames {
		if key := name.Key(former); key != "" && key != name.Key(user.Name) {
			rows = append(rows, []any{key, user.ID})
		}
	}
	_, err := s.db.InsertNewRows(ctx, "former_names (name_key, user_id)", rows)
	return err
}

// ImportedEarlier returns the account that an earlier import made under a name or a former name, if it still has the very hash
// that it came with, or else nil. The hash has a random salt and only an import can store it, so it proves who is meant.
func (s *Service) ImportedEarlier(ctx context.Context, userName, hash string) (*User, error) {
	if !CanImportHash(hash) {
		return nil, nil
	}
	user := new(User)
	found, err := s.db.Find(ctx, user, selectUsers+"WHERE "+isCalled+" AND password_hash = ? ORDER BY id LIMIT 1",
		name.Key(userName), name.Key(userName), hash)
	if !found {
		return nil, err
	}
	return user, err
}

// isCalled takes the key of a name twice, and holds of the users who have that name or had it elsewhere.
const isCalled = `id IN (SELECT id FROM (SELECT id FROM users WHERE name_key = ?
	UNION ALL SELECT user_id FROM former_names WHERE name_key = ?) named)`

// findByPassword returns the user of a name, or else of a former name, whose password this is. It is nil if there is none.
func (s *Service) findByPassword(ctx context.Context, userName, password string) (*User, error) {
	var users []*User
	err := s.db.Select(ctx, &users, selectUsers+"WHERE "+isCalled+" ORDER BY CASE WHEN name_key = ? THEN 0 ELSE 1 END, id DESC LIMIT 4",
		name.Key(userName), name.Key(userName), name.Key(userName))
	if err != nil {
		return nil, err
	}
	if len(users) == 0 {
		_, err := matches(ctx, "", password)
		return nil, err
	}
	for _, user := range users {
		if right, err := matches(ctx, user.PasswordHash, password); err != nil {
			return nil, err
		} else if right && CanImportHash(user.PasswordHash) {
			return user, s.hashAnew(ctx, user, password)
		} else if right {
			return user, nil
		}
	}
	return nil, nil
}
