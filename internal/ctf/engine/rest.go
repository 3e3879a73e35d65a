package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
)

// Object is a JSON object to send.
type Object = map[string]any

// API calls an engine. Podium needs a dozen routes of each, which have been stable for years, and so does without
// their makers' clients: those are very large, and Docker's no longer speaks the version that Debian's Podman does.
type API struct {
	Base      string
	Transport http.RoundTripper
}

// Refusal is an engine's answer to a call that failed.
type Refusal struct {
	Status  int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// HasStatus reports whether an error is a refusal with that status.
func HasStatus(err error, status int) bool {
	refusal, refused := errors.AsType[*Refusal](err)
	return refused && refusal.Status == status
}

// UnlessGone returns nil for the refusal of something that is not there, and any other error as it is.
func UnlessGone(err error) error {
	if HasStatus(err, http.StatusNotFound) {
		return nil
	}
	return err
}

// Stream sends a reader as a tar and anything else as JSON, and returns the reply's body.
func (a API) Stream(ctx context.Context, method, path string, body any, header http.Header) (io.ReadCloser, error) {
	content, isTar := body.(io.Reader)
	if !isTar && body != nil {
		text, err := json.Marshal(body)
		if err != nil {
			return nil, err
		}
		content = bytes.NewReader(text)
	}
	request, err := http.NewRequestWithContext(ctx, method, a.Base+path, content)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", map[bool]string{false: "application/json", true: "application/x-tar"}[isTar])
	response, err := a.Transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrAway, err)
	}
	if response.StatusCode < http.StatusBadRequest {
		return response.Body, nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 4096))
	var said struct{ Message string }
	_ = json.Unmarshal(text, &said) // What is not JSON is its own message.
	refusal := &Refusal{response.StatusCode, cmp.Or(said.Message, strings.TrimSpace(string(text)), response.Status)}
	if response.StatusCode > http.StatusNotImplemented || response.StatusCode == http.StatusTooManyRequests {
		return nil, fmt.Errorf("%w: %w", ErrAway, refusal)
	}
	return nil, refusal
}

// Call is Stream for a reply in JSON, which is dropped if reply is nil.
func (a API) Call(ctx context.Context, method, path string, body, reply any) error {
	answer, err := a.Stream(ctx, method, path, body, nil)
	if err != nil {
		return err
	}
	defer answer.Close()
	text, err := io.ReadAll(answer)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrAway, err)
	}
	if reply == nil {
		return nil
	}
	return json.Unmarshal(text, reply)
}

// NoteTakenPort marks a refusal that tells of a port in use. No engine has a code for that.
func NoteTakenPort(err error) error {
	if err != nil && (strings.Contains(err.Error(), "address already in use") || strings.Contains(err.Error(), "port is already allocated")) {
		return fmt.Errorf("%w: %w", ErrPortTaken, err)
	}
	return err
}
