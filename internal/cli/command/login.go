package command

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"podium/internal/cli/client"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

func init() {
	register("login", "Sign in to a server, and stay signed in for the other commands.", &loginCommand{})
	register("logout", "Forget the stored login, and revoke the token that podium login made.", &logoutCommand{})
}

// storedLogin is what podium login keeps. It never holds a password.
type storedLogin struct {
	Server string `json:"server"`
	User   string `json:"user"`
	Token  string `json:"token"`
	// Label finds the token again on the server. It is empty for one that the user brought.
	Label string `json:"label,omitempty"`
}

func loginPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "podium", "login.json"), err
}

// loadLogin returns the zero login if there is none.
func loadLogin() (kept storedLogin, _ error) {
	path, homeless := loginPath()
	if homeless != nil {
		return kept, nil //nolint:nilerr // A user without a home has stored nothing.
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return kept, nil
	}
	if err != nil || json.Unmarshal(text, &kept) != nil {
		return storedLogin{}, fault.Invalid("login_unreadable", "The stored login %s cannot be read. Run podium login again.", path)
	}
	return kept, nil
}

func (l storedLogin) save() error {
	path, err := loginPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Only its owner can read a temporary file, whatever the mode of the one that it replaces.
	file, err := os.CreateTemp(filepath.Dir(path), "login-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(l), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// revoke ends the token if podium login made it, and only warns if the server cannot be told.
func (l storedLogin) revoke(ctx context.Context) {
	if l.Label == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var listed struct {
		Tokens []struct {
			ID    int64
			Label string
		}
	}
	path := "/users/" + url.PathEscape(l.User) + "/tokens"
	api, err := client.New(l.Server, l.Token)
	if err == nil {
		err = api.Call(ctx, http.MethodGet, path, nil, &listed)
	}
	for _, token := range listed.Tokens {
		if token.Label == l.Label {
			err = api.Call(ctx, http.MethodDelete, fmt.Sprint(path, "/", token.ID), nil, nil)
		}
	}
	if err != nil && !fault.Is(err, fault.KindSignedOut) {
		slog.Warn("the old token is still valid; revoke it under Settings on "+l.Server, "cause", err)
	}
}

type loginCommand struct {
	Address string `arg:"" optional:"" help:"The server's address, in place of --server."`
	User    string `help:"Your user name. It and the password are asked for, or read as lines from standard input." placeholder:"NAME"`
	Server  string `help:"The server's address. The default is that of the last login, or else http://127.0.0.1:8080." placeholder:"URL"`
	Token   string `help:"An API token from your Settings page, in place of a password. With -, it is asked for." placeholder:"TOKEN"`
}

func (c *loginCommand) Run(ctx context.Context) error {
	// A login that cannot be read is about to be replaced.
	old, _ := loadLogin()
	login := storedLogin{Server: serverAddress(cmp.Or(c.Address, c.Server, old.Server, localServer)), Token: c.Token}
	visitor, err := client.New(login.Server, "")
	if err != nil {
		return err
	}
	switch c.Token {
	case "-":
		login.Token, err = askSecret(ctx, "API token:")
	case "":
		host, _ := os.Hostname()
		login.Label = fmt.Sprintf("podium login on %.100s (%s)", oneLine(host), name.Code(6))
		login.Token, err = c.tradePassword(ctx, visitor, login)
	}
	if err != nil {
		return err
	}
	api, err := client.New(login.Server, login.Token)
	if err != nil {
		return err
	}
	var user struct{ Name string }
	if err := api.Call(ctx, http.MethodGet, "/session", nil, &user); err != nil {
		return err
	}
	login.User = user.Name
	if err := login.save(); err != nil {
		login.revoke(ctx)
		return fmt.Errorf("storing the login: %w", err)
	}
	if old.Token != login.Token {
		old.revoke(ctx)
	}
	fmt.Printf("Signed in to %s as %s.\n", oneLine(login.Server), oneLine(login.User))
	return nil
}

func (c *loginCommand) tradePassword(ctx context.Context, visitor *client.Client, login storedLogin) (_ string, err error) {
	if c.User == "" {
		if c.User, err = ask(ctx, "User name at "+login.Server+":"); err != nil {
			return "", err
		}
	}
	password, err := askSecret(ctx, "Password:")
	if err != nil {
		return "", err
	}
	askCode := func() (string, error) { return askSecret(ctx, "Code of your second factor:") }
	return visitor.TokenFor(ctx, c.User, password, login.Label, askCode)
}

type logoutCommand struct{}

func (logoutCommand) Run(ctx context.Context) error {
	// A login that cannot be read is removed all the same.
	old, _ := loadLogin()
	old.revoke(ctx)
	if path, homeless := loginPath(); homeless == nil {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	fmt.Println("Signed out.")
	return nil
}
