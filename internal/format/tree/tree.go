// Package tree shows a folder or a zip as one read-only tree of files, in which every link is
// already followed and nothing lies outside. It holds the limits on what an import may unpack, and
// knows no problem format.
package tree

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// The limits on one folder or zip. They are checked before anything is unpacked.
const (
	MaxBytes = 4 << 30
	MaxFiles = 100_000
	MaxDepth = 32
)

// The limits on what readers take from one upload: in all, and into memory.
const (
	maxStreamedBytes = 2 * MaxBytes
	maxHeldBytes     = 256 << 20
)

// node is a folder if it has children. A link that leads nowhere has neither children nor open.
type node struct {
	children map[string]*node
	open     func() (io.ReadCloser, error)
	size     int64
	parent   *node
	link     string
	path     string
	// executable is set too where a zip comes from a system that does not say.
	executable bool
}

// Tree is a folder, for one goroutine at a time. Names given to its methods are relative, with forward slashes; "" and "." are
// the folder itself.
type Tree struct {
	// Name is the folder's own name. It is empty if it has none that means anything.
	Name string
	root *node
	// prefix is the way from the top of the upload, for messages.
	prefix string
	used   *usage
}

// ID is equal for two names that lead to the same file.
type ID struct{ file *node }

func (t *Tree) find(name string) *node {
	at := t.root
	for part := range strings.SplitSeq(path.Clean(name), "/") {
		if at != nil && part != "." {
			at = at.children[part]
		}
	}
	return at
}

// Path returns the name as the person who made the upload knows it.
func (t *Tree) Path(name string) string { return path.Join(t.prefix, name) }

// ID identifies the file that a name leads to.
func (t *Tree) ID(name string) ID { return ID{t.find(name)} }

// IsDir reports whether name is a folder.
func (t *Tree) IsDir(name string) bool {
	found := t.find(name)
	return found != nil && found.children != nil
}

// IsFile reports whether name is there and is not a folder.
func (t *Tree) IsFile(name string) bool {
	found := t.find(name)
	return found != nil && found.children == nil
}

// Size returns the length of a file, or 0 if there is none.
func (t *Tree) Size(name string) int64 {
	if found := t.find(name); found != nil {
		return found.size
	}
	return 0
}

// Mode returns the permissions of a file, of which a tree keeps only whether it may be run.
func (t *Tree) Mode(name string) fs.FileMode {
	if found := t.find(name); found != nil && found.executable {
		return 0o755
	}
	return 0o644
}

// Sub returns the tree of a folder that exists.
func (t *Tree) Sub(name string) *Tree {
	if path.Clean(name) == "." {
		return t
	}
	return &Tree{Name: path.Base(name), root: t.find(name), prefix: t.Path(name), used: t.used}
}

// List returns the names in a folder in byte order, without those that start with a dot.
func (t *Tree) List(folder string) []string {
	found := t.find(folder)
	if found == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(found.children)), func(name string) bool { return name[0] == '.' })
}

// Files returns the files at any depth beneath a folder, relative to it, in the order of List.
func (t *Tree) Files(folder string) []string {
	var files []string
	for _, name := range t.List(folder) {
		if !t.IsDir(path.Join(folder, name)) {
			files = append(files, name)
		}
		for _, below := range t.Files(path.Join(folder, name)) {
			files = append(files, name+"/"+below)
		}
	}
	return files
}

// AllFiles is Files with those whose names start with a dot, and without links that lead nowhere.
func (t *Tree) AllFiles(folder string) (files []string) {
	found := t.find(folder)
	if found == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(found.children)) {
		if found.children[name].open != nil {
			files = append(files, name)
		}
		for _, below := range t.AllFiles(path.Join(folder, name)) {
			files = append(files, name+"/"+below)
		}
	}
	return files
}

// Open opens a file. Its absence, and damage found while reading it, are refusals that name it.
func (t *Tree) Open(name string) (io.ReadCloser, error) {
	found := t.find(name)
	if found == nil || found.open == nil {
		return nil, fault.Invalid("missing_file", "The file %s is missing from the package.", t.Path(name))
	}
	file, err := found.open()
	if err != nil {
		return nil, unreadable(t.Path(name), err)
	}
	return namedReader{file, t.Path(name), t.used}, nil
}

// Read returns a whole file of at most limit bytes.
func (t *Tree) Read(name string, limit int64) ([]byte, error) {
	if t.Size(name) > limit {
		return nil, fault.TooLarge("file_too_large", "The file %s is past the limit of %d KiB for its kind.", t.Path(name), limit>>10)
	}
	t.used.held += t.Size(name)
	if t.used.held > maxHeldBytes {
		return nil, fault.TooLarge("package_too_large", "With %s, the statements and settings pass the limit of %d MiB.", t.Path(name),
			maxHeldBytes>>20)
	}
	return t.Head(name, limit)
}

// Head returns up to the first count bytes of a file.
func (t *Tree) Head(name string, count int64) ([]byte, error) {
	file, err := t.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, count))
}

type namedReader struct {
	io.ReadCloser
	name string
	used *usage
}

func (r namedReader) Read(buffer []byte) (int, error) {
	count, err := r.ReadCloser.Read(buffer)
	r.used.streamed += int64(count)
	if r.used.streamed > maxStreamedBytes {
		return count, tooLarge(r.name)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadable(r.name, err)
	}
	return count, err
}

func unreadable(name string, cause error) error {
	return fault.Invalid("unreadable_file", "The file %s cannot be read: %s.", name, cause.Error())
}
