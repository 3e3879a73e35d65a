package importing

import (
	"io"
	"path/filepath"

	"podium/internal/format/clics"
	"podium/internal/format/tree"
)

// MaxRecordBytes bounds an uploaded contest record, as it is sent.
const MaxRecordBytes = 1 << 30

// ReadContestRecord reads an uploaded CLICS feed, or a zip that holds a feed or endpoint files.
func (s *Service) ReadContestRecord(upload io.Reader, names tree.Names) (record *clics.Record, err error) {
	err = s.VisitUpload(upload, names, func(from *tree.Tree) (err error) {
		record, err = clics.Read(from)
		return err
	})
	return record, err
}

// VisitUpload calls use with the tree of an uploaded file or zip.
func (s *Service) VisitUpload(upload io.Reader, names tree.Names, use func(*tree.Tree) error) error {
	return s.inScratch(func(dir string) error {
		path := filepath.Join(dir, "upload")
		if err := spool(path, upload); err != nil {
			return err
		}
		return tree.Visit(path, tree.Options{Names: names}, use)
	})
}
