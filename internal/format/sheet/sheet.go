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

// Read reads a CSV or xlsx file, told apart by content. charset names the encoding of a CSV file
// that is not Unicode; without it such a file is refused with the code "charset_needed".
func Read(from io.Reader, charset string, columns []Column) ([]Row, error) {
	content, err := io.ReadAll(io.LimitReader(from, MaxBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(content) > MaxBytes:
		return nil, fault.TooLarge("table_too_large", "The table is past the limit of %d MiB. Split it.", MaxBytes>>20)
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return readXLSX(content, columns)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return nil, fault.Invalid("unreadable_table",
			"The file is an old .xls workbook, or has a password. Save it as .xlsx or CSV, without one.")
	}
	return readCSV(content, charset, columns)
}

// header is a row taken as the names of the columns.
type header struct {
	record
	// position holds the cell of each column that was found.
	position map[string]int
	missing  []string
	repeated string
}

func headerKey(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, remark.ReplaceAllString(norm.NFKC.String(text), ""))
}

func asHeader(row record, columns []Column) header {
	h := header{record: row, position: map[string]int{}}
	keys := make([]string, len(row.cells))
	for i, cell := range row.cells {
		keys[i] = headerKey(cell)
	}
	for _, column := range columns {
		found := slices.ContainsFunc(append([]string{column.Name}, column.Aliases...), func(name string) bool {
			i := slices.Index(keys, headerKey(name))
			if i >= 0 {
				h.position[column.Name] = i
				if slices.Contains(keys[i+1:], keys[i]) {
					h.repeated = row.cells[i]
				}
			}
			return i >= 0
		})
		if !found && column.Required {
			h.missing = append(h.missing, column.Name)
		}
	}
	return h
}

// fit orders candidates: first those with every required column, then by how many they have.
func (h header) fit() int {
	if len(h.position) > 0 && len(h.missing) == 0 {
		return 1<<16 + len(h.position)
	}
	return len(h.position)
}

// findHeader returns the row near the top that is most like a header.
func findHeader(rows records, columns []Column) header {
	best, seen := asHeader(record{}, columns), 0
	for row, err := range rows {
		if err != nil || seen > maxTitleRows {
			break
		}
		if !slices.ContainsFunc(row.cells, func(cell string) bool { return clean(cell) != "" }) {
			continue
		}
		if candidate := asHeader(row, columns); candidate.fit() > best.fit() {
			best = candidate
		}
		seen++
	}
	return best
}

func clean(cell string) string {
	cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' })
	if strings.HasPrefix(cell, "=") {
		cell = guarded.ReplaceAllString(cell, "$1")
	}
	return norm.NFC.String(cell)
}

// collect returns the rows beneath the header.
func (h header) collect(rows records, columns []Column) ([]Row, error) {
	switch {
	case len(h.position) == 0:
		var names []string
		for _, column := range columns {
			names = append(names, column.Name)
		}
		return nil, fault.Invalid("missing_column", "The table has no header. Put a row above the data that names its columns: %s.",
			strings.Join(names, ", "))
	case len(h.missing) > 0:
		return nil, fault.Invalid("missing_column", "The header on line %d lacks the column %s. Add it.", h.line, strings.Join(h.missing, ", "))
	case h.repeated != "":
		return nil, fault.Invalid("repeated_column", "The header on line %d has the column %s twice. Remove one.", h.line, h.repeated)
	}
	var collected []Row
	for row, err := range rows {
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
