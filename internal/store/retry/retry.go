// Package retry makes a request that is sent twice act once, by keeping its reply under the sender's key.
// It does not know what a request does.
package retry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/personal"
	"podium/internal/text/fault"
)

// lifetime is how long a reply is kept, at least.
const lifetime = 24 * time.Hour

// Store holds the replies of a site.
type Store struct{ db *db.DB }

// New returns the replies in a database.
func New(database *db.DB) *Store { return &Store{database} }

// Once runs act in a transaction that also stores its reply. If the user has sent the key before, it
// returns the reply of that time instead. A repeat that overtakes the first waits for it.
func (s *Store) Once(
	ctx context.Context, userID int64, key string, request []byte, act func(context.Context) (string, error),
) (reply string, err error) {
	key, digest := hash(fmt.Appendf(nil, "%d/%s", userID, key)), hash(request)
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		added, err := s.db.InsertNewRows(ctx, "retries (retry_key, digest, reply, created_at)", [][]any{{key, digest, "", db.Now()}})
		if err != nil {
			return err
		}
		if added == 0 {
			found, err := s.db.Find(ctx, &reply, "SELECT reply FROM retries WHERE retry_key = ? AND digest = ?", key, digest)
			if err == nil && !found {
				err = fault.Invalid("idempotency_key_reused", "This Idempotency-Key came with a different request before. Use a new key.")
			} else if reply == personal.Erased {
				err = fault.Conflict("already_done", "This has been done already, but its reply is no longer kept. Load the page again.")
			}
			return err
		}
		if reply, err = act(ctx); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE retries SET reply = ? WHERE retry_key = ?", reply, key)
	})
	return reply, err
}

// Expire forgets the replies that have outlived their use.
func (s *Store) Expire(ctx context.Context) error {
	return s.db.Exec(ctx, "DELETE FROM retries WHERE created_at < ?", db.At(time.Now().Add(-lifetime)))
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}
