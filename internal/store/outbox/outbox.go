// Package outbox carries messages to other systems. One is stored in the transaction of the change that causes it, and is
// tried until it arrives or is refused, by one node at a time. After a crash it may arrive twice.
//
// A message names its subject and holds no name or address: its sender looks those up, and so also sees whether it is still
// true. The package does not know what a message means.
package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"podium/internal/store/bus"
	"podium/internal/store/db"
)

// Kind names the sender of a message. It is stored.
type Kind string

// State says what has become of a message.
type State string

// The states.
const (
	Waiting State = "waiting"
	Sent    State = "sent"
	Refused State = "refused"
)

// Message is one thing to send.
type Message struct {
	// Key names what the message is about. It takes the place of earlier ones with that key, or follows one that is under way.
	Key string `db:"message_key"`
	// Batch names the messages that are shown together. They have one receiver, so after a failure they all rest.
	Batch  string `db:"batch"`
	UserID int64  `db:"user_id"`
	// Document is whatever else the sender needs. It is not kept once the message is sent or refused.
	Document string `db:"document"`
}

// Sender sends one message. A refusal of the kind Unavailable or TooFast has it tried again, as has a failure of Podium's own.
// Any other refusal is final. People are shown the refusal's text, which is kept.
type Sender func(context.Context, Message) error

// ErrObsolete is a Sender's answer for a message that should no longer be sent. It is deleted.
var ErrObsolete = errors.New("the message is obsolete")

// Outbox holds the messages of a site.
type Outbox struct {
	db      *db.DB
	bus     *bus.Bus
	senders map[Kind]Sender
}

// New returns the outbox in a database.
func New(database *db.DB, messages *bus.Bus) *Outbox {
	return &Outbox{db: database, bus: messages, senders: map[Kind]Sender{}}
}

// SendWith names the sender of a kind. Call it before Run.
func (o *Outbox) SendWith(kind Kind, send Sender) { o.senders[kind] = send }

func (k Kind) topic() string { return "outbox/" + string(k) }

// Put stores messages, in the transaction that ctx carries if there is one.
func (o *Outbox) Put(ctx context.Context, kind Kind, messages ...Message) error {
	if len(messages) == 0 {
		return nil
	}
	return o.db.Tx(ctx, func(ctx context.Context) error {
		now := db.Now()
		for some := range slices.Chunk(messages, 400) {
			keys, rows := make([]string, len(some)), make([][]any, len(some))
			for i, m := range some {
				keys[i], rows[i] = m.Key, []any{string(kind), m.Key, m.Batch, m.UserID, m.Document, string(Waiting), false, 0, "", now, now}
			}
			if err := o.db.Exec(ctx, "DELETE FROM outbox WHERE kind = ? AND message_key IN (?) AND NOT is_leased", string(kind), keys); err != nil {
				return err
			}
			const target = "outbox (kind, message_key, batch, user_id, document, state, is_leased, tries, failure, created_at, due_at)"
			if err := o.db.InsertRows(ctx, target, rows); err != nil {
				return err
			}
		}
		o.bus.Announce(ctx, kind.topic(), "")
		return nil
	})
}

// Status is what has become of a message.
type Status struct {
	State   State   `json:"state" db:"state" enum:"waiting,sent,refused"`
	Failure string  `json:"failure,omitempty" db:"failure" doc:"Why it was refused, or why its last try failed."`
	At      db.Time `json:"at,omitzero" db:"due_at" doc:"When it was sent or refused, or when it is tried next."`
}

// Statuses returns, by user, what has become of the latest message of a batch.
func (o *Outbox) Statuses(ctx context.Context, batch string) (map[int64]*Status, error) {
	var rows []struct {
		UserID int64 `db:"user_id"`
		Status
	}
	err := o.db.Select(ctx, &rows, "SELECT user_id, state, failure, due_at FROM outbox WHERE batch = ? ORDER BY id", batch)
	statuses := make(map[int64]*Status, len(rows))
	for _, row := range rows {
		statuses[row.UserID] = &row.Status
	}
	return statuses, err
}

// Forget deletes the messages of a batch, sent or not.
func (o *Outbox) Forget(ctx context.Context, batch string) error {
	return o.db.Exec(ctx, "DELETE FROM outbox WHERE batch = ?", batch)
}

// Expire deletes the messages of a kind that were sent or refused before a time.
func (o *Outbox) Expire(ctx context.Context, kind Kind, before time.Time) error {
	return o.db.Exec(ctx, "DELETE FROM outbox WHERE kind = ? AND state <> ? AND due_at < ?", string(kind), string(Waiting), db.At(before))
}
