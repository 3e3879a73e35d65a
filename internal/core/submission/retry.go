package submission

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"

	"podium/internal/text/fault"
)

// MaxRetryKey bounds an Idempotency-Key, in bytes.
const MaxRetryKey = 1000

// retry identifies a request that may be sent again. Both fields are NULL for one without a key.
type retry struct{ key, digest sql.NullString }

// newRetry takes the request and what names its target.
func newRetry(userID int64, request Request, target ...any) (retry, error) {
	key := request.RetryKey
	if key == "" {
		return retry{}, nil
	}
	if len(key) > MaxRetryKey {
		return retry{}, fault.Invalid("invalid_idempotency_key", "An Idempotency-Key can have at most %d bytes.", MaxRetryKey)
	}
	keyHash, digest := sha256.New(), sha256.New()
	fmt.Fprintf(keyHash, "%d/%s", userID, key)
	err := describe(digest, request, target)
	return retry{key: shortHash(keyHash), digest: shortHash(digest)}, err
}

// describe writes a request as JSON, without holding its files. The digest of this is stored, so its form never changes.
func describe(to hash.Hash, request Request, target []any) error {
	quoted := func(value any) []byte {
		text, _ := json.Marshal(value) // Strings and numbers can always be encoded.
		return text
	}
	fmt.Fprintf(to, `%s,{"Task":%s,"Language":%s,"Files":[`, bytes.TrimSuffix(quoted(target), []byte("]")), quoted(request.Task),
		quoted(request.Language))
	for i, file := range request.Files {
		fmt.Fprintf(to, `%s{"name":%s,"content":`, ","[:min(i, 1)], quoted(file.Name))
		if file.Size == 0 {
			fmt.Fprint(to, "null}")
			continue
		}
		fmt.Fprint(to, `"`)
		encoder := base64.NewEncoder(base64.StdEncoding, to)
		if err := errors.Join(file.CopyTo(encoder), encoder.Close()); err != nil {
			return err
		}
		fmt.Fprint(to, `"}`)
	}
	fmt.Fprint(to, "]")
	if request.Flag != "" {
		fmt.Fprintf(to, `,"Flag":%s`, quoted(request.Flag))
	}
	fmt.Fprintf(to, `,"Practice":%t}]`, request.Practice)
	return nil
}

func shortHash(written hash.Hash) sql.NullString {
	return sql.NullString{String: hex.EncodeToString(written.Sum(nil)[:16]), Valid: true}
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
