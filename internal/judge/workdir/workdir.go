// Package workdir makes the folders that the sandbox shows to programs, and takes back what they have left in theirs.
package workdir

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"podium/internal/model/job"
)

// Programs run as other users, so what they are shown must be readable by all, whatever the umask.
// The private folder above it keeps the host's users out.
const sharedMode = 0o755

// MakeTemp makes a new folder in another.
func MakeTemp(parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "work-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, sharedMode)
}

// MakeFolder makes a folder and those above it.
func MakeFolder(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	return errors.Join(MakeFolder(filepath.Dir(dir)), os.Mkdir(dir, sharedMode), os.Chmod(dir, sharedMode))
}

// WriteFile replaces any file at the path by a new one, which leaves alone a mount of the old.
func WriteFile(path string, content io.Reader) error {
	if err := errors.Join(MakeFolder(filepath.Dir(path)), os.RemoveAll(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, sharedMode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(sharedMode), file.Close())
}

// writeProgramFile is WriteFile for what may be run. It holds up every fork, so the content must be at hand.
func writeProgramFile(path string, content io.Reader) error {
	// A child forked while an executable is open for writing makes running it fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return WriteFile(path, content)
}

// WriteFiles writes files that may be run into a folder.
func WriteFiles(dir string, files []job.File) error {
	for _, file := range files {
		if err := writeProgramFile(filepath.Join(dir, filepath.FromSlash(file.Name)), bytes.NewReader(file.Content)); err != nil {
			return err
		}
	}
	return nil
}

// ErrTooMuch says that a build has left more than its limit.
var ErrTooMuch = errors.New("the compiler wrote too much")

// CopyProducts copies the regular files that a build left, but for those to skip. Sparse files and
// hard links can add up to more than the sandbox's disk, hence the limit.
func CopyProducts(from fs.FS, to string, skip map[string]bool, limit int64) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || skip[name] {
			return err
		}
		file, size, found := OpenRegular(from, name)
		if !found {
			return nil
		}
		defer file.Close()
		limit -= size
		if limit < 0 {
			return ErrTooMuch
		}
		return writeProgramFile(filepath.Join(to, filepath.FromSlash(name)), file)
	})
}

// OpenRegular opens a file that a program wrote. A link, a folder or an unreadable file is as none.
func OpenRegular(files fs.FS, name string) (file fs.File, size int64, found bool) {
	file, err := files.Open(name)
	if err != nil {
		return nil, 0, false
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, 0, false
	}
	return file, info.Size(), true
}
