package db

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"strings"
	"time"
)

// Time is an instant in a BIGINT column of Unix microseconds. The zero time is stored as 0.
type Time struct{ time.Time }

// At wraps an instant, cut to the precision that is stored.
func At(t time.Time) Time { return Time{t.UTC().Truncate(time.Microsecond)} }

// Now returns the present instant, cut to the precision that is stored.
func Now() Time { return At(time.Now()) }

// Value implements driver.Valuer.
func (t Time) Value() (driver.Value, error) {
	if t.IsZero() {
		return int64(0), nil
	}
	return t.UnixMicro(), nil
}

// Scan implements sql.Scanner. NULL, as an empty MIN or an outer join gives, is the zero time.
func (t *Time) Scan(value any) error {
	var micros sql.NullInt64
	err := micros.Scan(value)
	*t = Time{}
	if micros.Int64 != 0 {
		t.Time = time.UnixMicro(micros.Int64).UTC()
	}
	return err
}

// Ref is an id in a column that may be NULL. Zero stands for NULL.
type Ref int64

// Value implements driver.Valuer.
func (r Ref) Value() (driver.Value, error) {
	return sql.NullInt64{Int64: int64(r), Valid: r != 0}.Value()
}

// Scan implements sql.Scanner.
func (r *Ref) Scan(value any) error {
	var id sql.NullInt64
	err := id.Scan(value)
	*r = Ref(id.Int64)
	return err
}

// JSON is a document in a text column.
type JSON[T any] struct{ V T }

// AsJSON wraps a document as an argument.
func AsJSON[T any](document T) JSON[T] { return JSON[T]{document} }

// Value implements driver.Valuer.
func (j JSON[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(j.V)
	return string(text), err
}

// Scan implements sql.Scanner. NULL is the zero document.
func (j *JSON[T]) Scan(value any) error {
	*j = JSON[T]{}
	var text sql.Null[[]byte]
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal(text.V, &j.V)
}

// Contains returns the argument for `LIKE ? ESCAPE '!'` that finds text anywhere.
func Contains(text string) string {
	return "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(text) + "%"
}

// Unindexed wraps an integer column so that a condition on it cannot use an index. SQLite plans without
// statistics, and of two indexes that fit a query it may take the one that matches far more rows.
// Wrapping that one's column leaves it the other.
func Unindexed(column string) string { return "(" + column + " + 0)" }
