package judge

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"podium/internal/judge/workdir"
)

// cacheFormat is part of every key. Raise it when the layout of an entry changes.
const cacheFormat = 1

const (
	cacheLifetime   = 30 * 24 * time.Hour
	scratchLifetime = 24 * time.Hour
)

// diskCache holds folders under the hash of all that went into them. Nothing from a submission is
// ever put in it. An entry appears whole and never changes, so processes may share the cache.
type diskCache struct {
	dir string
	// building holds a channel of capacity one per key, as a lock that a context can interrupt.
	building sync.Map
}

func cacheKey(parts ...any) string {
	hash := sha256.New()
	// Keys are made of plain data, which always encodes.
	_ = json.NewEncoder(hash).Encode(append(parts, cacheFormat))
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// folder returns the entry for a key, having build fill an empty folder first if there is none.
func (c *diskCache) folder(ctx context.Context, key string, build func(dir string) error) (string, error) {
	entry := filepath.Join(c.dir, key)
	// Marking the entry as used is also the test of whether it exists.
	exists := func() bool { return os.Chtimes(entry, time.Time{}, time.Now()) == nil }
	if exists() {
		return entry, nil
	}
	stored, _ := c.building.LoadOrStore(key, make(chan struct{}, 1))
	lock := stored.(chan struct{})
	select {
	case lock <- struct{}{}:
		defer func() { <-lock }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if exists() {
		return entry, nil
	}
	draft, err := workdir.MakeTemp(c.dir)
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := build(draft); err != nil {
		return "", err
	}
	if err := syncFiles(draft); err != nil {
		return "", err
	}
	// If another process was quicker, its entry is as good.
	if err := os.Rename(draft, entry); err != nil && !exists() {
		return "", err
	}
	return entry, nil
}

func (c *diskCache) text(ctx context.Context, key string, compute func() (string, error)) (string, error) {
	dir, err := c.folder(ctx, key, func(dir string) error {
		text, err := compute()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, "text"), []byte(text), 0o600)
	})
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(dir, "text"))
	return string(text), err
}

// syncFiles keeps a power cut from leaving an entry with empty files.
func syncFiles(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
}

// openPrivate makes a folder that only this user enters, and clears it of what has long lain unused.
func openPrivate(dir string, lifetime time.Duration) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > lifetime {
			// Whatever stays is tried again at the next start.
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return dir, err
}
