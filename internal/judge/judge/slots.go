package judge

import (
	"context"
	"errors"
	"sync"
	"time"

	"podium/internal/judge/sandbox"
)

// slot keeps the submission and the setter's programs in separate boxes.
type slot struct {
	entrant, jury *sandbox.Box
	// others are for a submission's further processes.
	others []*sandbox.Box
	// lastJob is when a job last gave it back.
	lastJob time.Time
}

// entrantBox returns the box of one of a submission's processes, counted from 0.
func (s *session) entrantBox(process int) *sandbox.Box {
	for len(s.slot.others) < process {
		s.slot.others = append(s.slot.others, s.host.NewBox())
	}
	return append([]*sandbox.Box{s.slot.entrant}, s.slot.others...)[process]
}

// idleAfter is how long a slot must have had no job to count as idle. Between two jobs of a busy queue it is free for less.
const idleAfter = 50 * time.Millisecond

// slots gives jobs their slots, and lends idle ones to work that can wait. A loan ends as soon as a job needs the slot.
type slots struct {
	free chan *slot

	mu sync.Mutex
	// recalls ends each loan, by its slot.
	recalls map[*slot]context.CancelCauseFunc
}

var (
	errRecalled = errors.New("a job needs the slot")
	errNoneIdle = errors.New("no slot is idle")
)

// forJob runs use in a slot, once one is free.
func (p *slots) forJob(ctx context.Context, use func(context.Context, *slot) error) error {
	taken := p.takeOrRecall()
	// A slot that comes back may be lent again before this job has begun to wait for it.
	for again := time.Tick(idleAfter); taken == nil; {
		select {
		case taken = <-p.free:
		case <-again:
			taken = p.takeOrRecall()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	defer func() {
		taken.lastJob = time.Now()
		p.free <- taken
	}()
	return use(ctx, taken)
}

// takeOrRecall returns a free slot. If there is none, it ends one loan.
func (p *slots) takeOrRecall() *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case taken := <-p.free:
		return taken
	default:
	}
	for _, recall := range p.recalls {
		recall(errRecalled)
		break
	}
	return nil
}

// ifIdle runs use in an idle slot, under a context that ends with errRecalled when a job needs that.
func (p *slots) ifIdle(ctx context.Context, use func(context.Context, *slot) error) error {
	ctx, recall := context.WithCancelCause(ctx)
	defer recall(nil)
	lent := p.lend(recall)
	if lent == nil {
		return errNoneIdle
	}
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.recalls, lent)
		p.free <- lent
	}()
	return use(ctx, lent)
}

func (p *slots) lend(recall context.CancelCauseFunc) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	select {
	case lent := <-p.free:
		if time.Since(lent.lastJob) < idleAfter {
			p.free <- lent
			return nil
		}
		p.recalls[lent] = recall
		return lent
	default:
		return nil
	}
}
