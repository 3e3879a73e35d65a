// Package ledger stores each contest's numbered, gapless list of entries, and is the lock under
// which a contest changes. It does not know what an entry means.
package ledger

import (
	"context"
	"database/sql"
	"fmt"
	"sync"

	"github.com/jmoiron/sqlx"

	"podium/internal/model/event"
	"podium/internal/store/bus"
	"podium/internal/store/db"
)

// Ledger reads and writes the ledgers of all contests.
type Ledger struct {
	db  *db.DB
	bus *bus.Bus

	mu sync.Mutex
	// waiting has a key for each contest whose writer is running, and holds the writes behind it.
	waiting   map[int64][]*request
	followers []func(contestID int64, entries []event.Entry)
}

// New returns the ledgers in a database.
func New(database *db.DB, messages *bus.Bus) *Ledger {
	return &Ledger{db: database, bus: messages, waiting: map[int64][]*request{}}
}

// Create begins a contest's ledger, in the transaction that creates the contest.
func (l *Ledger) Create(ctx context.Context, contestID int64) error {
	return l.db.Exec(ctx, "INSERT INTO ledger_counters (contest_id, last_seq) VALUES (?, 0)", contestID)
}

// Delete removes a contest's ledger, in the transaction that holds its lock and deletes the contest.
func (l *Ledger) Delete(ctx context.Context, contestID int64) error {
	return l.db.ExecEach(ctx,
		[]string{"DELETE FROM ledger_entries WHERE contest_id = ?", "DELETE FROM ledger_counters WHERE contest_id = ?"}, contestID)
}

// Follow calls follower with the entries of each commit that this process makes, before the write
// is acknowledged. Two commits may be reported in either order, and those of other processes not
// at all, so a follower checks Seq and fills a gap with Read.
func (l *Ledger) Follow(follower func(contestID int64, entries []event.Entry)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.followers = append(l.followers, follower)
}

const grownTopic = "ledger/grown"

// Watch calls watcher after each commit of any node, with the number of its last entry. It must
// not block. What it misses is made known under bus.MissedTopic.
func (l *Ledger) Watch(watcher func(contestID, last int64)) {
	l.bus.Subscribe(grownTopic, func(message string) {
		var contestID, last int64
		if _, err := fmt.Sscan(message, &contestID, &last); err == nil {
			watcher(contestID, last)
		}
	})
}

// LengthRows is the view through which other packages' queries read the number of each contest's last entry.
const LengthRows = "(SELECT contest_id, last_seq FROM ledger_counters)"

// Last returns the number of a contest's last entry.
func (l *Ledger) Last(ctx context.Context, contestID int64) (seq int64, err error) {
	err = l.db.Get(ctx, &seq, "SELECT last_seq FROM ledger_counters WHERE contest_id = ?", contestID)
	return seq, err
}

// Read visits, in order, a contest's entries that are numbered above after. It holds a connection
// meanwhile, so visit must not wait for anything slow.
func (l *Ledger) Read(ctx context.Context, contestID, after int64, visit func(event.Entry)) error {
	var (
		entry  event.Entry
		format int
		detail sql.RawBytes
	)
	columns := []any{
		&entry.Seq, &format, &entry.Kind, &entry.At, &entry.Submission, &entry.Entrant, &entry.Task,
		&entry.Generation, &entry.Verdict, &entry.Score, &detail,
	}
	err := l.db.Each(ctx, func(rows *sqlx.Rows) (err error) {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if entry.Detail, err = event.DecodeDetail(format, detail); err == nil {
			visit(entry)
		}
		return err
	}, `SELECT seq, format, kind, happened_at, submission_id, entrant_id, task_id, generation, verdict, score, detail
		FROM ledger_entries WHERE contest_id = ? AND seq > ? ORDER BY seq`, contestID, after)
	if err != nil {
		return fmt.Errorf("reading the ledger of contest %d: %w", contestID, err)
	}
	return nil
}

// lock takes a contest's counter until the transaction in ctx ends, and returns its value. A
// transaction of SQLite holds the whole database, so there the counter is left to advance.
func (l *Ledger) lock(ctx context.Context, contestID int64) (last int64, err error) {
	if l.db.Shared() {
		err = l.db.Get(ctx, &last, "SELECT last_seq FROM ledger_counters WHERE contest_id = ?"+l.db.ForUpdate(), contestID)
	}
	if err != nil {
		return 0, fmt.Errorf("locking the ledger of contest %d: %w", contestID, err)
	}
	return last, nil
}

// advance takes so many numbers from a counter that lock has returned, and returns the one before them.
func (l *Ledger) advance(ctx context.Context, contestID, locked int64, count int) (last int64, err error) {
	const update = "UPDATE ledger_counters SET last_seq = last_seq + ? WHERE contest_id = ?"
	if l.db.Shared() {
		return locked, l.db.Exec(ctx, update, count, contestID)
	}
	err = l.db.ExecReturning(ctx, &last, update+" RETURNING last_seq - ?", count, contestID, count)
	return last, err
}

// store numbers entries and inserts them, under the contest's lock.
func (l *Ledger) store(ctx context.Context, contestID, locked int64, entries []event.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	last, err := l.advance(ctx, contestID, locked, len(entries))
	if err != nil {
		return fmt.Errorf("numbering entries of contest %d: %w", contestID, err)
	}
	rows := make([][]any, len(entries))
	for i := range entries {
		e := &entries[i]
		e.Seq = last + int64(i) + 1
		detail, err := event.EncodeDetail(e.Detail)
		if err != nil {
			return err
		}
		rows[i] = []any{
			contestID, e.Seq, event.FormatVersion, int64(e.Kind), e.At, e.Submission, e.Entrant, e.Task,
			e.Generation, int64(e.Verdict), int64(e.Score), sql.NullString{String: string(detail), Valid: detail != nil},
		}
	}
	const target = `ledger_entries (contest_id, seq, format, kind, happened_at, submission_id, entrant_id, task_id,
		generation, verdict, score, detail)`
	if err := l.db.InsertRows(ctx, target, rows); err != nil {
		return err
	}
	db.AfterCommit(ctx, func() {
		l.mu.Lock()
		followers := l.followers
		l.mu.Unlock()
		for _, follower := range followers {
			follower(contestID, entries)
		}
	})
	l.bus.Announce(ctx, grownTopic, fmt.Sprint(contestID, last+int64(len(entries))))
	return nil
}
