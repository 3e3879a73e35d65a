// Package picture takes avatars and logos, and keeps them as small PNG files of its own making, so
// that nothing of an upload but its pixels is ever served. It does not know who shows them.
package picture

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"image"
	"image/png"
	"io"
	"strconv"
	"time"

	// These register their formats.
	_ "image/gif"
	_ "image/jpeg"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // As above.

	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
)

// The limits of an upload.
const (
	MaxBytes  = 8 << 20
	MaxPixels = 25_000_000
)

// Shape says how a picture is cut and scaled.
type Shape func(source image.Rectangle) (cut, size image.Rectangle)

// Avatar is the square in the middle, 128 pixels wide.
func Avatar(source image.Rectangle) (cut, size image.Rectangle) {
	side := min(source.Dx(), source.Dy())
	corner := source.Min.Add(image.Pt((source.Dx()-side)/2, (source.Dy()-side)/2))
	return image.Rect(0, 0, side, side).Add(corner), image.Rect(0, 0, 128, 128)
}

// Logo is the whole picture, fitted into 512 by 128 pixels.
func Logo(source image.Rectangle) (cut, size image.Rectangle) {
	scale := min(512/float64(source.Dx()), 128/float64(source.Dy()))
	return source, image.Rect(0, 0, max(1, int(float64(source.Dx())*scale)), max(1, int(float64(source.Dy())*scale)))
}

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
	select {
	case s.decoding <- struct{}{}:
		defer func() { <-s.decoding }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if content, err = redraw(content, shape); err != nil {
		return "", err
	}
	sum := sha256.Sum256(content)
	hash = hex.EncodeToString(sum[:])
	if err = s.db.Exec(ctx, "INSERT INTO pictures (hash, png) VALUES (?, ?)", hash, content); s.db.IsDuplicate(err) {
		err = nil
	}
	return hash, err
}

var errUnreadable = fault.Invalid("invalid_picture", "The file is not a whole PNG, JPEG, GIF or WebP picture.")

func redraw(content []byte, shape Shape) ([]byte, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return nil, errUnreadable
	}
	if int64(config.Width)*int64(config.Height) > MaxPixels {
		return nil, fault.TooLarge("picture_too_large", "The picture has more than the limit of %d megapixels. Scale it down.",
			MaxPixels/1_000_000)
	}
	source, _, err := image.Decode(bytes.NewReader(content))
	if err != nil || source.Bounds().Empty() {
		return nil, errUnreadable
	}
	cut, size := shape(source.Bounds())
	// A smooth scaler's memory grows with its source, so a rough one goes first.
	rough, smooth := image.NewRGBA(image.Rectangle{Max: size.Max.Mul(4)}), image.NewRGBA(size)
	draw.ApproxBiLinear.Scale(rough, rough.Rect, source, cut, draw.Src, nil)
	draw.CatmullRom.Scale(smooth, size, rough, rough.Rect, draw.Src, nil)
	var encoded bytes.Buffer
	err = png.Encode(&encoded, smooth)
	return encoded.Bytes(), err
}

// Get returns a picture as a PNG file.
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
