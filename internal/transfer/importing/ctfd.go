package importing

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/format/ctfd"
	"podium/internal/format/tree"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/markup"
	"podium/internal/text/name"
)

// CTFdOptions says how a CTFd export becomes a contest.
type CTFdOptions struct {
	Slug     string `query:"slug" doc:"Made from the CTF's name by default."`
	Public   bool   `query:"public" doc:"Lets anyone read the board."`
	Accounts bool   `query:"accounts" doc:"Creates an account without a password for each player. Only an administrator can."`
	tree.Names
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
	err := tree.Visit(export, tree.Options{Names: options.Names}, func(from *tree.Tree) (err error) {
		if i.record, err = ctfd.Read(from); err != nil {
			return err
		}
		i.result.Warnings = i.record.Warnings
		packs, err = i.packages(from)
		return err
	})
	if err != nil {
		return ImportedCTF{}, err
	}
	asRead := i.result
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		i.result, i.tasks, i.entrants, i.users = asRead, map[int64]*contest.Task{}, map[int64]int64{}, map[int64]*account.User{}
		created, err := s.contests.Create(ctx, by, i.contestSettings(options))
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
		return i.addHistory(ctx)
	})
	i.result.Tasks, i.result.Entrants, i.result.Accounts, i.result.Submissions = len(
		i.tasks,
	), len(
		i.entrants,
	), len(
		i.users,
	), len(
		i.record.Submissions,
	)
	return i.result, err
}

func (i *ctfdImport) contestSettings(options CTFdOptions) contest.Settings {
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title = cmp.Or(
		options.Slug,
		name.Slug(i.record.Name),
		"imported",
	), cmp.Or(
		name.ForeignLine(i.record.Name),
		"Imported",
	)
	settings.Description, settings.Rules, settings.Entry = i.record.Description, i.record.Settings.Rules, contest.EntryJury
	settings.StartsAt, settings.EndsAt, settings.FreezesAt = i.record.Settings.StartsAt, i.record.Settings.EndsAt, i.record.Settings.FreezesAt
	if options.Public {
		settings.Visibility = contest.Public
	}
	if i.record.TeamMode {
		settings.TeamSize = contest.MaxTeamSize
	}
	if settings.FreezesAt != nil {
		i.warn("the board is frozen, as it was in CTFd, until the jury unfreezes it")
	}
	return settings
}

// packages makes a problem of each challenge, and stores their files, which may take minutes.
func (i *ctfdImport) packages(from *tree.Tree) (packs []spec.Package, err error) {
	flagless := 0
	for _, one := range i.record.Challenges {
		secrets := &spec.Challenge{Connection: one.ConnectionInfo, Flags: i.usableFlags(one)}
		if len(secrets.Flags) == 0 {
			flagless++
			secrets.Flags = []spec.Secret{spec.StandInFlag()}
		}
		for _, hint := range one.Hints {
			text := markup.KeepDollars(cmp.Or(strings.TrimSpace(hint.Content), "…"))
			secrets.Hints = append(secrets.Hints, spec.Hint{Title: name.ForeignLine(hint.Title), Markdown: text, Cost: hint.Cost})
		}
		pack := spec.Package{
			Title:    cmp.Or(name.ForeignLine(one.Title), one.Label),
			Tags:     challengeTags(one.Category, one.Tags),
			Revision: spec.Revision{Kind: spec.Flag, Challenge: secrets},
		}
		if one.Description != "" {
			pack.Statements = []spec.Statement{{Language: "en", Markdown: markup.KeepDollars(one.Description)}}
		}
		for _, stored := range one.Files {
			file := spec.File{Name: path.Base(stored)}
			for slices.ContainsFunc(pack.Attachments, func(other spec.File) bool { return other.Name == file.Name }) {
				file.Name = "_" + file.Name
			}
			if file.Blob, err = i.keep(from, stored); err != nil {
				return nil, err
			}
			pack.Attachments = append(pack.Attachments, file)
		}
		packs = append(packs, pack)
	}
	if flagless > 0 {
		i.warn("%d challenges have no usable flag in the export, and got a random one", flagless)
	}
	return packs, nil
}

func (i *ctfdImport) usableFlags(one ctfd.Challenge) (flags []spec.Secret) {
	for _, flag := range one.Flags {
		secret := spec.Secret{Value: flag.Content, Regexp: flag.Regex, IgnoreCase: flag.IgnoreCase}
		if err := (&spec.Challenge{Flags: []spec.Secret{secret}}).Validate(); err == nil {
			flags = append(flags, secret)
		} else if flag.Content != "" {
			i.warn("a flag of the challenge %q is left out, as it is too long or not a regular expression in RE2 syntax", one.Title)
		}
	}
	return flags
}

func (i *ctfdImport) keep(from *tree.Tree, stored string) (spec.Blob, error) {
	content, err := from.Open(stored)
	if err != nil {
		return spec.Blob{}, err
	}
	defer content.Close()
	return i.blobs.Put(content)
}

func (i *ctfdImport) addTasks(ctx context.Context, packs []spec.Package) (err error) {
	taken := map[string]bool{}
	for place, one := range i.record.Challenges {
		i.tasks[one.ID], err = i.placeChallenge(ctx, i.seat, packs[place], contest.TaskSettings{
			Label: freeName(cmp.Or(name.Slug(one.Title), one.Label), taken), Category: name.ForeignLine(one.Category), Points: one.Points,
			Held: one.Held, Withdrawn: one.Withdrawn, Attempts: max(0, one.MaxAttempts),
		})
		if refusal := fault.As(err); refusal != nil {
			return fault.Invalid(refusal.Code, "The challenge %q cannot be imported: %s", one.Title, refusal)
		} else if err != nil {
			return err
		}
	}
	for _, one := range i.record.Challenges {
		if len(one.Prerequisites) == 0 {
			continue
		}
		_, err := i.contests.UpdateTask(ctx, i.seat, i.tasks[one.ID].Label, "", func(settings *contest.TaskSettings) error {
			for _, id := range one.Prerequisites {
				settings.Requires = append(settings.Requires, i.tasks[id].Label)
			}
			return nil
		})
		if fault.Code(err) == "circular_prerequisite" {
			i.warn("the prerequisites of the challenge %q are left out, as they lead back to it", one.Title)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Reword puts the warnings into the reader's language.
func (i *ImportedCTF) Reword(language locale.Language) { i.Warnings = language.RewordAll(i.Warnings) }
