package submission

import (
	"bytes"
	"context"
	"io"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// inDatabaseBytes is how much of a submission its own transaction writes. Files past that go to the file store
// beforehand, so that no lock is held while they are written and nobody has to hold them in memory.
const inDatabaseBytes = 256 << 10

// ShownBytes is how much of a submission a page shows as text.
const ShownBytes = 1 << 20

// File is one file of a submission, whose content may be in memory, in an upload or in the file store.
type File struct {
	Name string
	Size int64
	// Hash is set for a file that lies in the file store.
	Hash string

	open func() (io.ReadCloser, error)
	// received is set for a file that has just come in.
	received io.ReaderAt
}

// Received returns a file whose content stays readable until the request that brought it has been answered.
func Received(name string, content io.ReaderAt, size int64) File {
	return File{Name: name, Size: size, received: content, open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(content, 0, size)), nil
	}}
}

// InMemory returns files whose content is at hand.
func InMemory(files ...job.File) []File {
	held := make([]File, len(files))
	for i, file := range files {
		held[i] = Received(file.Name, bytes.NewReader(file.Content), int64(len(file.Content)))
	}
	return held
}

// CopyTo writes the whole content.
func (f File) CopyTo(to io.Writer) error {
	content, err := f.open()
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(to, content)
	return err
}

// Head returns the content, or as much of its start as a limit allows.
func (f File) Head(limit int64) ([]byte, error) {
	content, err := f.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	head := make([]byte, min(limit, f.Size))
	_, err = io.ReadFull(content, head)
	return head, err
}

// Whole reads files into memory.
func Whole(files []File) ([]job.File, error) {
	var whole []job.File
	for _, file := range files {
		content, err := file.Head(file.Size)
		if err != nil {
			return nil, err
		}
		whole = append(whole, job.File{Name: file.Name, Content: content})
	}
	return whole, nil
}

// large says of each file whether it is past what the database keeps of a submission.
func large(files []File) []bool {
	isLarge, room := make([]bool, len(files)), int64(inDatabaseBytes)
	for i, file := range files {
		isLarge[i] = file.Size > room
		if !isLarge[i] {
			room -= file.Size
		}
	}
	return isLarge
}

// storeLarge puts the large files into the file store, unless they are there, and gives them their Hash.
func (s *Service) storeLarge(files []File) error {
	for i, isLarge := range large(files) {
		if !isLarge || files[i].Hash != "" {
			continue
		}
		content, err := files[i].open()
		if err != nil {
			return err
		}
		stored, err := s.blobs.Put(content)
		content.Close()
		if err != nil {
			return err
		}
		files[i] = s.inStore(files[i].Name, stored)
	}
	return nil
}

func (s *Service) inStore(name string, stored spec.Blob) File {
	return File{Name: name, Size: stored.Size, Hash: stored.Hash, open: func() (io.ReadCloser, error) { return s.blobs.Open(stored.Hash) }}
}

func (s *Service) insertFiles(ctx context.Context, id int64, files []File) error {
	if err := s.storeLarge(files); err != nil {
		return err
	}
	for position, file := range files {
		// A nil slice would be stored as NULL.
		content, blobSize := []byte{}, file.Size
		if file.Hash == "" {
			whole, err := file.Head(file.Size)
			if err != nil {
				return err
			}
			content, blobSize = whole, 0
		}
		err := s.db.Exec(ctx, `INSERT INTO submission_files (submission_id, position, name, content, blob_hash, blob_size)
			VALUES (?, ?, ?, ?, ?, ?)`, id, position, file.Name, content, file.Hash, blobSize)
		if err != nil {
			return err
		}
	}
	return nil
}

// Files returns what was submitted, the main file first.
func (s *Service) Files(ctx context.Context, id int64) ([]File, error) {
	var rows []struct {
		job.File
		Hash string `db:"blob_hash"`
		Size int64  `db:"blob_size"`
	}
	err := s.db.Select(ctx, &rows,
		"SELECT name, content, blob_hash, blob_size FROM submission_files WHERE submission_id = ? ORDER BY position", id)
	files := make([]File, len(rows))
	for i, row := range rows {
		files[i] = InMemory(row.File)[0]
		if row.Hash != "" {
			files[i] = s.inStore(row.Name, spec.Blob{Hash: row.Hash, Size: row.Size})
		}
	}
	return files, err
}
