package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"podium/internal/http/route"
	"podium/internal/store/retry"
)

const retryHeader = "Idempotency-Key"

// onlyOnce is for a route that adds something each time. With an Idempotency-Key, its handler runs in one
// transaction with the storing of its reply, and a repeat gets that reply. So the handler must be quick and
// write only to the database, and the reply must hold no secret that the database does not.
func onlyOnce(op *huma.Operation) {
	op.Metadata["once"] = true
	parameter("header", retryHeader, "Makes a repeat of the request, within a day, return the first reply.")(op)
}

// heldReply keeps a reply back until its transaction has ended.
type heldReply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *heldReply) Header() http.Header            { return r.header }
func (r *heldReply) WriteHeader(status int)         { r.status = status }
func (r *heldReply) Write(text []byte) (int, error) { return r.body.Write(text) }

var errRefused = errors.New("the handler has refused")

// runOnce answers a call with what run writes to it, or with what that wrote for the same key before.
func runOnce(c *route.Call, retries *retry.Store, run func()) error {
	// The body has been received, within its route's limit.
	body, err := io.ReadAll(c.Request.Body)
	if err != nil {
		return err
	}
	ctx, writer, held := c.CurrentContext(), c.Writer, &heldReply{}
	request := slices.Concat([]byte(c.Request.URL.Path+" "), body)
	reply, err := retries.Once(ctx, c.User.ID, c.Request.Header.Get(retryHeader), request, func(tx context.Context) (string, error) {
		held = &heldReply{header: writer.Header()}
		c.SwitchContext(tx)
		c.Writer, c.Request.Body = held, io.NopCloser(bytes.NewReader(body))
		defer func() {
			c.SwitchContext(ctx)
			c.Writer = writer
		}()
		run()
		if held.status >= http.StatusBadRequest {
			return "", errRefused
		}
		return held.body.String(), nil
	})
	switch {
	case errors.Is(err, errRefused):
		writer.WriteHeader(held.status)
		reply = held.body.String()
	case err != nil:
		return err
	default:
		writer.Header().Set("Content-Type", "application/json")
	}
	_, _ = io.WriteString(writer, reply)
	return nil
}
