package api

import (
	"podium/internal/format/tree"
	"podium/internal/http/route"
	"podium/internal/text/fault"
	"podium/internal/transfer/importing"
)

func init() {
	subject(func(a *api) {
		handle(a, "POST /contests/{contest}/challenges/import", route.Judge, "Add or update tasks from a zip of challenge.yml files",
			a.syncChallenges, takes("application/zip"))
		handle(a, "POST /contests/import/ctfd", route.Staff, "Import a CTFd export, with its teams and history", a.importCTFd,
			takes("application/zip"))
	})
}

type syncedChallenges struct {
	Challenges []importing.SyncedChallenge `json:"challenges"`
	Refused    []string                    `json:"refused" doc:"Why each file that was left out was, with its name and line."`
}

func (a *api) syncChallenges(c *route.Call, names *tree.Names) (syncedChallenges, error) {
	// A judge who is not staff could not edit the problems that this makes.
	if err := c.Check(route.Staff); err != nil {
		return syncedChallenges{}, err
	}
	upload, err := c.Upload(importing.MaxUploadBytes)
	if err != nil {
		return syncedChallenges{}, err
	}
	synced, err := a.Imports.SyncChallenges(c, c.Seat, upload, *names)
	return syncedChallenges{
		orEmpty(synced.Challenges),
		each(synced.Refused, func(refusal error) string { return c.Language().Refusal(fault.As(refusal)) }),
	}, err
}

func (a *api) importCTFd(c *route.Call, options *importing.CTFdOptions) (importing.ImportedCTF, error) {
	upload, err := c.Upload(importing.MaxUploadBytes)
	if err != nil {
		return importing.ImportedCTF{}, err
	}
	return a.Imports.UploadCTFd(c, c.User, upload, *options)
}
