package importing

import (
	"context"
	"fmt"
	"io"
	"time"

	"podium/internal/core/contest"
	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// CTFdOptions says how a CTFd export becomes a contest.
type CTFdOptions struct {
	Slug     string    `query:"slug" doc:"Made from the CTF's name by default."`
	Public   bool      `query:"public" doc:"Lets anyone read the board, and the challenges once they open."`
	Accounts bool      `query:"accounts" doc:"Creates an account for each player, with the password that they had. Only an administrator can."`
	StartsAt time.Time `query:"starts_at" doc:"Takes the place of the export's start."`
	EndsAt   time.Time `query:"ends_at" doc:"Takes the place of the export's end. Without either, the contest runs for a year."`
	tree.Names
	// typed is a form that was filled in before it was known to be for an export, so it only stands in for what that lacks.
	typed *StartOptions
}

// ImportedCTF is a contest that was made from a CTFd export.
type ImportedCTF struct {
	Slug        string   `json:"slug"`
	Tasks       int      `json:"tasks"`
	Entrants    int      `json:"entrants"`
	Accounts    int      `json:"accounts"`
	Submissions int      `json:"submissions"`
	Warnings    []string `json:"warnings,omitempty" doc:"What was assumed or left out."`
}

// ctfdImport is one import under way. Its maps go from CTFd's ids to what they have become.
type ctfdImport struct {
	*Service
	record   *ctfd.Record
	settings contest.Settings
	seat     *contest.Seat
	result   ImportedCTF
	tasks    map[int64]*contest.Task
	entrants map[int64]int64
	users    map[int64]*account.User
}

func (i *ctfdImport) warn(format string, args ...any) {
	i.result.Warnings = append(i.result.Warnings, fmt.Sprintf(format, args...))
}

// UploadCTFd is ImportCTFd for an uploaded zip.
func (s *Service) UploadCTFd(
	ctx context.Context, by *account.User, upload io.Reader, options CTFdOptions,
) (imported ImportedCTF, err error) {
	err = s.spooled(upload, func(_, path string) error {
		imported, err = s.ImportCTFd(ctx, by, path, options)
		return err
	})
	return imported, err
}

// ImportCTFd adds the export in a zip or a folder as a new contest, whole or not at all.
func (s *Service) ImportCTFd(ctx context.Context, by *account.User, export string, options CTFdOptions) (ImportedCTF, error) {
	if options.Accounts && !by.IsAdmin() {
		return ImportedCTF{}, fault.Forbidden("not_admin", "Only an administrator can do that.")
	}
	i := &ctfdImport{Service: s}
	var packs []spec.Package
	var pages hostPages
	err := tree.Visit(export, tree.Options{Names: options.Names}, func(from *tree.Tree) (err error) {
		if i.record, err = ctfd.Read(from); err != nil {
			return err
		}
		i.result.Warnings = i.record.Warnings
		i.settings = i.contestSettings(options, time.Now())
		if packs, err = i.packages(from); err != nil {
			return err
		}
		pages, err = i.pages(from)
		return err
	})
	if err != nil {
		return ImportedCTF{}, err
	}
	asRead := i.result
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		i.result, i.tasks, i.entrants, i.users = asRead, map[int64]*contest.Task{}, map[int64]int64{}, map[int64]*account.User{}
		created, err := s.contests.Create(ctx, by, i.settings)
		if err != nil {
			return err
		}
		i.seat, i.result.Slug = &contest.Seat{Contest: created, User: by}, created.Slug
		if err := i.addTasks(ctx, packs); err != nil {
			return err
		}
		if err := i.addEntrants(ctx, options.Accounts); err != nil {
			return err
		}
		if err := i.addHistory(ctx); err != nil {
			return err
		}
		if err := i.addEntryForm(ctx); err != nil {
			return err
		}
		if err := i.addPages(ctx, pages); err != nil {
			return err
		}
		if i.record.Access.Paused && created.Phase() == score.Running {
			i.warn("the contest is paused, as it was in CTFd, until the jury resumes it")
			_, err = s.contests.Pause(ctx, i.seat, "Imported from CTFd.")
		}
		return err
	})
	i.result.Tasks, i.result.Entrants = len(i.tasks), len(i.entrants)
	i.result.Accounts, i.result.Submissions = len(i.users), len(i.record.Submissions)
	return i.result, err
}

// Reword puts the warnings into the reader's language.
func (i *ImportedCTF) Reword(language locale.Language) { i.Warnings = language.RewordAll(i.Warnings) }
