package db

import (
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jmoiron/sqlx"
)

// A dumped table is lines of JSON that are the same from every database: first the names of the
// columns, then one array for each row. Truth is 1, and bytes are in base64.

var tableStatement = regexp.MustCompile(`(?m)^(CREATE|DROP) TABLE (\w+)`)

// tablesOf lists the tables of a schema version, each after those that it refers to.
func tablesOf(version int64) (tables []string, _ error) {
	files, err := sqlite.migrations()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		number, _, _ := strings.Cut(name, "_")
		if added, _ := strconv.ParseInt(number, 10, 64); added <= version {
			for _, match := range tableStatement.FindAllStringSubmatch(string(files[name].Data), -1) {
				if verb, table := match[1], match[2]; verb == "CREATE" {
					tables = append(tables, table)
				} else {
					tables = slices.DeleteFunc(tables, func(other string) bool { return other == table })
				}
			}
		}
	}
	return tables, err
}

// transientTable holds nothing that a restored site needs.
const transientTable = "bus_messages"

func holdsBytes(column *sql.ColumnType) bool {
	return column.DatabaseTypeName() == "BYTEA" || strings.HasSuffix(column.DatabaseTypeName(), "BLOB")
}

// Dump writes every table as it was at one moment, while others go on writing, and returns the
// schema's version. It migrates nothing, so a newer build can back up before an upgrade.
func Dump(ctx context.Context, address, dataDir string, create func(table string) (io.Writer, error)) (version int64, err error) {
	if err := RefuseIfAbsent(address, dataDir); err != nil {
		return 0, err
	}
	d, err := connect(ctx, address, dataDir)
	if err != nil {
		return 0, err
	}
	defer d.Close()
	options := &sql.TxOptions{ReadOnly: true}
	if d.Shared() {
		options.Isolation = sql.LevelRepeatableRead
	}
	snapshot, err := d.reader.BeginTxx(ctx, options)
	if err != nil {
		return 0, err
	}
	defer snapshot.Rollback() //nolint:errcheck // It has written nothing.
	if err := snapshot.GetContext(ctx, &version, "SELECT MAX(version_id) FROM "+versionTable); err != nil {
		return 0, fmt.Errorf("the database holds no site: %w", err)
	}
	if err := d.refuseNewer(version); err != nil {
		return 0, err
	}
	tables, err := tablesOf(version)
	for _, table := range tables {
		if err == nil && table != transientTable {
			err = dumpTable(ctx, snapshot, table, create)
		}
	}
	return version, err
}

func dumpTable(ctx context.Context, snapshot *sqlx.Tx, table string, create func(string) (io.Writer, error)) error {
	to, err := create(table)
	if err != nil {
		return err
	}
	// The first column is the id where there is one, so a row follows any that it refers to.
	rows, err := snapshot.QueryxContext(ctx, "SELECT * FROM "+table+" ORDER BY 1")
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names, _ := rows.Columns() // It fails only where ColumnTypes does.
	lines := json.NewEncoder(to)
	for err = lines.Encode(names); err == nil && rows.Next(); {
		var row []any
		if row, err = rows.SliceScan(); err == nil {
			for i, value := range row {
				row[i] = dumped(value, columns[i])
			}
			err = lines.Encode(row)
		}
	}
	return errors.Join(err, rows.Err())
}

func dumped(value any, column *sql.ColumnType) any {
	switch value := value.(type) {
	case bool:
		return map[bool]int{true: 1}[value]
	case string:
		return dumped([]byte(value), column)
	case []byte:
		if holdsBytes(column) {
			return base64.StdEncoding.EncodeToString(value)
		}
		return string(value)
	}
	return value
}
