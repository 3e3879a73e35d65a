// Package disk says how much room a node's folders have left, and keeps a little back for a start on a full disk.
package disk

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
)

// LowBytes is the room below which the jury and the operator are warned.
const LowBytes = 1 << 30

// Folders are those that a node writes to.
type Folders []string

// Free returns the bytes that are left on the fullest of their disks.
func (folders Folders) Free() (int64, error) {
	least := int64(math.MaxInt64)
	for _, folder := range folders {
		bytes, err := free(folder)
		if err != nil {
			return 0, &fs.PathError{Op: "measuring the disk of", Path: folder, Err: err}
		}
		least = min(least, bytes)
	}
	return least, nil
}

// reserveBytes is many times what SQLite needs to open its log and a worker to say that it is there.
const reserveBytes = 4 << 20

// Reserve keeps a file in a data folder while its disk has room, and gives the file up when the disk is full. Without
// that, a database could not even be opened for reading there.
func Reserve(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	left, err := Folders{folder}.Free()
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "reserve")
	_, err = os.Stat(path)
	switch kept := err == nil; {
	case kept && left < reserveBytes:
		return os.Remove(path)
	case kept || left < 3*reserveBytes:
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// A file system that compresses would keep no room for zeros.
	_, err = io.CopyN(file, rand.Reader, reserveBytes)
	return errors.Join(err, file.Close())
}
