package api

import (
	"strings"
	"time"

	"podium/internal/core/queue"
	"podium/internal/http/route"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
)

const (
	// pollPatience is below the minute after which proxies usually cut a silent request.
	pollPatience = 25 * time.Second
	// maxResultBytes holds the excerpts of thousands of failed tests.
	maxResultBytes = 64 << 20
	maxAbilities   = 1000
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /workers", route.Admin, "Add a worker and get its token",
			func(c *route.Call, body addWorkerBody) (addedWorker, error) {
				id, token, err := a.Queue.AddWorker(c, c.User, body.Name)
				return addedWorker{id, token}, err
			})
		handle(a, "GET /workers", route.Admin, "List the workers and the backlog", func(c *route.Call, _ *nothing) (queue.Overview, error) {
			return a.Queue.Overview(c)
		})
		handlePatch(a, "PATCH /workers/{id}", route.Admin, "Drain a worker, or let it take jobs again",
			func(c *route.Call) (drainBody, error) {
				worker, err := a.Queue.Worker(c, c.ID("id"))
				return drainBody{err == nil && worker.Draining}, err
			},
			func(c *route.Call, body drainBody) error {
				return a.Queue.DrainWorker(c, c.User, c.ID("id"), body.Draining)
			})
		handleBody(a, "PUT /languages/{language}/time-factor", route.Admin, "Stretch time limits for a language",
			func(c *route.Call, body timeFactorBody) (nothing, error) {
				return nothing{}, a.Queue.SetTimeFactor(c, c.User, c.Path("language"), body.TimeFactor)
			})
		handle(a, "DELETE /workers/{id}", route.Admin, "Revoke a worker", func(c *route.Call, _ *nothing) (nothing, error) {
			return nothing{}, a.Queue.RevokeWorker(c, c.User, c.ID("id"))
		})

		handleBody(a, "POST /queue/report", route.Worker, "Say what this worker can do", func(c *route.Call, report job.Report) (nothing, error) {
			return nothing{}, c.Worker.Report(c, report)
		}, fromAnyRelease)
		handleBody(a, "POST /queue/lease", route.Worker, "Wait for a job", func(c *route.Call, body leaseBody) (leaseReply, error) {
			offer := job.Offer{Languages: body.Languages, Abilities: strings.SplitN(c.Query("abilities"), ",", maxAbilities)}
			lease, err := c.Worker.Lease(c, offer, pollPatience)
			return leaseReply{lease}, err
		}, parameter("query", "abilities", "Those of the worker's report, between commas. It gets no job that needs another."))
		handleBody(a, "POST /queue/renew", route.Worker, "Keep a job", func(c *route.Call, ticket job.Ticket) (nothing, error) {
			return nothing{}, c.Worker.Renew(c, ticket)
		})
		handleBody(a, "POST /queue/finish", route.Worker, "Give a job's result, or hand the job back",
			func(c *route.Call, outcome job.Outcome) (nothing, error) {
				return nothing{}, c.Worker.Finish(c, outcome)
			}, bodyLimit(maxResultBytes), valueLimit(20*spec.MaxTests), fromAnyRelease)
		handle(a, "GET /queue/upcoming", route.Worker, "List what the contests that start soon will need",
			func(c *route.Call, _ *nothing) (job.Upcoming, error) {
				return c.Worker.Upcoming(c)
			})
		handle(a, "POST /queue/blobs", route.Worker, "Upload a test that a job has made", func(c *route.Call, _ *nothing) (spec.Blob, error) {
			upload, err := c.Upload(judge.MaxMadeBytes)
			if err != nil {
				return spec.Blob{}, err
			}
			return c.Worker.PutBlob(c, upload)
		}, takes("application/octet-stream"))
		stream(a, "GET /queue/blobs/{hash}", route.Worker, "Download a test or a setter's program", "application/octet-stream",
			func(c *route.Call) error {
				return c.ServeBlob(spec.File{Name: "blob", Blob: spec.Blob{Hash: c.Path("hash")}})
			})
	})
}

type addWorkerBody struct {
	Name string `json:"name"`
}

type addedWorker struct {
	ID    int64  `json:"id"`
	Token string `json:"token" doc:"It cannot be read again."`
}

type drainBody struct {
	Draining bool `json:"draining"`
}

type timeFactorBody struct {
	TimeFactor float64 `json:"time_factor,omitempty" doc:"From 0.1 to 100. Without one, the workers' own applies."`
}

type leaseBody struct {
	Languages []string `json:"languages" maxItems:"200"`
}

type leaseReply struct {
	Lease *job.Lease `json:"lease,omitempty" doc:"Absent if no job came in time."`
}
