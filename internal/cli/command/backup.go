package command

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"podium/internal/store/backup"
)

func init() {
	register("backup", "Write the whole site to one file, also while it runs.", &backupCommand{})
	register("restore", "Make a site from a backup, in any empty database.", &restoreCommand{})
}

func (f siteFlags) place() backup.Place {
	return backup.Place{DataDir: f.Data, DatabaseURL: f.DB, BlobsURL: f.Blobs}
}

func fileProgress() backup.Progress {
	sometimes := &rate.Sometimes{Interval: 2 * time.Second}
	return func(done, total int) { sometimes.Do(func() { slog.Info("copying files", "done", done, "of", total) }) }
}

type backupCommand struct {
	File string `arg:"" help:"The zip file to write. It holds password hashes, flags and hidden tests." type:"path"`
	siteFlags
}

func (c *backupCommand) Run(ctx context.Context) error {
	err := backup.Write(ctx, c.File, c.place(), fileProgress())
	if err == nil {
		slog.Info("the backup is written", "file", c.File)
	}
	return err
}

type restoreCommand struct {
	File string `arg:"" help:"A file that podium backup wrote." type:"path"`
	siteFlags
}

func (c *restoreCommand) Run(ctx context.Context) error {
	err := backup.Restore(ctx, c.File, c.place(), fileProgress())
	if err == nil {
		slog.Info("the site is restored; start podium serve with the same --data, --db and --blobs")
	}
	return err
}
