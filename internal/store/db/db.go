// Package db talks to SQLite, MySQL (or MariaDB) and PostgreSQL through one dialect of SQL: question
// marks for arguments, times as microseconds, and documents as JSON text. It owns connections,
// transactions and migrations, and knows what no table means.
//
// A transaction travels in the context. Every query made with that context joins it, so a function
// need not know whether its caller has begun one.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/jmoiron/sqlx"

	"podium/internal/text/fault"
)

// ErrNoRows is what Get returns when nothing matches.
var ErrNoRows = sql.ErrNoRows

// DB is an open, migrated database.
type DB struct {
	dialect *dialect
	// On the servers these are one pool. SQLite has one writer beside its readers.
	reader, writer *sqlx.DB
	// purger is nil on the servers. On SQLite it connects only for PurgeLog.
	purger        *sqlx.DB
	reads, writes atomic.Int64
}

// Close closes every connection.
func (d *DB) Close() (err error) {
	if d.purger != nil {
		err = d.purger.Close()
	}
	return errors.Join(err, d.reader.Close(), d.writer.Close())
}

// PurgeLog empties SQLite's write-ahead log, which holds pages as they were before an erasure. Writers wait meanwhile, so it
// gives up after a moment if a reader, such as a backup, still needs those pages. A server's logs are its operator's business.
func (d *DB) PurgeLog(ctx context.Context) (done bool, err error) {
	var busy bool
	if d.purger != nil {
		err = d.purger.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	}
	return !busy && err == nil, err
}

// Ping reports whether the database answers.
func (d *DB) Ping(ctx context.Context) error { return d.reader.PingContext(ctx) }

// Shared reports whether this is a server's database, which several nodes can use.
func (d *DB) Shared() bool { return d.dialect != sqlite }

// Queries returns how many reading and writing statements have been run.
func (d *DB) Queries() (reads, writes int64) { return d.reads.Load(), d.writes.Load() }

// Get scans one row into a struct or a single value. An argument that is a slice, other than of
// bytes, fills an IN list, here and in every other method.
func (d *DB) Get(ctx context.Context, into any, query string, args ...any) error {
	query, args, err := d.prepare(ctx, query, args)
	if err != nil {
		return err
	}
	return noteFailure(ctx, sqlx.GetContext(ctx, d.forReading(ctx), into, query, args...))
}

