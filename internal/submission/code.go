package submission

import (
	"context"
	"slices"
	"strings"

	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/spec"
)

// Limits of one submission, whatever its problem allows.
const (
	MaxFiles = 200
	// MaxFileBytes keeps a file, escaped, within MariaDB's default packet of 16 MB.
	MaxFileBytes = 7 << 20
)

// checkCode refuses files or a language that the problem cannot be judged with. With no allowed
// languages, all are.
func (s *Service) checkCode(ctx context.Context, problemID int64, allowed []string, request *Request) error {
	target, err := s.Problems.ByID(ctx, problemID)
	if err != nil {
		return err
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	if revision.Kind == spec.Manual {
		return errNoPractice
	}
	if revision.Kind == spec.OutputOnly {
		if request.Files, err = unzipOutputs(request.Files, revision.Limits.SourceKB); err != nil {
			return err
		}
	}
	if err := checkFiles(request.Files, revision.Limits.SourceKB); err != nil {
		return err
	}
	if revision.Kind == spec.OutputOnly {
		request.Language = ""
		return nil
	}
	languages, err := s.LanguagesAmong(ctx, allowed)
	if err != nil {
		return err
	}
	ids := make([]string, len(languages))
	for i, language := range languages {
		ids[i] = language.ID
	}
	if !slices.Contains(ids, request.Language) {
		return fault.Invalid("unknown_language", "The language %q is not offered here. Use one of: %s.", request.Language, strings.Join(ids, ", "))
	}
	return nil
}

func checkFiles(files []job.File, limitKB int64) error {
	if len(files) > MaxFiles {
		return fault.TooLarge("too_many_files", "A submission can have at most %d files.", MaxFiles)
	}
	var total int64
	for i, file := range files {
		total += int64(len(file.Content))
		if len(file.Content) > MaxFileBytes {
			return fault.TooLarge("source_too_large", "One file can have at most %d KiB.", MaxFileBytes>>10)
		}
		if (file.Name != "" || len(files) > 1) && !spec.ValidFileName(file.Name) {
			return fault.Invalid("invalid_file_name", "%q cannot be the name of a submitted file.", file.Name)
		}
		for _, other := range files[:i] {
			if strings.HasPrefix(other.Name+"/", file.Name+"/") || strings.HasPrefix(file.Name, other.Name+"/") {
				return fault.Invalid("invalid_file_name", "The files %q and %q would take the same place.", other.Name, file.Name)
			}
		}
	}
	if total == 0 {
		return fault.Invalid("empty_submission", "The submission is empty. Send source code or a file.")
	}
	if total > limitKB<<10 {
		return fault.TooLarge("source_too_large", "The submission has %d KiB, and this problem takes at most %d KiB.", (total+1023)>>10, limitKB)
	}
	return nil
}
