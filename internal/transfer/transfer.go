// Package transfer moves things between a site and files in other systems' formats. The packages
// under format read and write those; this one stores what they read, whole or not at all.
package transfer

import (
	"fmt"
	"io"
	"os"

	"podium/internal/submission"
)

// MaxUploadBytes bounds one uploaded archive, as it is sent.
const MaxUploadBytes = 4 << 30

// Service imports into a site and exports from it.
type Service struct {
	submission.Parts
	Submissions *submission.Service
	// ScratchDir holds uploads while they are read.
	ScratchDir string
}

// inScratch runs work with a folder that is removed afterwards.
func (s *Service) inScratch(work func(dir string) error) error {
	dir, err := os.MkdirTemp(s.ScratchDir, "transfer-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	return work(dir)
}

// spool writes an upload to a file, since a zip is read from its end.
func spool(path string, upload io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(file, upload); err != nil {
		return fmt.Errorf("receiving the upload: %w", err)
	}
	return file.Close()
}
