package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"podium/internal/text/fault"
)

func init() { register("user", "Download or erase what a site holds of a user.", &userCommand{}) }

// userCommand goes through the server, which must forget what it holds in memory too.
type userCommand struct {
	Export userExportCommand `cmd:"" help:"Download a zip of your own data, or as an administrator anyone's."`
	Erase  userEraseCommand  `cmd:"" help:"Erase a user for good, and print the placeholder under which their ranks stay."`
}

type userExportCommand struct {
	User string `arg:"" help:"The user name."`
	File string `arg:"" type:"path" help:"The zip to write. It must not exist yet."`
	remoteFlags
}

func (c *userExportCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	download, err := api.Stream(ctx, http.MethodGet, "/users/"+url.PathEscape(c.User)+"/export", "", nil)
	if err != nil {
		return err
	}
	defer download.Close()
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, download)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(c.File))
	}
	return nil
}

type userEraseCommand struct {
	User string `arg:"" help:"The user name."`
	Yes  bool   `help:"Do not ask first."`
	remoteFlags
}

func (c *userEraseCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	if !c.Yes {
		if typed, err := ask(ctx, "This cannot be undone. Type the user name again:"); err != nil {
			return err
		} else if typed != c.User {
			return fault.Invalid("not_confirmed", "That is not %s, so nobody was erased.", c.User)
		}
	}
	var erased struct{ Placeholder string }
	if err := api.Call(ctx, http.MethodDelete, "/users/"+url.PathEscape(c.User), nil, &erased); err != nil {
		return err
	}
	fmt.Println(erased.Placeholder)
	return nil
}
