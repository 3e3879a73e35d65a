package blob

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

const (
	// defaultCopiesGiB bounds a node's copies of a bucket's files, unless its URL says otherwise.
	defaultCopiesGiB = 10
	// inUseFor is how long after its last use a copy stays even past the bound, since a job may still be reading it by its path.
	inUseFor = 30 * time.Minute
)

// copies bounds the files that a folder holds of a bucket. A copy's time of change is that of its last use.
type copies struct {
	root  string
	limit int64

	mu sync.Mutex
	// room is how much can be added before the folder has to be measured again.
	room int64
}

func (c *copies) used(path string) {
	now := time.Now()
	// At worst the copy goes too early, and is fetched again.
	_ = os.Chtimes(path, now, now)
}

// added notes a new copy, and removes those used longest ago if there are too many.
func (c *copies) added(size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.room -= size
	if c.room >= 0 {
		return
	}
	paths, _ := fs.Glob(os.DirFS(c.root), "??/*") // The pattern is valid.
	var (
		files []fs.FileInfo
		total int64
	)
	for _, path := range paths {
		if info, err := os.Stat(filepath.Join(c.root, path)); err == nil && hashPattern.MatchString(info.Name()) {
			files, total = append(files, info), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	// A tenth is left free, so that not every new copy has the folder measured.
	slack := c.limit / 10
	for _, file := range files {
		if total <= c.limit-slack || time.Since(file.ModTime()) < inUseFor {
			break
		}
		if err := os.Remove(filepath.Join(c.root, file.Name()[:2], file.Name())); err != nil {
			slog.Warn("a copy of a stored file cannot be removed", "error", err)
		} else {
			total -= file.Size()
		}
	}
	c.room = max(c.limit-total, slack)
}
