package worker

import (
	"context"
	"io"
	"net/http"
	"time"

	"podium/internal/client"
	"podium/internal/job"
)

// Client is the queue of a server that is reached over HTTP.
type Client struct{ API *client.Client }

// Report implements Queue.
func (c Client) Report(ctx context.Context, report job.Report) error {
	return c.API.Call(ctx, http.MethodPost, "/queue/report", report, nil)
}

// Lease implements Queue with a long poll, whose length the server chooses.
func (c Client) Lease(ctx context.Context, languages []string, _ time.Duration) (*job.Lease, error) {
	var reply struct{ Lease *job.Lease }
	err := c.API.Call(ctx, http.MethodPost, "/queue/lease", map[string]any{"languages": languages}, &reply)
	return reply.Lease, err
}

// Renew implements Queue.
func (c Client) Renew(ctx context.Context, ticket job.Ticket) error {
	return c.API.Call(ctx, http.MethodPost, "/queue/renew", ticket, nil)
}

// Finish implements Queue.
func (c Client) Finish(ctx context.Context, outcome job.Outcome) error {
	return c.API.Call(ctx, http.MethodPost, "/queue/finish", outcome, nil)
}

// OpenBlob implements Queue.
func (c Client) OpenBlob(ctx context.Context, hash string) (io.ReadCloser, error) {
	return c.API.Stream(ctx, http.MethodGet, "/queue/blobs/"+hash, "", nil)
}

// Upcoming implements Queue.
func (c Client) Upcoming(ctx context.Context) (upcoming job.Upcoming, err error) {
	err = c.API.Call(ctx, http.MethodGet, "/queue/upcoming", nil, &upcoming)
	return upcoming, err
}
