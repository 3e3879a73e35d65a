package outbox

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"podium/internal/store/db"
	"podium/internal/text/fault"
)

const (
	// patience bounds one try, and lease is how long the other nodes then leave its message alone.
	patience, lease = 25 * time.Second, 30 * time.Second
	// grace lets a try finish when the server stops, or the next start would send its message again.
	grace = 3 * time.Second
	// atOnce bounds the messages of one kind that a node has under way.
	atOnce = 4

	shortestPause, longestPause = time.Second, 10 * time.Minute
	// lifetime is how long a message is tried.
	lifetime = 7 * 24 * time.Hour
)

// Run sends until ctx ends. Any number of nodes may run it. While nothing waits it makes no query.
func (o *Outbox) Run(ctx context.Context) {
	if !o.db.Shared() {
		// No other node can hold a lease, so any is left from a crash.
		err := o.db.Exec(ctx, "UPDATE outbox SET is_leased = FALSE, due_at = ? WHERE is_leased", db.Now())
		if err != nil && ctx.Err() == nil {
			slog.Warn("messages that were under way wait for their leases to end", "error", err)
		}
	}
	var kinds sync.WaitGroup
	for kind := range o.senders {
		kinds.Go(func() {
			woken, stop := o.bus.Wakeups(kind.topic())
			defer stop()
			Attend(ctx, "sending "+string(kind), woken, func() (time.Time, error) { return o.sendDue(ctx, kind) })
		})
	}
	kinds.Wait()
}

// Attend does work now, whenever it is woken, and at the time that work last returned, until ctx ends. A zero time is never.
func Attend(ctx context.Context, what string, woken <-chan struct{}, work func() (next time.Time, _ error)) {
	for ctx.Err() == nil {
		next, err := work()
		if err != nil && ctx.Err() == nil {
			slog.Error(what+" failed; trying again", "error", err)
			next = time.Now().Add(5 * time.Second)
		}
		var due <-chan time.Time
		if !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-woken:
		case <-due:
		}
	}
}

type stored struct {
	Message
	ID        int64   `db:"id"`
	Tries     int     `db:"tries"`
	CreatedAt db.Time `db:"created_at"`
}

// firstInLine finds the waiting messages of a kind that no earlier one of their key is ahead of.
const firstInLine = ` FROM outbox o WHERE kind = ? AND state = 'waiting' AND NOT EXISTS
	(SELECT 1 FROM outbox e WHERE e.kind = o.kind AND e.message_key = o.message_key AND e.id < o.id AND e.state = 'waiting') `

// sendDue tries some of the messages that are due, and returns when the next is.
func (o *Outbox) sendDue(ctx context.Context, kind Kind) (time.Time, error) {
	var due []stored
	// Those with the fewest tries go first, so one that keeps failing cannot hold up its batch.
	err := o.db.Select(ctx, &due, "SELECT id, message_key, batch, user_id, document, tries, created_at"+firstInLine+
		"AND due_at <= ? ORDER BY tries, id LIMIT ?", string(kind), db.Now(), atOnce)
	if err != nil {
		return time.Time{}, err
	}
	if len(due) == 0 {
		var next db.Time
		err := o.db.Get(ctx, &next, "SELECT MIN(due_at)"+firstInLine, string(kind))
		return next.Time, err
	}
	var tries errgroup.Group
	for _, message := range due {
		tries.Go(func() error { return o.try(ctx, kind, message) })
	}
	return time.Now(), tries.Wait()
}

func (o *Outbox) try(running context.Context, kind Kind, message stored) error {
	ctx := context.WithoutCancel(running)
	leased, err := o.db.Update(ctx, "UPDATE outbox SET tries = tries + 1, is_leased = TRUE, due_at = ? WHERE id = ? AND tries = ?",
		db.At(time.Now().Add(lease)), message.ID, message.Tries)
	if !leased {
		return err
	}
	sending, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer context.AfterFunc(running, func() { time.AfterFunc(grace, cancel) })()
	return o.record(ctx, kind, message, o.senders[kind](sending, message.Message))
}

var errOwnFailure = fault.Unavailable("server_error", "The server could not send it. Its log has the cause.")

// record stores how a try has ended, unless another node has taken the message over.
func (o *Outbox) record(ctx context.Context, kind Kind, message stored, outcome error) error {
	const (
		stillMine = " WHERE id = ? AND tries = ?"
		finish    = "UPDATE outbox SET state = ?, failure = ?, due_at = ?, document = '', is_leased = FALSE" + stillMine
	)
	switch {
	case outcome == nil:
		return o.db.Exec(ctx, finish, string(Sent), "", db.Now(), message.ID, message.Tries+1)
	case errors.Is(outcome, ErrObsolete):
		return o.db.Exec(ctx, "DELETE FROM outbox"+stillMine, message.ID, message.Tries+1)
	case fault.As(outcome) == nil:
		slog.Error("sending a message failed", "kind", kind, "error", outcome)
		outcome = errOwnFailure
	}
	refusal, age := fault.As(outcome), time.Since(message.CreatedAt.Time)
	if refusal.Kind != fault.KindUnavailable && refusal.Kind != fault.KindTooFast || age > lifetime {
		return o.db.Exec(ctx, finish, string(Refused), refusal.Error(), db.Now(), message.ID, message.Tries+1)
	}
	next := db.At(time.Now().Add(pause(age, refusal.RetryAfter)))
	return o.db.Tx(ctx, func(ctx context.Context) error {
		err := o.db.Exec(ctx, "UPDATE outbox SET failure = ?, due_at = ?, is_leased = FALSE"+stillMine,
			refusal.Error(), next, message.ID, message.Tries+1)
		if err != nil {
			return err
		}
		return o.db.Exec(ctx, "UPDATE outbox SET failure = ?, due_at = ? WHERE batch = ? AND state = 'waiting' AND NOT is_leased AND due_at <= ?",
			refusal.Error(), next, message.Batch, db.Now())
	})
}

// pause grows with a message's age, so that after an outage it is late by no more than a quarter of that.
func pause(age, asked time.Duration) time.Duration {
	return min(max(shortestPause, age/4, asked), longestPause)
}
