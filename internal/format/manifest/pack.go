package manifest

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/flate"

	"podium/internal/format/clics"
	"podium/internal/format/ctfcli"
	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// File is a manifest on a disk.
type File struct {
	*Manifest
	dir  string
	text []byte
}

// Open reads a contest file of any name, or the podium.yaml of a folder, or else the folder's contest.yaml.
func Open(path string) (file *File, err error) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	}
	info, err := os.Stat(path)
	file = &File{dir: path}
	switch {
	case err != nil || !info.IsDir():
		file.dir = filepath.Dir(path)
		file.text, err = readText(path)
	case exists(clics.ContestFile) && !exists(Name):
		file.text, err = ofContestFolder(path)
	default:
		file.text, err = readText(filepath.Join(path, Name))
	}
	if err != nil {
		return nil, err
	}
	file.Manifest, err = Parse(file.text)
	return file, err
}

func readText(path string) ([]byte, error) {
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, MaxBytes+1))
}

// Pack writes a zip of the file and what it names, and tells after each entry that it is done.
func (f *File) Pack(to io.Writer, packed func()) error {
	archive := zip.NewWriter(to)
	// Tests run to gigabytes, and the zip is thrown away after one upload.
	fast, err := flate.NewWriter(nil, flate.BestSpeed)
	if err != nil {
		return err
	}
	archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		fast.Reset(to)
		return fast, nil
	})
	own, err := archive.Create(Name)
	if err != nil {
		return err
	}
	if _, err := own.Write(f.text); err != nil {
		return err
	}
	for _, entry := range f.Entries {
		if entry.Path != "" {
			if err := f.packPath(archive, entry.Path); err != nil {
				return At(entry.Line, err)
			}
		}
		packed()
	}
	return archive.Close()
}

func (f *File) packPath(archive *zip.Writer, name string) error {
	place := filepath.Join(f.dir, filepath.FromSlash(name))
	if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() {
		return packZip(archive, name, place)
	}
	return tree.Visit(place, tree.Options{}, func(folder *tree.Tree) error {
		if ctfcli.Detect(folder) {
			return folder.AddToZip(archive, name, ctfcli.Needed(folder))
		}
		return folder.AddToZip(archive, name, func(file string) bool {
			return !tree.InHiddenFolder(file) && (name != "." || file != Name)
		})
	})
}

func packZip(archive *zip.Writer, name, place string) error {
	if !isZip(name) {
		return notAPackage(name)
	}
	content, err := os.Open(place)
	if err != nil {
		return err
	}
	defer content.Close()
	packed, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err == nil {
		_, err = io.Copy(packed, content)
	}
	return err
}

// Visit calls use with the folder or zip that the entry names in an upload.
func (e Entry) Visit(upload *tree.Tree, use func(*tree.Tree) error) error {
	switch {
	case upload.IsDir(e.Path):
		return use(upload.Sub(e.Path))
	case isZip(e.Path):
		return upload.VisitZip(e.Path, use)
	}
	return notAPackage(e.Path)
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

func notAPackage(name string) error {
	return fault.Invalid("not_a_package", "%s is neither a zip nor a folder with files in it.", name)
}
