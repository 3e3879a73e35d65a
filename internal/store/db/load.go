package db

import (
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"podium/internal/text/fault"
)

// Load fills a database that has no accounts with what Dump wrote at a schema version, and then
// migrates it. It calls accepted once it knows that it can begin. The rows come whole or not at all.
func Load(
	ctx context.Context, address, dataDir string, version int64, accepted func() error, open func(table string) (io.ReadCloser, error),
) error {
	d, err := connect(ctx, address, dataDir)
	if err != nil {
		return err
	}
	defer d.Close()
	if err := d.refuseNewer(version); err != nil {
		return err
	}
	if err := d.clear(ctx); err != nil {
		return err
	}
	if err := accepted(); err != nil {
		return err
	}
	if err := d.migrate(ctx, version); err != nil {
		return err
	}
	tables, err := tablesOf(version)
	if err != nil {
		return err
	}
	err = d.Tx(ctx, func(ctx context.Context) error {
		for _, table := range tables {
			if table == transientTable {
				continue
			}
			if err := d.loadTable(ctx, table, open); err != nil {
				return fmt.Errorf("restoring the table %s: %w", table, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.migrate(ctx, math.MaxInt64)
}

// clear drops the tables that a first start or a failed restore has left, if nobody has used them.
func (d *DB) clear(ctx context.Context) error {
	var present []string
	if err := d.Select(ctx, &present, d.dialect.listTables); err != nil || len(present) == 0 {
		return err
	}
	var inUse bool
	var err error
	if slices.Contains(present, "users") {
		if inUse, err = d.Find(ctx, new(int), "SELECT 1 FROM users LIMIT 1"); err != nil {
			return err
		}
	}
	if inUse || !slices.Contains(present, versionTable) {
		return fault.Conflict("not_empty", "The database is in use already. Restore into an empty one, or into a new --data folder.")
	}
	var version int64
	if err := d.Get(ctx, &version, "SELECT COALESCE(MAX(version_id), 0) FROM "+versionTable); err != nil {
		return err
	}
	// MySQL keeps the tables of a migration that was cut short, so the next version's go too.
	tables, err := tablesOf(version + 1)
	if err != nil {
		return err
	}
	dropped, err := tablesOf(version)
	if err != nil {
		return err
	}
	dropped = slices.DeleteFunc(dropped, func(table string) bool { return slices.Contains(tables, table) })
	tables = append(tables, dropped...)
	for _, table := range slices.Backward(append([]string{versionTable}, tables...)) {
		if err := d.Exec(ctx, "DROP TABLE IF EXISTS "+table); err != nil {
			return err
		}
	}
	return nil
}

func (d *DB) loadTable(ctx context.Context, table string, open func(string) (io.ReadCloser, error)) error {
	from, err := open(table)
	if err != nil {
		return err
	}
	defer from.Close()
	lines := json.NewDecoder(from)
	lines.UseNumber()
	var names []string
	if err := lines.Decode(&names); err != nil {
		return err
	}
	columns, err := d.columnsOf(ctx, table, names)
	if err != nil {
		return err
	}
	// A migration may have put rows of its own here.
	if err := d.Exec(ctx, "DELETE FROM "+table); err != nil {
		return err
	}
	// A batch stays far below MySQL's limit on a packet, unless one row is large.
	const batchBytes = 256 << 10
	for ended := false; !ended; {
		var rows [][]any
		for start := lines.InputOffset(); lines.InputOffset()-start < batchBytes; {
			row, err := loadedRow(lines, columns)
			ended = errors.Is(err, io.EOF)
			if ended {
				break
			} else if err != nil {
				return err
			}
			rows = append(rows, row)
		}
		if err := d.InsertRows(ctx, table+" ("+strings.Join(names, ", ")+")", rows); err != nil {
			return err
		}
	}
	if d.dialect == postgres && slices.Contains(names, "id") {
		// The other databases move their counters by themselves.
		return d.Exec(ctx, "SELECT setval(pg_get_serial_sequence(?, 'id'), MAX(id)) FROM "+table, table)
	}
	return nil
}

// columnsOf returns a table's columns, which must be the named ones. That keeps a dump's text out of the SQL.
func (d *DB) columnsOf(ctx context.Context, table string, names []string) ([]*sql.ColumnType, error) {
	rows, err := d.forReading(ctx).QueryContext(ctx, "SELECT * FROM "+table+" WHERE 1 = 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err == nil && !slices.EqualFunc(columns, names, func(column *sql.ColumnType, name string) bool { return column.Name() == name }) {
		err = errors.New("its columns are not those of its schema version")
	}
	return columns, errors.Join(err, rows.Err())
}

func loadedRow(lines *json.Decoder, columns []*sql.ColumnType) (row []any, err error) {
	if err := lines.Decode(&row); err != nil {
		return nil, err
	}
	if len(row) != len(columns) {
		return nil, fmt.Errorf("a row has %d values for %d columns", len(row), len(columns))
	}
	for i := 0; i < len(row) && err == nil; i++ {
		switch value := row[i].(type) {
		case string:
			if holdsBytes(columns[i]) {
				row[i], err = base64.StdEncoding.DecodeString(value)
			}
		case json.Number:
			if columns[i].DatabaseTypeName() == "BOOL" {
				row[i] = value != "0"
			} else if row[i], err = value.Int64(); err != nil {
				row[i], err = value.Float64()
			}
		}
	}
	return row, err
}
