package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// Queue is the queue of a server, as a worker reaches it over HTTP.
type Queue struct{ API *Client }

// Report implements worker.Queue.
func (q Queue) Report(ctx context.Context, report job.Report) error {
	return q.API.Call(ctx, http.MethodPost, "/queue/report", report, nil)
}

// Lease implements worker.Queue with a long poll, whose length the server chooses.
func (q Queue) Lease(ctx context.Context, offer job.Offer, _ time.Duration) (*job.Lease, error) {
	var reply struct{ Lease *job.Lease }
	// A server of the first release would refuse the abilities in the body.
	path := "/queue/lease?abilities=" + url.QueryEscape(strings.Join(offer.Abilities, ","))
	err := q.API.Call(ctx, http.MethodPost, path, map[string]any{"languages": offer.Languages}, &reply)
	return reply.Lease, err
}

// Renew implements worker.Queue.
func (q Queue) Renew(ctx context.Context, ticket job.Ticket) error {
	return q.API.Call(ctx, http.MethodPost, "/queue/renew", ticket, nil)
}

// Finish implements worker.Queue.
func (q Queue) Finish(ctx context.Context, outcome job.Outcome) error {
	return q.API.Call(ctx, http.MethodPost, "/queue/finish", outcome, nil)
}

// OpenBlob implements worker.Queue.
func (q Queue) OpenBlob(ctx context.Context, hash string) (io.ReadCloser, error) {
	return q.API.Stream(ctx, http.MethodGet, "/queue/blobs/"+hash, "", nil)
}

// Upcoming implements worker.Queue.
func (q Queue) Upcoming(ctx context.Context) (upcoming job.Upcoming, err error) {
	err = q.API.Call(ctx, http.MethodGet, "/queue/upcoming", nil, &upcoming)
	return upcoming, err
}

// PutBlob implements worker.Queue.
func (q Queue) PutBlob(ctx context.Context, content io.Reader) (stored spec.Blob, _ error) {
	reply, err := q.API.Stream(ctx, http.MethodPost, "/queue/blobs", "application/octet-stream", content)
	if err != nil {
		return stored, err
	}
	defer reply.Close()
	err = json.NewDecoder(reply).Decode(&stored)
	return stored, err
}
