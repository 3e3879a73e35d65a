package showcase

import (
	"cmp"
	"context"
	"io"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/model/spec"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Limits of a contest's files.
const (
	MaxFiles     = 500
	MaxFileBytes = 32 << 20
	MaxFileName  = 190
)

// Files lists a contest's files by name, for its jury. The list must not be changed.
func (s *Service) Files(ctx context.Context, contestID int64) ([]spec.File, error) {
	return s.files.Get(ctx, key(contestID), func(ctx context.Context) (files []spec.File, err error) {
		err = s.db.Select(ctx, &files, "SELECT name, blob_hash AS hash, size FROM contest_files WHERE contest_id = ? ORDER BY name", contestID)
		return files, err
	})
}

// File returns a file that the caller may have: the banner, or one that a page which they may read names. So a picture of
// a draft is as private as the draft.
func (s *Service) File(ctx context.Context, seat *contest.Seat, fileName string) (spec.File, error) {
	look, err := s.Look(ctx, seat.ID)
	if err != nil {
		return spec.File{}, err
	}
	pages, err := s.Pages(ctx, seat)
	if err != nil {
		return spec.File{}, err
	}
	files, err := s.Files(ctx, seat.ID)
	i := slices.IndexFunc(files, func(file spec.File) bool { return file.Name == fileName })
	isNamed := slices.ContainsFunc(pages, func(page Page) bool { return page.files[fileName] })
	if i >= 0 && (isNamed || seat.Observes() || look.Banner == fileName) {
		return files[i], err
	}
	return spec.File{}, cmp.Or(err, fileNotFound(fileName))
}

func fileNotFound(fileName string) error {
	return fault.NotFound("file_not_found", "The contest has no file called %s.", fileName)
}

// Upload gives a contest a file, in place of any of the same name.
func (s *Service) Upload(ctx context.Context, seat *contest.Seat, fileName string, content io.Reader) (file spec.File, err error) {
	file.Name = fileName
	if file.Blob, err = s.blobs.Put(content); err != nil {
		return file, err
	}
	return file, s.AddFile(ctx, seat, file)
}

// AddFile is Upload for content that is stored already.
func (s *Service) AddFile(ctx context.Context, seat *contest.Seat, file spec.File) error {
	if !spec.ValidFileName(file.Name) || len(file.Name) > MaxFileName {
		return fault.Invalid("invalid_file_name", "%q cannot be the name of an attachment.", file.Name)
	}
	return s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		if err := s.db.Exec(ctx, deleteFile, e.ID, file.Name); err != nil {
			return err
		}
		if files, err := s.Files(ctx, e.ID); err != nil {
			return err
		} else if len(files) >= MaxFiles {
			return fault.Conflict("too_many_files", "A contest's pages can have at most %d files.", MaxFiles)
		}
		e.Record("file_added", "", locale.Say("Uploaded the file %s.", file.Name))
		return s.db.InsertRows(ctx, "contest_files (contest_id, name, blob_hash, size)", [][]any{{e.ID, file.Name, file.Hash, file.Size}})
	})
}

const deleteFile = "DELETE FROM contest_files WHERE contest_id = ? AND name = ?"

// RemoveFile takes a file from a contest, and the banner if it is that. A repeat does nothing.
func (s *Service) RemoveFile(ctx context.Context, seat *contest.Seat, fileName string) error {
	return s.write(ctx, seat, func(ctx context.Context, e *contest.Edit) error {
		if removed, err := s.db.Update(ctx, deleteFile, e.ID, fileName); !removed {
			return err
		}
		e.Record("file_removed", "", locale.Say("Removed the file %s.", fileName))
		_, err := s.looks.Update(ctx, key(e.ID), func(look *Look) error {
			if look.Banner == fileName {
				look.Banner = ""
			}
			return nil
		})
		return err
	})
}

// FilesInUse names each stored file that a contest's pages have.
func (s *Service) FilesInUse(ctx context.Context, keep func(hash string)) error {
	var hashes []string
	err := s.db.Select(ctx, &hashes, "SELECT DISTINCT blob_hash FROM contest_files")
	for _, hash := range hashes {
		keep(hash)
	}
	return err
}
