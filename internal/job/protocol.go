package job

import "time"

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
