package importing

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/format/packages"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/blob"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// ImportProblems adds every problem in an uploaded archive, or none. The file's name, which may be
// empty, gives the slug of a package that has none of its own.
//
// With a seat, each problem also becomes a task of that contest. With replace, a package takes the place of
// the problem that it is another edition of, if there is one.
func (s *Service) ImportProblems(
	ctx context.Context, by *account.User, seat *contest.Seat, fileName string, upload io.Reader, options tree.Options, replace bool,
) ([]*problem.Problem, error) {
	return s.importProblems(ctx, by, seat, replace, func(dir string, into *blob.Dir) ([]spec.Package, error) {
		path := uploadPath(dir, fileName)
		if err := spool(path, upload); err != nil {
			return nil, err
		}
		return packages.ReadProblems(path, options, into)
	})
}

// uploadPath returns where an upload lies in a scratch folder: under its own name, if that is harmless.
func uploadPath(dir, fileName string) string {
	if fileName != filepath.Base(fileName) || !spec.ValidFileName(fileName) || fileName == "blobs" {
		fileName = ""
	}
	return filepath.Join(dir, cmp.Or(fileName, "upload"))
}

// ImportProblemsFS is ImportProblems for a file system that holds packages.
func (s *Service) ImportProblemsFS(ctx context.Context, by *account.User, seat *contest.Seat, files fs.FS) ([]*problem.Problem, error) {
	return s.importProblems(ctx, by, seat, false, func(_ string, into *blob.Dir) ([]spec.Package, error) {
		return packages.ReadProblemsFS(files, ".", into)
	})
}

func (s *Service) importProblems(ctx context.Context, by *account.User, seat *contest.Seat, replace bool,
	read func(dir string, into *blob.Dir) ([]spec.Package, error),
) (created []*problem.Problem, err error) {
	err = s.inScratch(func(dir string) error {
		// Files reach the site's store only after the whole archive has been read without a fault.
		staged, err := blob.OpenScratch(filepath.Join(dir, "blobs"))
		if err != nil {
			return err
		}
		packs, err := read(dir, staged)
		if err != nil {
			return err
		}
		replacements, err := s.replacementsFor(ctx, by, seat, packs)
		if err == nil && !replace {
			replacements, err = nil, offerReplacements(ctx, replacements)
		}
		if err != nil {
			return err
		}
		for _, pack := range packs {
			if err := s.problems.KeepFiles(ctx, pack, staged); err != nil {
				return err
			}
		}
		// Another import may take a slug between the look and the insert.
		for range 20 {
			if created, err = s.createProblems(ctx, by, seat, packs, replacements); fault.Code(err) != "slug_taken" {
				break
			}
		}
		return err
	})
	return created, err
}

func (s *Service) createProblems(
	ctx context.Context, by *account.User, seat *contest.Seat, packs []spec.Package, replacements map[int]replacement,
) (created []*problem.Problem, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		created = nil
		for i, pack := range packs {
			if update, replaces := replacements[i]; replaces {
				replaced, err := s.replaceOnRequest(ctx, by, seat, update)
				if err != nil {
					return err
				}
				created = append(created, replaced)
				continue
			}
			if pack.Slug, err = s.problems.FreeSlug(ctx, pack.Slug); err != nil {
				return err
			}
			pack.Title = cmp.Or(pack.Title, pack.Slug)
			if err := s.references.WarnOfEquipment(ctx, &pack); err != nil {
				return err
			}
			var settings contest.TaskSettings
			if seat != nil {
				if settings, err = s.taskFor(ctx, seat, &pack); err != nil {
					return err
				}
			}
			added, err := s.problems.Create(ctx, by, pack)
			if err != nil {
				return err
			}
			if err := s.references.Prepare(ctx, by, added); err != nil {
				return err
			}
			if added, err = s.problems.ByID(ctx, added.ID); err != nil {
				return err
			}
			created = append(created, added)
			if seat == nil {
				continue
			}
			if _, err := s.contests.AddTask(ctx, seat, added, settings); err != nil {
				return err
			}
		}
		return nil
	})
	return created, err
}

// taskFor returns the settings of a package's new task, as the folder of its contest gave them.
func (s *Service) taskFor(ctx context.Context, seat *contest.Seat, pack *spec.Package) (contest.TaskSettings, error) {
	settings := contest.TaskSettings{Label: pack.Label, Held: pack.Unlisted}
	if pack.Label == "" {
		return settings, nil
	}
	present, err := s.contests.ByID(ctx, seat.ID)
	if err == nil && present.Task(pack.Label) != nil {
		settings.Label = ""
		pack.Warnings = append(slices.Clip(pack.Warnings), locale.Say("Its label %s is taken, so it has the next free one.", pack.Label).String())
	}
	return settings, err
}
