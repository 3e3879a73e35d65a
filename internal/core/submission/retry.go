package submission

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"podium/internal/model/job"
	"podium/internal/text/fault"
)

// MaxRetryKey bounds an Idempotency-Key, in bytes.
const MaxRetryKey = 1000

// retry identifies a request that may be sent again. Both fields are NULL for one without a key.
type retry struct{ key, digest sql.NullString }

// newRetry takes the request and what names its target. The digest is stored, so its form never changes.
func newRetry(userID int64, request Request, target ...any) (retry, error) {
	key := request.RetryKey
	if key == "" {
		return retry{}, nil
	}
	if len(key) > MaxRetryKey {
		return retry{}, fault.Invalid("invalid_idempotency_key", "An Idempotency-Key can have at most %d bytes.", MaxRetryKey)
	}
	files, err := fingerprints(request.Files)
	if err != nil {
		return retry{}, err
	}
	body, err := json.Marshal(append(target, struct {
		Task, Language string
		Files          []job.File
		Flag           string `json:",omitempty"`
		Practice       bool
	}{request.Task, request.Language, files, request.Flag, request.Practice}))
	return retry{key: shortHash(fmt.Appendf(nil, "%d/%s", userID, key)), digest: shortHash(body)}, err
}

func shortHash(data []byte) sql.NullString {
	sum := sha256.Sum256(data)
	return sql.NullString{String: hex.EncodeToString(sum[:16]), Valid: true}
}

var errRepeated = fault.Conflict("repeated", "This request was already received.")

// once runs store. If that fails for any reason and the request was stored before, the earlier
// submission is the answer: a repeat succeeds even after a ban, the end or the rate limit.
func (s *Service) once(ctx context.Context, retry retry, store func() (*Submission, error)) (*Submission, error) {
	submission, failure := store()
	if failure == nil || !retry.key.Valid {
		return submission, failure
	}
	var earlier struct {
		ID     int64  `db:"id"`
		Digest string `db:"retry_digest"`
	}
	switch found, err := s.db.Find(ctx, &earlier, "SELECT id, retry_digest FROM submissions WHERE retry_key = ?", retry.key); {
	case err != nil:
		return nil, err
	case !found:
		return nil, failure
	case earlier.Digest != retry.digest.String:
		return nil, fault.Invalid("idempotency_key_reused", "This Idempotency-Key came with a different submission before. Use a new key.")
	}
	return s.ByID(ctx, earlier.ID)
}
