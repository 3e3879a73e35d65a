package tree

import (
	"archive/zip"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// AddToZip writes the files that keep chooses beneath a folder of an archive. A file with several
// names is written once, and a link that leads nowhere still does, so readers find what they would here.
func (t *Tree) AddToZip(archive *zip.Writer, folder string, keep func(name string) bool) error {
	z := zipper{t, archive, folder, keep, map[*node]string{}}
	return z.addFolder(".", t.root)
}

// InHiddenFolder reports whether a file lies beneath a folder whose name starts with a dot. Problem formats keep
// settings in files such as .timelimit, but nothing there.
func InHiddenFolder(name string) bool {
	folder, _ := path.Split(name)
	return strings.Contains("/"+folder, "/.")
}

type zipper struct {
	tree    *Tree
	archive *zip.Writer
	folder  string
	keep    func(name string) bool
	// written holds the first name of each file.
	written map[*node]string
}

func (z zipper) addFolder(at string, folder *node) error {
	for _, base := range slices.Sorted(maps.Keys(folder.children)) {
		child, name := folder.children[base], path.Join(at, base)
		var err error
		switch {
		case child.children != nil:
			err = z.addFolder(name, child)
		case !z.keep(name):
		case child.open == nil:
			err = z.addLink(name, base+".missing")
		case z.written[child] != "":
			err = z.addLink(name, strings.Repeat("../", strings.Count(name, "/"))+z.written[child])
		default:
			z.written[child] = name
			err = z.addFile(name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (z zipper) addFile(name string) error {
	content, err := z.tree.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	header := &zip.FileHeader{Name: path.Join(z.folder, name), Method: zip.Deflate}
	header.SetMode(z.tree.Mode(name))
	packed, err := z.archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(packed, content)
	}
	return err
}

func (z zipper) addLink(name, target string) error {
	header := &zip.FileHeader{Name: path.Join(z.folder, name)}
	header.SetMode(fs.ModeSymlink | 0o777)
	packed, err := z.archive.CreateHeader(header)
	if err == nil {
		_, err = io.WriteString(packed, target)
	}
	return err
}
