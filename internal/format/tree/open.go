package tree

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"podium/internal/text/fault"
)

const (
	maxLinkBytes = 4096
	// madeOnUnix is the system of a zip's entry that has permissions.
	madeOnUnix = 3
)

// Unnamed is the name of a tree's only file, if that came without a meaningful one.
const Unnamed = "upload"

// Visit calls use with the tree at path: a folder, a zip, or any other file, which then is the
// tree's only one. A zip is told by its content. The tree is closed when use returns.
func Visit(path string, options Options, use func(*Tree) error) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.NotFound("package_not_found", "There is no folder or file at %s.", path)
	} else if err != nil {
		return unreadable(path, err)
	}
	var opened *Tree
	switch {
	case info.IsDir():
		root, openErr := os.OpenRoot(path)
		if openErr != nil {
			return unreadable(path, openErr)
		}
		defer root.Close()
		if absolute, absErr := filepath.Abs(path); absErr == nil {
			path = absolute
		}
		opened, err = fromFS(root.FS(), filepath.Base(path), options)
	case info.Mode().IsRegular():
		file, openErr := os.Open(path)
		if openErr != nil {
			return unreadable(path, openErr)
		}
		defer file.Close()
		opened, err = FromFile(file, info.Size(), filepath.Base(path), options)
	default:
		err = notRegular(path)
	}
	if err != nil {
		return err
	}
	return use(opened)
}

// FromFS returns the tree of a file system, under the given name.
func FromFS(fsys fs.FS, name string) (*Tree, error) { return fromFS(fsys, name, Options{}) }

func fromFS(fsys fs.FS, name string, options Options) (*Tree, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	b := newBuilder(&usage{options: options})
	err := fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(path, err)
		case isLitter(path) && entry.IsDir():
			return fs.SkipDir
		case isLitter(path):
			return nil
		}
		added, err := nodeOfEntry(fsys, path, entry)
		if err != nil {
			return unreadable(path, err)
		}
		return b.add(path, added)
	})
	if err != nil {
		return nil, err
	}
	return b.finish(name)
}

func nodeOfEntry(fsys fs.FS, path string, entry fs.DirEntry) (*node, error) {
	switch {
	case entry.IsDir():
		return newFolder(), nil
	case entry.Type()&fs.ModeSymlink != 0:
		target, err := fs.ReadLink(fsys, path)
		return &node{link: filepath.ToSlash(target)}, err
	case !entry.Type().IsRegular():
		// Opening a pipe would wait for ever.
		return &node{}, nil
	}
	info, err := entry.Info()
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return fsys.Open(path) }
	return &node{size: info.Size(), open: open, executable: info.Mode()&0o100 != 0 || runtime.GOOS == "windows"}, nil
}

// FromFile returns the tree of a zip, or a tree that holds only this file. The file's name counts
// only if it ends in .zip, .xml or .gift: an upload lies under a random one.
func FromFile(file io.ReaderAt, size int64, name string, options Options) (*Tree, error) {
	if err := cmp.Or(options.validate(), RefuseOtherArchive(file)); err != nil {
		return nil, err
	}
	base, extension := strings.TrimSuffix(name, filepath.Ext(name)), strings.ToLower(filepath.Ext(name))
	if extension != ".zip" && extension != ".xml" && extension != ".gift" {
		base, name = "", Unnamed
	}
	b := newBuilder(&usage{options: options})
	var err error
	if head, _ := io.ReadAll(io.NewSectionReader(file, 0, 2)); bytes.Equal(head, []byte("PK")) {
		err = b.addZip(file, size)
	} else {
		open := func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(file, 0, size)), nil }
		err = b.add(name, &node{size: size, open: open})
	}
	if err != nil {
		return nil, err
	}
	return b.finish(base)
}

// VisitZip calls use with the tree of a zip that lies in this one, under the same limits.
func (t *Tree) VisitZip(name string, use func(*Tree) error) error {
	packed, err := t.Open(name)
	if err != nil {
		return err
	}
	defer packed.Close()
	// A zip is read from its end, which a compressed stream does not allow.
	copied, err := os.CreateTemp("", "podium-zip-")
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	size, err := io.Copy(copied, packed)
	if err != nil {
		return err
	}
	b := newBuilder(t.used)
	var inner *Tree
	if err = b.addZip(copied, size); err == nil {
		inner, err = b.finish(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	}
	if refusal := fault.As(err); refusal != nil {
		return fault.Invalid(refusal.Code, "In the zip %s: %s", t.Path(name), refusal)
	} else if err != nil {
		return err
	}
	inner.prefix = t.Path(name)
	return use(inner)
}

// addZip trusts the declared sizes, since archive/zip fails a file that yields more.
func (b *builder) addZip(file io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return cmp.Or(RefuseOtherArchive(file), fault.Invalid("broken_zip", "The zip is damaged or incomplete (%s). Make it again.", err.Error()))
	}
	if err := b.options.nameEntries(archive.File); err != nil {
		return err
	}
	for _, entry := range archive.File {
		name := entry.Name
		added := &node{size: int64(min(entry.UncompressedSize64, MaxBytes+1)), open: entry.Open}
		added.executable = entry.Mode()&0o100 != 0 || entry.CreatorVersion>>8 != madeOnUnix
		switch {
		case entry.Flags&1 != 0:
			return fault.Invalid("encrypted_zip", "The file %s is encrypted. Make the zip again without a password.", name)
		case strings.HasSuffix(name, "/") || entry.Mode().IsDir():
			added = newFolder()
		case entry.Mode()&fs.ModeSymlink != 0:
			target, err := readLink(entry)
			if err != nil {
				return unreadable(name, err)
			}
			added = &node{link: strings.ReplaceAll(target, `\`, "/")}
		}
		if err := b.add(name, added); err != nil {
			return err
		}
	}
	return nil
}

func readLink(entry *zip.File) (string, error) {
	file, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	target, err := io.ReadAll(io.LimitReader(file, maxLinkBytes))
	return string(target), err
}

func notRegular(path string) error {
	return fault.Invalid("not_a_package", "%s is neither a folder nor a regular file.", path)
}
