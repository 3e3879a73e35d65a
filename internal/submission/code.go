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

// Languages returns those that some worker has installed, in the catalogue's order. Until a worker
// has reported, it returns all that are declared, so that submissions can wait for the first.
func (s *Service) Languages(ctx context.Context) ([]job.Language, error) {
	return s.languages.Get(ctx, "", func(ctx context.Context) ([]job.Language, error) {
		workers, err := s.Workers(ctx)
		// The worker that was heard last speaks for a language's version and flags.
		slices.SortFunc(workers, func(a, b Worker) int { return b.SeenAt.Compare(a.SeenAt.Time) })
		var installed, declared []job.Language
		for _, worker := range workers {
			for _, language := range worker.Report.V.Languages {
				if !slices.ContainsFunc(installed, func(known job.Language) bool { return known.ID == language.ID }) {
					installed = append(installed, language)
				}
			}
		}
		place := map[string]int{}
		for i, language := range s.Catalog {
			place[language.ID] = i - len(s.Catalog)
			declared = append(declared, job.Language{ID: language.ID, Name: language.Name, Extensions: language.Extensions, TimeFactor: 1})
		}
		if len(installed) == 0 {
			return declared, err
		}
		slices.SortStableFunc(installed, func(a, b job.Language) int { return place[a.ID] - place[b.ID] })
		return installed, err
	})
}

// LanguagesAmong returns the offered languages whose ids are allowed; all of them for none.
func (s *Service) LanguagesAmong(ctx context.Context, allowed []string) ([]job.Language, error) {
	languages, err := s.Languages(ctx)
	return slices.DeleteFunc(slices.Clone(languages), func(language job.Language) bool {
		return len(allowed) > 0 && !slices.Contains(allowed, language.ID)
	}), err
}
