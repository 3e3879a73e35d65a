// Package picture takes avatars, logos and photos, and keeps them as small files of its own making, so
// that nothing of an upload but its pixels is ever served. It does not know who shows them.
package picture

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"io"
	"log/slog"
	"strconv"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// The limits of an upload.
const (
	MaxBytes  = 8 << 20
	MaxPixels = 25_000_000
)

// InUse reports whether one kind of thing, such as an account, shows a picture.
type InUse func(ctx context.Context, hash string) (bool, error)

// Store holds a site's pictures.
type Store struct {
	db      *db.DB
	users   []InUse
	uploads *limit.Limiter
	// decoding admits one picture at a time, since a large one takes 100 MB and more.
	decoding chan struct{}
}

// New returns the pictures in a database, given everything that can show one.
func New(database *db.DB, users ...InUse) *Store {
	return &Store{db: database, users: users, uploads: limit.New(20, 3*time.Minute), decoding: make(chan struct{}, 1)}
}

// Put stores a user's PNG, JPEG, GIF or WebP file in a shape, and returns its hash. The caller
// bounds the upload to MaxBytes.
func (s *Store) Put(ctx context.Context, userID int64, upload io.Reader, shape Shape) (hash string, err error) {
	if wait := s.uploads.Take(strconv.FormatInt(userID, 10)); wait > 0 {
		return "", fault.TooFast(wait, "too_many_pictures", "You have sent many pictures. Try again in %d s.", fault.Seconds(wait))
	}
	content, err := io.ReadAll(upload)
	if err != nil {
		return "", err
	}
	kept, err := s.Keep(ctx, content, shape)
	return kept.Hash, err
}

// Kept is a stored picture.
type Kept struct {
	Hash    string
	Size    image.Point
	Content []byte
}

// Keep is Put for a jury, who may bring hundreds at once.
func (s *Store) Keep(ctx context.Context, content []byte, shape Shape) (kept Kept, err error) {
	select {
	case s.decoding <- struct{}{}:
		defer func() { <-s.decoding }()
	case <-ctx.Done():
		return kept, ctx.Err()
	}
	if kept, err = redraw(content, shape); err != nil {
		return kept, err
	}
	sum := sha256.Sum256(kept.Content)
	kept.Hash = hex.EncodeToString(sum[:])
	if err = s.db.Exec(ctx, "INSERT INTO pictures (hash, png) VALUES (?, ?)", kept.Hash, kept.Content); s.db.IsDuplicate(err) {
		err = nil
	}
	return kept, err
}

// Get returns a picture as a PNG or JPEG file.
func (s *Store) Get(ctx context.Context, hash string) (content []byte, err error) {
	found, err := s.db.Find(ctx, &content, "SELECT png FROM pictures WHERE hash = ?", hash)
	if err == nil && !found {
		err = fault.NotFound("picture_not_found", "There is no such picture.")
	}
	return content, err
}

// Release deletes a picture that has been replaced or refused, unless something still shows it: the
// same upload by two people is one picture.
func (s *Store) Release(ctx context.Context, hash string) error {
	if hash == "" {
		return nil
	}
	// In a transaction the answers come from the database, and not from a cache.
	return s.db.Tx(ctx, func(ctx context.Context) error {
		for _, shows := range s.users {
			if shown, err := shows(ctx, hash); shown || err != nil {
				return err
			}
		}
		return s.db.Exec(ctx, "DELETE FROM pictures WHERE hash = ?", hash)
	})
}

// LetGo is Release for a caller whose own work is done, and does not fail for a picture that stays.
func (s *Store) LetGo(ctx context.Context, hashes ...string) {
	for _, hash := range hashes {
		if err := s.Release(context.WithoutCancel(ctx), hash); err != nil {
			slog.Warn("a picture that is no longer shown was not deleted", "error", err)
		}
	}
}
