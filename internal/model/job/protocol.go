package job

import (
	"slices"
	"time"

	"podium/internal/model/spec"
)

const (
	// LeaseDuration is how long a job stays a worker's after it was leased or last renewed.
	LeaseDuration = 20 * time.Second
	// ReportInterval is how often a worker says that it is alive.
	ReportInterval = 30 * time.Second
)

// Report is what a worker says of itself, when it starts and now and then afterwards.
type Report struct {
	Slots int `json:"slots"`
	// Sandbox names how limits are enforced. Degraded says that some are only sampled.
	Sandbox   string     `json:"sandbox"`
	Degraded  bool       `json:"degraded,omitempty"`
	Languages []Language `json:"languages" maxItems:"200"`
	// Abilities are the spec.Revision.Needs that it meets. The first release reported none.
	Abilities []string `json:"abilities,omitempty" maxItems:"1000"`
	// Proven names the languages that have passed their self-test. Broken holds, by id, why each one
	// has failed it; those are not among the Languages.
	Proven []string          `json:"proven,omitempty"`
	Broken map[string]string `json:"broken,omitempty"`
	// CachedBytes is the size of the tests that it has fetched, of at most CacheBytes.
	CachedBytes int64 `json:"cached_bytes,omitempty"`
	CacheBytes  int64 `json:"cache_bytes,omitempty"`
}

// Lacks returns the needs that are not among the worker's abilities.
func (r Report) Lacks(needs []string) []string {
	return slices.DeleteFunc(slices.Clone(needs), func(need string) bool { return slices.Contains(r.Abilities, need) })
}

// Offer says which jobs a worker can take. It comes with each request for one, since a token may pass to
// another release between two reports.
type Offer struct{ Languages, Abilities []string }

// Upcoming is what jobs will soon need: files to fetch, and the ids of languages to prove.
type Upcoming struct {
	Blobs     []spec.Blob `json:"blobs,omitempty"`
	Languages []string    `json:"languages,omitempty"`
}

// Ticket proves that a worker holds a job. It is good for one result.
type Ticket struct {
	Job   int64  `json:"job"`
	Lease string `json:"lease"`
}

// Lease is a job that a worker has been given.
type Lease struct {
	Ticket Ticket `json:"ticket"`
	Job    Job    `json:"job"`
}

// Outcome ends a lease. With neither a Result nor a Failure, it hands the job back untried.
type Outcome struct {
	Ticket Ticket  `json:"ticket"`
	Result *Result `json:"result,omitempty"`
	// Failure names a fault of the judge or the problem, for the jury.
	Failure string `json:"failure,omitempty"`
}
