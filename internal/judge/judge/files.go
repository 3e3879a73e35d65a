package judge

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"podium/internal/model/job"
)

// Programs run as other users, so what they are shown must be readable by all, whatever the umask.
// The private folder above it keeps the host's users out.
const sharedMode = 0o755

func makeTemp(parent string) (string, error) {
	dir, err := os.MkdirTemp(parent, "work-")
	if err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, sharedMode)
}

func makeFolder(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	return errors.Join(makeFolder(filepath.Dir(dir)), os.Mkdir(dir, sharedMode), os.Chmod(dir, sharedMode))
}

// writeFile replaces any file at the path by a new one, which leaves alone a mount of the old.
func writeFile(path string, content io.Reader) error {
	if err := errors.Join(makeFolder(filepath.Dir(path)), os.RemoveAll(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, sharedMode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(sharedMode), file.Close())
}

// writeProgramFile is writeFile for what may be run. It holds up every fork, so the content must be at hand.
func writeProgramFile(path string, content io.Reader) error {
	// A child forked while an executable is open for writing makes running it fail with ETXTBSY.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return writeFile(path, content)
}

func writeFiles(dir string, files []job.File) error {
	for _, file := range files {
		if err := writeProgramFile(filepath.Join(dir, filepath.FromSlash(file.Name)), bytes.NewReader(file.Content)); err != nil {
			return err
		}
	}
	return nil
}

var errTooMuch = errors.New("the compiler wrote too much")

// copyProducts copies the regular files that a build left, but for those to skip. Sparse files and
// hard links can add up to more than the sandbox's disk, hence the limit.
func copyProducts(from fs.FS, to string, skip map[string]bool, limit int64) error {
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || skip[name] {
			return err
		}
		file, size, found := openRegular(from, name)
		if !found {
			return nil
		}
		defer file.Close()
		limit -= size
		if limit < 0 {
			return errTooMuch
		}
		return writeProgramFile(filepath.Join(to, filepath.FromSlash(name)), file)
	})
}

// openRegular opens a file that a program wrote. A link, a folder or an unreadable file is as none.
func openRegular(files fs.FS, name string) (file fs.File, size int64, found bool) {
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

// head keeps the start of what is written to it.
type head struct {
	limit int
	data  []byte
}

func (h *head) Write(data []byte) (int, error) {
	h.data = append(h.data, data[:min(len(data), h.limit-len(h.data))]...)
	return len(data), nil
}

// excerpt returns at most limit bytes that every database and JSON can hold.
func excerpt(data []byte, limit int) string {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(data[:min(len(data), limit+utf8.UTFMax)]), "\uFFFD"), "\x00", "\uFFFD")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}
