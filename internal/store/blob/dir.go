// Package blob stores files under the SHA-256 of their content: tests, attachments and setters'
// programs. It does not know what a file is for, or who may read it.
package blob

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"time"

	"podium/internal/model/spec"
	"podium/internal/text/fault"
)

var hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

// Dir is a store in a folder. Any number of goroutines and processes may share one.
type Dir struct {
	root string
	// durable is false for scratch stores, where syncing each of a thousand tests would be waste.
	durable bool
	// bucket, unless nil, holds every blob, and the folder only copies.
	bucket *bucket
	copies *copies
}

// OpenDir opens a store whose files are on disk once Put returns, creating its folder if need be.
func OpenDir(root string) (*Dir, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		err = os.MkdirAll(root, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the file store: %w", err)
	}
	return &Dir{root: root, durable: true}, nil
}

// OpenScratch opens a store whose files need not survive a crash.
func OpenScratch(root string) (*Dir, error) {
	dir, err := OpenDir(root)
	if err == nil {
		dir.durable = false
	}
	return dir, err
}

// Root returns the store's folder.
func (d *Dir) Root() string { return d.root }

// Path returns where the blob lies if the store has it. Something that is not a hash gets a path
// at which nothing ever lies.
func (d *Dir) Path(hash string) string {
	if !hashPattern.MatchString(hash) {
		return filepath.Join(d.root, "invalid")
	}
	return filepath.Join(d.root, hash[:2], hash)
}

func (d *Dir) noteUse(hash string) {
	if d.copies != nil {
		d.copies.used(d.Path(hash))
	}
}

// Has reports whether the blob lies at its Path.
func (d *Dir) Has(hash string) bool {
	d.noteUse(hash)
	_, err := os.Stat(d.Path(hash))
	return err == nil
}

// Open opens a blob for reading.
func (d *Dir) Open(hash string) (*os.File, error) {
	d.noteUse(hash)
	file, err := os.Open(d.Path(hash))
	if errors.Is(err, os.ErrNotExist) && d.bucket != nil && hashPattern.MatchString(hash) {
		file, err = d.fetch(hash)
	}
	if errors.Is(err, os.ErrNotExist) {
		return nil, fault.NotFound("file_not_found", "The file %s is not in the store.", hash)
	}
	return file, err
}

// fetch copies a blob from the bucket. One that arrives damaged has another hash, and so is not found.
func (d *Dir) fetch(hash string) (*os.File, error) {
	content, err := d.bucket.open(hash)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if _, err := d.put(content, nil); err != nil {
		return nil, err
	}
	return os.Open(d.Path(hash))
}

// Hashes lists every blob.
func (d *Dir) Hashes(ctx context.Context) ([]string, error) {
	if d.bucket != nil {
		return d.bucket.hashes(ctx)
	}
	return d.inFolder()
}

func (d *Dir) inFolder() ([]string, error) {
	paths, err := fs.Glob(os.DirFS(d.root), "??/*")
	for i, found := range paths {
		paths[i] = found[len("??/"):]
	}
	return slices.DeleteFunc(paths, func(hash string) bool { return !hashPattern.MatchString(hash) }), err
}

// Read returns a blob that is small enough to hold in memory.
func (d *Dir) Read(hash string) ([]byte, error) {
	file, err := d.Open(hash)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(file)
}

// Put stores all that content yields. A blob appears whole or not at all.
func (d *Dir) Put(content io.Reader) (spec.Blob, error) { return d.put(content, d.bucket) }

// put uploads first, so that a blob in the folder is always in the bucket too.
func (d *Dir) put(content io.Reader, upload *bucket) (spec.Blob, error) {
	temp, err := os.CreateTemp(d.root, "incoming-")
	if err != nil {
		return spec.Blob{}, fmt.Errorf("storing a file: %w", err)
	}
	defer os.Remove(temp.Name())
	defer temp.Close()

	hasher := sha256.New()
	size, err := io.Copy(io.MultiWriter(temp, hasher), content)
	if err != nil {
		return spec.Blob{}, fmt.Errorf("storing a file: %w", err)
	}
	stored := spec.Blob{Hash: hex.EncodeToString(hasher.Sum(nil)), Size: size}
	if upload != nil {
		if err := upload.put(temp, stored); err != nil {
			return spec.Blob{}, fmt.Errorf("storing a file in the bucket: %w", err)
		}
	}
	if err := d.keep(temp, d.Path(stored.Hash)); err != nil {
		return spec.Blob{}, fmt.Errorf("storing a file: %w", err)
	}
	if d.copies != nil {
		d.copies.added(size)
	}
	return stored, nil
}

// keep moves a finished temporary file into place.
func (d *Dir) keep(temp *os.File, path string) error {
	// Sandboxed programs run under other user ids and read blobs through binds. The store's own
	// folder keeps everyone else out.
	if err := temp.Chmod(0o644); err != nil {
		return err
	}
	if d.durable {
		if err := temp.Sync(); err != nil {
			return err
		}
	}
	if err := temp.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	// Replacing a blob would pull it from under a bind mount or, on Windows, a reader. Its time
	// still says when it was last stored, for RemoveIfOlder.
	if err := os.Chtimes(path, time.Time{}, time.Now()); err != nil {
		if err := os.Rename(temp.Name(), path); err != nil {
			return err
		}
	}
	return errors.Join(d.syncFolder(filepath.Dir(path)), d.syncFolder(d.root))
}

// syncFolder makes a new name in the folder durable. Windows cannot sync a folder.
func (d *Dir) syncFolder(path string) error {
	if !d.durable || runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
