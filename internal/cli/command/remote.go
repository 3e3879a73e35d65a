package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"podium/internal/cli/client"
	"podium/internal/text/fault"
)

const (
	localServer = "http://127.0.0.1:8080"
	// patience outlasts the restart of a server and a minute's rate limit.
	patience = 2 * time.Minute
)

// remoteFlags are shared by the commands that call a running server.
type remoteFlags struct {
	Server string `help:"The server's address. The default is that of podium login, or else http://127.0.0.1:8080." placeholder:"URL"`
	Token  string `help:"An API token. The default is that of podium login, for its server only." placeholder:"TOKEN"`
}

// remote is a server as one user calls it.
type remote struct {
	*client.Client
	address  string
	signedIn bool
}

func (f remoteFlags) connect() (remote, error) {
	var kept storedLogin
	if f.Server == "" || f.Token == "" {
		var err error
		if kept, err = loadLogin(); err != nil {
			return remote{}, err
		}
	}
	address, token := serverAddress(cmp.Or(f.Server, kept.Server, localServer)), f.Token
	if token == "" && address == kept.Server {
		token = kept.Token
	}
	api, err := client.New(address, token)
	return remote{api, address, token != ""}, err
}

func (f remoteFlags) connectSignedIn() (remote, error) {
	api, err := f.connect()
	if err == nil && !api.signedIn {
		err = fault.SignedOut("signed_out", "You are not signed in to %s. Run podium login, or give --token.", api.address)
	}
	return api, err
}

// serverAddress takes an address as people copy it: perhaps that of one of a contest's pages.
func serverAddress(given string) string {
	given, _, _ = strings.Cut(strings.TrimSpace(given), "/contests/")
	return strings.TrimRight(given, "/")
}

func contestPath(slug string) string { return "/contests/" + url.PathEscape(slug) }

func (r remote) get(ctx context.Context, path string, reply any) error {
	return r.Call(ctx, http.MethodGet, path, nil, reply)
}

// keepTrying repeats a call that is safe to repeat while the server is away or busy.
func keepTrying(ctx context.Context, call func() error) error {
	return client.Retry(ctx, patience, call, func(cause error, wait time.Duration) {
		slog.Warn(cause.Error(), "next try in", wait)
	})
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// upload posts the zip that pack writes. It goes through a file, so that nothing is sent unless all
// could be read.
func (r remote) upload(ctx context.Context, path string, pack func(io.Writer) error, reply any) error {
	packed, err := os.CreateTemp("", "podium-upload-")
	if err != nil {
		return err
	}
	defer os.Remove(packed.Name())
	defer packed.Close()
	if err := pack(packed); err != nil {
		return err
	}
	size, err := packed.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	shown := startProgress("uploading", size, asBytes)
	defer shown.end()
	answer, err := r.Stream(ctx, http.MethodPost, path, "application/zip", countedReader{io.NewSectionReader(packed, 0, size), shown})
	if err != nil {
		return err
	}
	defer answer.Close()
	if err := json.NewDecoder(answer).Decode(reply); err != nil {
		return fmt.Errorf("reading the server's reply: %w", err)
	}
	return nil
}

// rawAnd is a reply that is both read and kept as it came, for --json to pass on whole.
type rawAnd[T any] struct {
	raw   json.RawMessage
	value T
}

func (r *rawAnd[T]) UnmarshalJSON(text []byte) error {
	*r = rawAnd[T]{raw: slices.Clone(text)}
	return json.Unmarshal(text, &r.value)
}
