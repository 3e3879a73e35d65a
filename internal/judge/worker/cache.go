package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"podium/internal/model/spec"
	"podium/internal/store/blob"
)

// testCache fetches the files that jobs need, and removes those used longest ago to stay within its
// limit. Files that are in use stay, so only they can take it past the limit.
type testCache struct {
	blobs *blob.Dir
	// limit is 0 for the site's own store, from which nothing is ever removed.
	limit int64
	open  func(ctx context.Context, hash string) (io.ReadCloser, error)

	fetches singleflight.Group
	mu      sync.Mutex
	files   map[string]*cachedFile
	size    int64
}

type cachedFile struct {
	size  int64
	used  time.Time
	users int
}

// scan takes in what an earlier run left, and removes the downloads that it did not finish.
func (c *testCache) scan() error {
	c.files = map[string]*cachedFile{}
	if c.limit == 0 {
		return nil
	}
	return filepath.WalkDir(c.blobs.Root(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if strings.HasPrefix(entry.Name(), "incoming-") {
			return os.Remove(path)
		}
		info, err := entry.Info()
		if err == nil && path == c.blobs.Path(entry.Name()) {
			c.files[entry.Name()] = &cachedFile{size: info.Size(), used: info.ModTime()}
			c.size += info.Size()
		}
		return err
	})
}

// hold makes the files present, and keeps them until release is called, also after a failure.
func (c *testCache) hold(ctx context.Context, needed []spec.Blob) (release func(), err error) {
	c.count(needed, 1)
	release = func() { c.count(needed, -1) }
	for _, file := range needed {
		// Another job's fetch ends when that job is dropped, which is no fault of this one.
		for shared := true; shared && !c.blobs.Has(file.Hash); {
			_, err, shared = c.fetches.Do(file.Hash, func() (any, error) { return nil, c.fetch(ctx, file.Hash) })
			if err != nil && (ctx.Err() != nil || !errors.Is(err, context.Canceled)) {
				return release, fmt.Errorf("fetching the file %s: %w", file.Hash, err)
			}
		}
	}
	return release, nil
}

// count adds or takes away one user of each file, and then makes room.
func (c *testCache) count(files []spec.Blob, users int) {
	if c.limit == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	for _, file := range files {
		if c.files[file.Hash] == nil {
			c.files[file.Hash] = &cachedFile{size: file.Size}
			c.size += file.Size
		}
		c.files[file.Hash].users += users
		c.files[file.Hash].used = now
	}
	if c.size <= c.limit {
		return
	}
	for _, hash := range slices.SortedFunc(maps.Keys(c.files), func(a, b string) int { return c.files[a].used.Compare(c.files[b].used) }) {
		if file := c.files[hash]; c.size > c.limit && file.users == 0 {
			if err := os.Remove(c.blobs.Path(hash)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				slog.Warn("a test cannot be removed from the cache", "error", err)
				continue
			}
			c.size -= file.size
			delete(c.files, hash)
		}
	}
}

func (c *testCache) fetch(ctx context.Context, hash string) error {
	content, err := c.open(ctx, hash)
	if err != nil {
		return err
	}
	defer content.Close()
	// The site's own store brings a file in from its bucket when that is opened.
	if c.blobs.Has(hash) {
		return nil
	}
	stored, err := c.blobs.Put(content)
	if err == nil && stored.Hash != hash {
		c.count([]spec.Blob{stored}, 0)
		return errors.New("what arrived has another hash")
	}
	return err
}

// prefetch gets as many of the files, in order, as there is room for.
func (c *testCache) prefetch(ctx context.Context, wanted []spec.Blob) error {
	var total int64
	if past := slices.IndexFunc(wanted, func(file spec.Blob) bool { total += file.Size; return total > c.limit }); past >= 0 {
		wanted = wanted[:past]
	}
	release, err := c.hold(ctx, wanted)
	release()
	return err
}

func (c *testCache) bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.size
}
