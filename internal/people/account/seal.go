package account

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"podium/internal/text/fault"
)

// A seal is a short text by which any node of the site can tell, until a time, that the site has issued something.

func (s *Service) seal(ctx context.Context, subject string, until int64) (string, error) {
	key, err := s.sealKey.Get(ctx, "")
	if key == "" && err == nil {
		key, err = s.sealKey.Update(ctx, "", func(key *string) error {
			if *key == "" {
				*key = rand.Text()
			}
			return nil
		})
	}
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "%d %s", until, subject)
	return fmt.Sprintf("%d.%s", until, base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])), err
}

func (s *Service) isSealed(ctx context.Context, subject, seal string) (bool, error) {
	written, _, _ := strings.Cut(seal, ".")
	until, _ := strconv.ParseInt(written, 10, 64)
	if until < time.Now().Unix() {
		return false, nil
	}
	genuine, err := s.seal(ctx, subject, until)
	return err == nil && hmac.Equal([]byte(genuine), []byte(seal)), err
}

// Ticket returns a text that stands for a user at one file, for an hour. It is for programs that download without their token.
func (s *Service) Ticket(ctx context.Context, user *User, file string) (string, error) {
	seal, err := s.seal(ctx, fmt.Sprint("ticket ", user.ID, " ", file), time.Now().Add(time.Hour).Unix())
	return fmt.Sprint(user.ID, ".", seal), err
}

// TicketHolder returns the user for whom a Ticket to a file stands.
func (s *Service) TicketHolder(ctx context.Context, ticket, file string) (*User, error) {
	written, seal, _ := strings.Cut(ticket, ".")
	id, _ := strconv.ParseInt(written, 10, 64)
	if genuine, err := s.isSealed(ctx, fmt.Sprint("ticket ", id, " ", file), seal); !genuine {
		return nil, cmp.Or(err, fault.SignedOut("bad_ticket", "This link to a file has expired. Read the challenge again for a new one."))
	}
	user, err := s.ByID(ctx, id)
	return user, cmp.Or(err, user.refuseIfSuspended())
}
