package command

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"podium/internal/ctf/instance"
	"podium/internal/format/ctfcli"
	"podium/internal/format/tree"
	"podium/internal/site"
	"podium/internal/text/fault"
	"podium/internal/transfer/importing"
)

func init() {
	register("ctf", "Bring challenges and whole contests over from CTFd, and export a finished CTF.", &ctfCommand{})
}

type ctfCommand struct {
	Import ctfImportCommand `cmd:"" help:"Load a CTFd export as a new contest, and print its slug. A server may be running meanwhile."`
	Sync   ctfSyncCommand   `cmd:"" help:"Add or update a contest's tasks from challenge.yml files, and build their services, through a running server."`
	Export ctfExportCommand `cmd:"" help:"Write a finished CTF as a site that needs no server, through a running one."`
}

type ctfImportCommand struct {
	siteFlags
	zipFlags
	Path     string    `arg:"" help:"A CTFd export, as a zip or a folder."`
	Slug     string    `help:"The contest's slug. The default is made from the CTF's name."`
	Public   bool      `help:"Let anyone read the board, and the challenges once they open."`
	Accounts bool      `help:"Create an account for each player, with the password that they had."`
	StartsAt time.Time `help:"Takes the place of the export's start, as in 2027-03-01T09:00:00Z." placeholder:"TIME"`
	EndsAt   time.Time `help:"Takes the place of the export's end. Without either, the contest runs for a year." placeholder:"TIME"`
}

func (c *ctfImportCommand) Run(ctx context.Context) error {
	defer stillAt(ctx, "importing")()
	return c.withSite(ctx, func(s *site.Site) error {
		admin, err := s.Accounts.FirstAdmin(ctx)
		if err != nil {
			return err
		}
		options := importing.CTFdOptions{
			Slug: c.Slug, Public: c.Public, Accounts: c.Accounts, StartsAt: c.StartsAt, EndsAt: c.EndsAt, Names: c.names(),
		}
		imported, err := s.Imports.ImportCTFd(ctx, admin, c.Path, options)
		if err != nil {
			return err
		}
		for _, warning := range imported.Warnings {
			slog.Warn(warning)
		}
		slog.Info("imported", "tasks", imported.Tasks, "entrants", imported.Entrants, "accounts", imported.Accounts, "submissions",
			imported.Submissions)
		fmt.Println(imported.Slug)
		return s.Results.ReviewNow(ctx, imported.Slug)
	})
}

// ctfSyncCommand goes through the server, which holds the contest and its flags in memory.
type ctfSyncCommand struct {
	Contest         string `arg:"" help:"The contest's slug."`
	Path            string `arg:"" help:"A folder or zip with challenge.yml files at any depth."`
	JSON            bool   `help:"Print the result as JSON."`
	AllowPrivileges bool   `help:"As an administrator, allow the services of these challenges the privileges that they ask for."`
	zipFlags
	remoteFlags
}

func (c *ctfSyncCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	var synced struct {
		Challenges []importing.SyncedChallenge `json:"challenges"`
		Refused    []string                    `json:"refused"`
	}
	// A server from before services has no such list, and then reports none below.
	var before instance.Overview
	_ = api.get(ctx, contestPath(c.Contest)+"/services", &before)
	pack := func(to io.Writer) error {
		return tree.Visit(c.Path, c.options(), func(from *tree.Tree) error { return ctfcli.Pack(from, to) })
	}
	if err := api.upload(ctx, contestPath(c.Contest)+"/challenges/import", pack, &synced); err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(synced)
	}
	for _, one := range synced.Challenges {
		for _, warning := range one.Warnings {
			slog.Warn(warning, "file", one.Path)
		}
		if !c.JSON {
			fmt.Println(map[bool]string{false: "added", true: "updated"}[one.Updated], oneLine(one.Label))
		}
	}
	for _, refusal := range synced.Refused {
		slog.Error(refusal)
	}
	if err == nil {
		err = c.deploy(ctx, api, before, synced.Challenges)
	}
	if len(synced.Refused) > 0 {
		return fault.Invalid("files_refused", "Files left out: %d. Challenges that went in: %d.", len(synced.Refused), len(synced.Challenges))
	}
	return err
}
