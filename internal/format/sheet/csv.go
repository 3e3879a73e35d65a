package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"podium/internal/text/fault"
)

// maxLineBytes keeps a line of nothing but separators from becoming millions of cells.
const maxLineBytes = 256 << 10

func openCSV(content []byte, charset string, columns []Column) (source, error) {
	text, err := Decode(content, charset)
	if err != nil {
		return source{}, err
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if len(line) > maxLineBytes {
			return source{}, fault.TooLarge("table_too_large", "Line %d is past the limit of %d KiB.", number, maxLineBytes>>10)
		}
	}
	// The separator is the one under which the header makes sense.
	best, separator := asHeader(record{}, columns), ','
	for _, candidate := range ",;\t|，" {
		if h := findHeader(csvRecords(text, candidate, true), columns); h.fit() > best.fit() {
			best, separator = h, candidate
		}
	}
	lenient, err := needsLenience(text, separator)
	if err != nil && (len(best.position) > 0 || len(best.cells) > 1) {
		return source{}, err
	}
	rows := func(yield func(record, error) bool) {
		for row, err := range csvRecords(text, separator, lenient) {
			if extra := row.cells[min(len(best.cells), len(row.cells)):]; row.line > best.line &&
				slices.ContainsFunc(extra, func(cell string) bool { return clean(cell) != "" }) {
				err = fault.Invalid("extra_cells", "Line %d has more cells than the header. Put quotes around a value that contains %q.", row.line,
					string(separator))
			}
			if !yield(row, err) {
				return
			}
		}
	}
	return source{header: best, rows: rows, close: func() {}}, nil
}

// Decode returns a file as text with plain line ends. It lets a byte order mark overrule the charset, as browsers do.
func Decode(content []byte, charset string) (string, error) {
	named := encoding.Nop
	if charset != "" {
		var err error
		if named, err = htmlindex.Get(charset); err != nil {
			return "", fault.Invalid("unknown_charset", "%q is not a known character set. Use a name such as utf-8, gb18030 or windows-1252.",
				charset)
		}
	}
	// Each step writes into room that is made once, since every further copy of a large file stays until the next collection.
	var decoded, plain strings.Builder
	decoded.Grow(len(content))
	_, err := io.Copy(&decoded, transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(named.NewDecoder())))
	text := decoded.String()
	// ContainsRune also finds bytes that are not UTF-8.
	if err != nil || strings.ContainsRune(text, utf8.RuneError) || strings.ContainsRune(text, 0) {
		if charset != "" {
			return "", fault.Invalid("charset_needed", "The file is not text in %s. Save it as CSV UTF-8, or name its real character set.", charset)
		}
		return "", fault.Invalid("charset_needed",
			"The file is not Unicode text. Save it as CSV UTF-8, or name its character set, such as gb18030 or windows-1252.")
	}
	if !strings.ContainsRune(text, '\r') {
		return text, nil
	}
	plain.Grow(len(text))
	_, err = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").WriteString(&plain, text)
	return plain.String(), err
}

// needsLenience reports whether a quote stands inside a value, as in Robert "Bob" Lee. A quote that
// opens a value and never closes it is refused: lenience would swallow the rows after it.
func needsLenience(text string, separator rune) (lenient bool, refusal error) {
	reader := newCSVReader(text, separator, false)
	for {
		_, err := reader.Read()
		parse, failed := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, csv.ErrBareQuote):
			lenient = true
		case failed:
			return false, fault.Invalid("broken_quote",
				"A quote on line %d is not closed, or text follows it. Correct it, and double any quote inside a quoted value.", parse.StartLine)
		case errors.Is(err, io.EOF):
			return lenient, nil
		}
	}
}

func newCSVReader(text string, separator rune, lenient bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, lenient, -1, separator != '\t'
	return reader
}

func csvRecords(text string, separator rune, lenient bool) records {
	return func(yield func(record, error) bool) {
		reader := newCSVReader(text, separator, lenient)
		for {
			cells, err := reader.Read()
			if err != nil {
				if !errors.Is(err, io.EOF) {
					yield(record{}, unreadable(err))
				}
				return
			}
			if line, _ := reader.FieldPos(0); !yield(record{line, cells}, nil) {
				return
			}
		}
	}
}

func unreadable(cause error) error {
	return fault.Invalid("unreadable_table", "The table cannot be read (%s). Save it again as .xlsx or CSV.", cause.Error())
}
