// Package sheet reads tables as people save them, in CSV or xlsx, and writes tables in which no
// text can become a formula. It knows nothing of what the columns mean.
package sheet

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"podium/internal/format/tree"
	"podium/internal/text/fault"
)

// The limits on a table that is read.
const (
	MaxBytes = 32 << 20
	MaxRows  = 200_000
	// maxTitleRows is how many rows that are not empty may stand above the header.
	maxTitleRows = 20
)

var (
	// rounded is what a spreadsheet makes of a long number, such as a student's, with digits lost.
	rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)
	// guarded is the formula with which exports keep leading zeros.
	guarded = regexp.MustCompile(`^="([^"]*)"$`)
	// remark is what follows a column's name in a template, as in "Email (optional)".
	remark = regexp.MustCompile(`\(.*\)\s*$`)
)

// Column is one that the caller wants. Its header may be its name or an alias, in any letter case
// and with any spaces and punctuation. Of two headers that match, the one listed first here wins.
type Column struct {
	Name    string
	Aliases []string
	// Required means that the header must have it. A row may still leave it empty.
	Required bool
}

func namesOf(columns []Column) (names []string) {
	for _, column := range columns {
		names = append(names, column.Name)
	}
	return names
}

// Row is a row that has text in one of the wanted columns.
type Row struct {
	// Line is the line of the file, or the row of the spreadsheet, from 1.
	Line int
	// Values holds text without the blanks around it, by Column.Name.
	Values map[string]string
}

// record is a row before its header is known.
type record struct {
	line  int
	cells []string
}

type records = iter.Seq2[record, error]

// Options says how a table is read.
type Options struct {
	Charset string `query:"charset" doc:"The encoding of a file that is not Unicode. The content type may name it too."`
	Columns string `query:"columns" doc:"What each column of a table holds, in order and with commas between; nothing for one to ignore."`
}

// Read reads a CSV or xlsx file, told apart by content, and says what it took each column for. A CSV
// file that is not Unicode, and whose encoding is not named, is refused with the code "charset_needed".
func Read(from io.Reader, options Options, columns []Column) ([]Row, []Heading, error) {
	found, err := open(from, options, columns)
	if err != nil {
		return nil, nil, err
	}
	defer found.close()
	rows, err := found.collect(columns)
	return rows, found.headings(columns), err
}

// Survey returns what Read would take each column for, also where it would then refuse the table.
func Survey(from io.Reader, options Options, columns []Column) (Layout, error) {
	found, err := open(from, options, columns)
	if err != nil {
		return Layout{}, err
	}
	defer found.close()
	return Layout{Columns: found.headings(columns), Uses: namesOf(columns)}, nil
}

// source is a table whose header has been found.
type source struct {
	header
	rows  records
	close func()
}

func open(from io.Reader, options Options, columns []Column) (found source, err error) {
	content, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	switch {
	case err != nil:
	case len(content) > MaxBytes:
		err = fault.TooLarge("table_too_large", "The table is past the limit of %d MiB. Split it.", MaxBytes>>20)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		found, err = openXLSX(content, columns)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		err = fault.Invalid("unreadable_table", "The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV, without one.")
	default:
		if err = tree.RefuseOtherArchive(bytes.NewReader(content)); err == nil {
			found, err = openCSV(content, options.Charset, columns)
		}
	}
	if err != nil || options.Columns == "" {
		return found, err
	}
	if err := found.choose(strings.Split(options.Columns, ","), columns); err != nil {
		found.close()
		return source{}, err
	}
	return found, nil
}

func clean(cell string) string {
	cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' })
	if strings.HasPrefix(cell, "=") {
		cell = guarded.ReplaceAllString(cell, "$1")
	}
	return norm.NFC.String(cell)
}

// collect returns the rows beneath the header.
func (h source) collect(columns []Column) ([]Row, error) {
	switch {
	case len(h.position) == 0:
		return nil, fault.Invalid("missing_column", "The table has no header. Put a row above the data that names its columns: %s.",
			strings.Join(namesOf(columns), ", "))
	case len(h.missing) > 0:
		return nil, fault.Invalid("missing_column", "The header on line %d lacks the column %s. Add it.", h.line, strings.Join(h.missing, ", "))
	case h.repeated != "":
		return nil, fault.Invalid("repeated_column", "The header on line %d has the column %s twice. Remove one.", h.line, h.repeated)
	}
	var collected []Row
	for row, err := range h.rows {
		if err != nil {
			return nil, err
		}
		// Lists that were pasted together repeat their header.
		if row.line <= h.line || slices.Equal(row.cells, h.cells) {
			continue
		}
		values, err := h.values(row)
		if err != nil {
			return nil, err
		}
		if values != nil {
			collected = append(collected, Row{Line: row.line, Values: values})
		}
		if len(collected) > MaxRows {
			return nil, fault.TooLarge("table_too_large", "The table has more than the limit of %d rows. Split it.", MaxRows)
		}
	}
	return collected, nil
}

// values returns nil for a row with nothing in the wanted columns.
func (h header) values(row record) (map[string]string, error) {
	values, empty := make(map[string]string, len(h.position)), true
	for name, i := range h.position {
		values[name] = ""
		if i < len(row.cells) {
			values[name] = clean(row.cells[i])
		}
		if rounded.MatchString(values[name]) {
			return nil, fault.Invalid("rounded_number",
				"Line %d has %s, which a spreadsheet made of a long number. Format that column as text and enter it again.", row.line, values[name])
		}
		empty = empty && values[name] == ""
	}
	if empty {
		return nil, nil
	}
	return values, nil
}
