package command

import (
	"archive/zip"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"

	"podium/internal/text/fault"
)

type ctfExportCommand struct {
	Contest  string `arg:"" help:"The contest's slug."`
	Folder   string `arg:"" help:"A new or empty folder. Open its index.html, or put it on any web server."`
	Hints    bool   `help:"Add the hints that cost points or wait for others."`
	Flags    bool   `help:"Add the flags."`
	WriteUps bool   `help:"Add the write-ups."`
	remoteFlags
}

func (c *ctfExportCommand) Run(ctx context.Context) error {
	if present, _ := os.ReadDir(c.Folder); len(present) > 0 {
		return fault.Conflict("folder_not_empty", "The folder %s is not empty. Name a new one.", c.Folder)
	}
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	defer stillAt(ctx, "exporting")()
	path := fmt.Sprintf("%s/site.zip?hints=%t&flags=%t&write_ups=%t", contestPath(c.Contest), c.Hints, c.Flags, c.WriteUps)
	download, err := api.Stream(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return err
	}
	defer download.Close()
	// A zip is read from its end.
	packed, err := os.CreateTemp("", "podium-site-")
	if err != nil {
		return err
	}
	defer os.Remove(packed.Name())
	defer packed.Close()
	size, err := io.Copy(packed, download)
	if err != nil {
		return err
	}
	site, err := zip.NewReader(packed, size)
	if err != nil {
		return err
	}
	return os.CopyFS(c.Folder, site)
}
