// Package examples holds the problems, challenges and lists that the demo is made of and that the manual's guides use.
package examples

import (
	"archive/zip"
	"bytes"
	"embed"
	"io/fs"
)

// Files has each example as a file or a folder at its top.
//
//go:embed *.csv archive challenges counting-words first-attempt live-challenge problems quiz
var Files embed.FS

// Zip packs a folder as its author would, with the folder's own name at the top.
func Zip(folder string) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(Files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := Files.ReadFile(name)
		if err != nil {
			return err
		}
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(content)
		}
		return err
	})
	if err == nil {
		err = archive.Close()
	}
	return packed.Bytes(), err
}
