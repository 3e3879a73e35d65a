package enrolment

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"podium/internal/core/contest"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// unclaimedLifetime is how long the outcome of an import waits for a caller who left before it ended.
const unclaimedLifetime = time.Hour

// ImportProgress says how far one's own import of a list has come.
type ImportProgress struct {
	State   string     `json:"state" doc:"none, running, or done or failed for one whose request was broken off in the last hour."`
	Done    int64      `json:"done,omitempty" doc:"How many of the given passwords have been hashed."`
	Total   int64      `json:"total,omitempty"`
	Outcome *Enrolment `json:"outcome,omitempty"`
	Failure string     `json:"failure,omitempty"`
}

// imports holds this node's imports by contest and caller. They are in memory alone, since their slips hold passwords.
type imports struct{ byCaller sync.Map }

type importer struct{ contest, user int64 }

type progress struct {
	done, total atomic.Int64
	// ended is closed once outcome and failure are set.
	ended   chan struct{}
	outcome Enrolment
	failure error
}

func (p *progress) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// run does an import to its end, whether or not the caller stays for it.
func (i *imports) run(
	ctx context.Context, seat *contest.Seat, work func(context.Context, *progress) (Enrolment, error),
) (Enrolment, error) {
	caller, own := importer{seat.ID, seat.User.ID}, &progress{ended: make(chan struct{})}
	earlier, known := i.byCaller.LoadOrStore(caller, own)
	if known && (!earlier.(*progress).hasEnded() || !i.byCaller.CompareAndSwap(caller, earlier, own)) {
		return Enrolment{}, fault.Conflict("import_running", "Your last list is still being imported. Wait until it is done.")
	}
	defer close(own.ended)
	own.outcome, own.failure = work(context.WithoutCancel(ctx), own)
	if forget := func() { i.byCaller.CompareAndDelete(caller, own) }; ctx.Err() == nil {
		forget()
	} else {
		time.AfterFunc(unclaimedLifetime, forget)
	}
	return own.outcome, own.failure
}

// ImportProgress returns how the caller's import of a list stands on this node.
func (s *Service) ImportProgress(seat *contest.Seat, language locale.Language) (ImportProgress, error) {
	found, known := s.imports.byCaller.Load(importer{seat.ID, seat.User.ID})
	if !known {
		return ImportProgress{State: "none"}, nil
	}
	own := found.(*progress)
	if !own.hasEnded() {
		return ImportProgress{State: "running", Done: own.done.Load(), Total: own.total.Load()}, nil
	}
	if refusal := fault.As(own.failure); refusal != nil {
		return ImportProgress{State: "failed", Failure: language.Refusal(refusal)}, nil
	}
	return ImportProgress{State: "done", Outcome: &own.outcome}, own.failure
}
