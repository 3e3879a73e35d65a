package blob

import (
	"context"
	"errors"
	"os"
	"time"
)

// RemoveIfOlder removes a blob that was last stored before a time, and reports whether it did.
func (d *Dir) RemoveIfOlder(ctx context.Context, hash string, limit time.Time) (bool, error) {
	if d.bucket != nil {
		return d.bucket.removeIfOlder(ctx, hash, limit)
	}
	return d.removeFromFolder(hash, limit)
}

// DropCopies removes from the folder the copies of a bucket's blobs that are neither used nor recent. The
// blob itself may have been removed through another node's store.
func (d *Dir) DropCopies(used map[string]bool, limit time.Time) error {
	if d.bucket == nil {
		return nil
	}
	hashes, err := d.inFolder()
	for i := 0; i < len(hashes) && err == nil; i++ {
		if !used[hashes[i]] {
			_, err = d.removeFromFolder(hashes[i], limit)
		}
	}
	return err
}

// removeFromFolder moves the file aside, and then looks at its time again. A Put at the same moment has either
// renewed that time before the move, or finds no file and leaves its own.
func (d *Dir) removeFromFolder(hash string, limit time.Time) (removed bool, err error) {
	defer func() {
		if errors.Is(err, os.ErrNotExist) {
			removed, err = false, nil
		}
	}()
	path := d.Path(hash)
	if info, err := os.Stat(path); err != nil || info.ModTime().After(limit) {
		return false, err
	}
	aside := path + ".removing"
	if err := os.Rename(path, aside); err != nil {
		return false, err
	}
	if info, err := os.Stat(aside); err != nil || info.ModTime().After(limit) {
		return false, os.Rename(aside, path)
	}
	return true, os.Remove(aside)
}