// Find is Get for a row that may well be absent.
func (d *DB) Find(ctx context.Context, into any, query string, args ...any) (found bool, err error) {
	err = d.Get(ctx, into, query, args...)
	if errors.Is(err, ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Select scans all rows into a slice.
func (d *DB) Select(ctx context.Context, into any, query string, args ...any) error {
	query, args, err := d.prepare(ctx, query, args)
	if err != nil {
		return err
	}
	return noteFailure(ctx, sqlx.SelectContext(ctx, d.forReading(ctx), into, query, args...))
}

// Each visits rows one by one. Inside a transaction, visit must make no query of its own.
func (d *DB) Each(ctx context.Context, visit func(*sqlx.Rows) error, query string, args ...any) error {
	query, args, err := d.prepare(ctx, query, args)
	if err != nil {
		return err
	}
	rows, err := d.forReading(ctx).QueryxContext(ctx, query, args...)
	if err != nil {
		return noteFailure(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return noteFailure(ctx, rows.Err())
}

// Exec runs a statement that writes.
func (d *DB) Exec(ctx context.Context, query string, args ...any) error {
	_, err := d.exec(ctx, query, args)
	return err
}

// Update runs a statement and reports whether it matched any row, changed or not.
func (d *DB) Update(ctx context.Context, query string, args ...any) (matched bool, err error) {
	result, err := d.exec(ctx, query, args)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

// Insert runs an INSERT of one row and returns the row's id.
func (d *DB) Insert(ctx context.Context, query string, args ...any) (id int64, err error) {
	if d.dialect != postgres {
		result, err := d.exec(ctx, query, args)
		if err != nil {
			return 0, err
		}
		return result.LastInsertId()
	}
	err = d.ExecReturning(ctx, &id, query+" RETURNING id", args...)
	return id, err
}

// ExecReturning is Get for a write with a RETURNING clause, which MySQL lacks.
func (d *DB) ExecReturning(ctx context.Context, into any, query string, args ...any) error {
	query, args, err := d.prepare(ctx, query, args)
	if err != nil {
		return err
	}
	return noteFailure(ctx, sqlx.GetContext(ctx, d.forWriting(ctx), into, query, args...))
}

// InsertRows adds rows with as few statements as it can. The target reads "table (a, b)".
func (d *DB) InsertRows(ctx context.Context, target string, rows [][]any) error {
	_, err := d.insertRows(ctx, "INSERT INTO %s", target, rows)
	return err
}

// InsertNewRows is InsertRows for rows whose key may be taken. It skips those, and counts the others.
// The rows must be valid, since MySQL lets their other faults pass too.
func (d *DB) InsertNewRows(ctx context.Context, target string, rows [][]any) (added int, err error) {
	return d.insertRows(ctx, d.dialect.insertNew, target, rows)
}

func (d *DB) insertRows(ctx context.Context, form, target string, rows [][]any) (added int, err error) {
	for some := range slices.Chunk(rows, d.dialect.rowsPerInsert) {
		tuples := strings.Repeat(", (?"+strings.Repeat(", ?", len(some[0])-1)+")", len(some))
		result, err := d.exec(ctx, fmt.Sprintf(form, target+" VALUES "+tuples[2:]), slices.Concat(some...))
		if err != nil {
			return added, err
		}
		count, err := result.RowsAffected()
		added += int(count)
		if err != nil {
			return added, err
		}
	}
	return added, nil
}

// ForUpdate is the clause that locks a SELECT's rows until the transaction ends. It is empty for
// SQLite, where a transaction holds the whole database.
func (d *DB) ForUpdate() string { return d.dialect.forUpdate }

// IsDuplicate reports whether err is the violation of a unique index. On PostgreSQL that has
// aborted the transaction.
func (d *DB) IsDuplicate(err error) bool { return err != nil && d.dialect.isDuplicate(err) }

func (d *DB) exec(ctx context.Context, query string, args []any) (sql.Result, error) {
	query, args, err := d.prepare(ctx, query, args)
	if err != nil {
		return nil, err
	}
	result, err := d.forWriting(ctx).ExecContext(ctx, query, args...)
	return result, noteFailure(ctx, err)
}

func (d *DB) forReading(ctx context.Context) sqlx.QueryerContext {
	d.reads.Add(1)
	if open := txOf(ctx); open != nil {
		return open.tx
	}
	return d.reader
}

func (d *DB) forWriting(ctx context.Context) sqlx.ExtContext {
	d.writes.Add(1)
	if open := txOf(ctx); open != nil {
		open.writes++
		return open.tx
	}
	return d.writer
}

func (d *DB) prepare(ctx context.Context, query string, args []any) (string, []any, error) {
	if open := txOf(ctx); open != nil && open.deadlock != nil {
		return "", nil, open.deadlock
	}
	for _, arg := range args {
		// PostgreSQL fails on such text and the others store it, so it is refused for all alike.
		if text, ok := arg.(string); ok && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
			return "", nil, fault.Invalid("invalid_text", "Text must be UTF-8 and cannot hold a NUL character.")
		}
	}
	if strings.Contains(query, "IN (?)") {
		var err error
		if query, args, err = sqlx.In(query, args...); err != nil {
			return "", nil, fmt.Errorf("filling an IN list: %w", err)
		}
	}
	return sqlx.Rebind(d.dialect.placeholders, query), args, nil
}

// ExecEach runs statements that take the same arguments, up to the first that fails.
func (d *DB) ExecEach(ctx context.Context, statements []string, args ...any) error {
	for _, statement := range statements {
		if err := d.Exec(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}
