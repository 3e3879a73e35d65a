package account

import (
	"context"
	"fmt"
	"strconv"
	"strings"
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

// ListID undoes ListOf. It returns 0 for an origin of another kind.
func (o Origin) ListID(kind string) int64 {
	number, _ := strings.CutPrefix(string(o), kind+":")
	id, _ := strconv.ParseInt(number, 10, 64)
	return id
}

func (o Origin) isList() bool { return strings.Contains(string(o), ":") }

// IsLinked reports whether the user signs in through a provider or a directory.
func (s *Service) IsLinked(ctx context.Context, user *User) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT user_id FROM identities WHERE user_id = ? LIMIT 1", user.ID)
}
