package ledger

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"podium/internal/model/event"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

const (
	// groupLimit bounds how many writes share one commit, and so how long the first of them waits.
	groupLimit = 128
	// waitingLimit bounds the writes that wait for one contest.
	waitingLimit = 10_000
)

// Change checks and makes one change to a contest, and returns the entries that record it. It runs
// under the contest's lock, in the transaction that ctx carries, and sees every earlier change.
//
// It may be run again after a rollback, so its only other effects are setting variables and
// db.AfterCommit. It must not call Write. Refusing before the first write is cheapest.
type Change func(ctx context.Context) ([]event.Entry, error)

type request struct {
	change Change
	caller context.Context
	err    error
	done   chan struct{}
}

// Write makes a change and appends its entries, and returns once both are on disk. Writes that
// wait for the same contest share one commit, and the failure of one never fails another.
//
// If ctx carries a transaction, the change is made in that. Such a transaction must lock its
// contests in the order of their ids, and before any of their rows.
func (l *Ledger) Write(ctx context.Context, contestID int64, change Change) error {
	if db.InTx(ctx) {
		locked, err := l.lock(ctx, contestID)
		if err != nil {
			return err
		}
		entries, err := change(ctx)
		if err != nil {
			return err
		}
		return l.store(ctx, contestID, locked, entries)
	}

	mine := &request{change: change, caller: ctx, done: make(chan struct{})}
	l.mu.Lock()
	queue, running := l.waiting[contestID]
	if len(queue) >= waitingLimit {
		l.mu.Unlock()
		return fault.Unavailable("overloaded", "The server is too busy to store this. Nothing was changed; try again.")
	}
	l.waiting[contestID] = append(queue, mine)
	l.mu.Unlock()
	if !running {
		go l.drain(contestID)
	}
	<-mine.done
	return mine.err
}

// Append writes entries that need no check and no other row.
func (l *Ledger) Append(ctx context.Context, contestID int64, entries ...event.Entry) error {
	return l.Write(ctx, contestID, func(context.Context) ([]event.Entry, error) { return entries, nil })
}

// drain commits a contest's waiting writes, group by group, until there are none.
func (l *Ledger) drain(contestID int64) {
	for {
		l.mu.Lock()
		queue := l.waiting[contestID]
		if len(queue) == 0 {
			delete(l.waiting, contestID)
			l.mu.Unlock()
			return
		}
		count := min(len(queue), groupLimit)
		group := slices.Clone(queue[:count])
		l.waiting[contestID] = queue[count:]
		l.mu.Unlock()
		l.commit(contestID, group)
	}
}

// commit answers every request of a group. One that spoils the transaction is answered alone, and
// the rest are tried again without it.
func (l *Ledger) commit(contestID int64, group []*request) {
	for len(group) > 0 {
		spoiler, err := l.attempt(contestID, group)
		if spoiler >= 0 {
			close(group[spoiler].done)
			group = slices.Delete(group, spoiler, spoiler+1)
			continue
		}
		for _, request := range group {
			// A refusal may rest on another's change in this group, so it stands only if that does.
			if err != nil {
				request.err = err
			}
			close(request.done)
		}
		return
	}
}

// attempt runs a group in one transaction. It returns the index of a request that failed after
// writing, or -1.
func (l *Ledger) attempt(contestID int64, group []*request) (spoiler int, err error) {
	// A database that has stopped answering must not hold the contest's writers for ever.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	spoiler = -1
	err = l.db.Tx(ctx, func(ctx context.Context) error {
		// A deadlock, after which this runs again, was no request's fault.
		spoiler = -1
		locked, err := l.lock(ctx, contestID)
		if err != nil {
			return err
		}
		var all []event.Entry
		for i, request := range group {
			if request.err = request.caller.Err(); request.err != nil {
				continue
			}
			before := db.Writes(ctx)
			entries, err := request.run(ctx)
			request.err = err
			if err == nil {
				all = append(all, entries...)
			} else if fault.As(err) == nil || db.Writes(ctx) != before {
				spoiler = i
				return err
			}
		}
		return l.store(ctx, contestID, locked, all)
	})
	return spoiler, err
}

// run makes the change. It is on the writer's goroutine, where a panic would end the whole server
// instead of one request.
func (r *request) run(ctx context.Context) (entries []event.Entry, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a ledger write: %v\n%s", cause, debug.Stack())
		}
	}()
	return r.change(ctx)
}
