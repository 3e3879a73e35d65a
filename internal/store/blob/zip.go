package blob

import (
	"archive/zip"
	"io"
	"time"
)

// AddToZip writes a stored file into an archive, under a name.
func (d *Dir) AddToZip(archive *zip.Writer, name, hash string) error {
	content, err := d.Open(hash)
	if err != nil {
		return err
	}
	defer content.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
	if err == nil {
		_, err = io.Copy(entry, content)
	}
	return err
}
