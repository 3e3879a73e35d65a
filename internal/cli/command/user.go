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

func init() {
	register("user", "Download, merge or erase what a site holds of a user.", &userCommand{})
}

// userCommand goes through the server, which must forget what it holds in memory too.
type userCommand struct {
	Export userExportCommand `cmd:"" help:"Download a zip of your own data, or as an administrator anyone's."`
	Merge  userMergeCommand  `cmd:"" help:"Give all that one account has to another of the same person, and delete it."`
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
	if err := confirmUser(ctx, c.User, c.Yes); err != nil {
		return err
	}
	var erased struct{ Placeholder string }
	if err := api.Call(ctx, http.MethodDelete, "/users/"+url.PathEscape(c.User), nil, &erased); err != nil {
		return err
	}
	fmt.Println(erased.Placeholder)
	return nil
}

// confirmUser has the name of an account that is about to go typed again.
func confirmUser(ctx context.Context, user string, confirmed bool) error {
	if confirmed {
		return nil
	}
	typed, err := ask(ctx, "This cannot be undone. Type the user name again:")
	if err == nil && typed != user {
		return fault.Invalid("not_confirmed", "That is not %s, so nothing was changed.", user)
	}
	return err
}

type userMergeCommand struct {
	User string `arg:"" help:"The account that goes."`
	Into string `arg:"" help:"The account that stays."`
	Yes  bool   `help:"Do not ask first."`
	remoteFlags
}

func (c *userMergeCommand) Run(ctx context.Context) error {
	api, err := c.connectSignedIn()
	if err != nil {
		return err
	}
	if err := confirmUser(ctx, c.User, c.Yes); err != nil {
		return err
	}
	var kept struct{ Name string }
	if err := api.Call(ctx, http.MethodPost, "/users/"+url.PathEscape(c.User)+"/merge", map[string]string{"into": c.Into}, &kept); err != nil {
		return err
	}
	fmt.Println(kept.Name)
	return nil
}
