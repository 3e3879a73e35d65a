package sheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"podium/internal/text/fault"
)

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

// fit orders candidates: first those with every required column, then by how many they have. Of those
// that have none, the widest comes first, so that a person can say what its columns are.
func (h header) fit() int {
	const known, complete = 1 << 20, 1 << 21
	switch {
	case len(h.position) == 0:
		return len(slices.DeleteFunc(slices.Clone(h.cells), func(cell string) bool { return clean(cell) == "" }))
	case len(h.missing) == 0:
		return complete + len(h.position)
	}
	return known + len(h.position)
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

// choose puts a person's word on each column in the place of what its name suggests.
func (h *header) choose(uses []string, columns []Column) error {
	if len(uses) > len(h.cells) {
		return fault.Invalid("invalid_columns", "%d columns were described, and the table has %d.", len(uses), len(h.cells))
	}
	h.position, h.missing, h.repeated = map[string]int{}, nil, ""
	for i, use := range uses {
		use = strings.TrimSpace(use)
		_, taken := h.position[use]
		switch {
		case use == "":
			continue
		case !slices.Contains(namesOf(columns), use):
			return fault.Invalid("invalid_columns", "A column cannot be taken for %q. Use one of: %s.", use, strings.Join(namesOf(columns), ", "))
		case taken:
			return fault.Invalid("invalid_columns", "Two columns are taken for %s. Choose one of them.", use)
		}
		h.position[use] = i
	}
	for _, column := range columns {
		if _, found := h.position[column.Name]; column.Required && !found {
			h.missing = append(h.missing, column.Name)
		}
	}
	return nil
}

// Heading is a column of a file, with what it was taken for.
type Heading struct {
	Header  string `json:"header"`
	Example string `json:"example,omitempty" doc:"The first value beneath it."`
	Use     string `json:"use,omitempty" doc:"What it was taken for; absent if it was ignored."`
}

// Layout is how a table would be read.
type Layout struct {
	Columns []Heading `json:"columns" doc:"Empty for a file that is no table."`
	Uses    []string  `json:"uses" doc:"What a column can be taken for."`
}

// Uses reports whether a column with one of some headers was taken for something, or for "" ignored.
func Uses(headings []Heading, use string, headers ...string) bool {
	return slices.ContainsFunc(headings, func(heading Heading) bool {
		return heading.Use == use && slices.ContainsFunc(headers, func(one string) bool { return headerKey(one) == headerKey(heading.Header) })
	})
}

// maxHeadings is as many columns as are described. A worksheet can have 16,384.
const maxHeadings = 500

// isIncomplete reports whether a row lacks a required value, as Canvas's Points Possible does. It is no example then.
func (h source) isIncomplete(row record, columns []Column) bool {
	return slices.ContainsFunc(columns, func(column Column) bool {
		i, found := h.position[column.Name]
		return column.Required && found && (i >= len(row.cells) || clean(row.cells[i]) == "")
	})
}

func (h source) headings(columns []Column) []Heading {
	headings := make([]Heading, min(len(h.cells), maxHeadings))
	for i := range headings {
		headings[i].Header = clean(h.cells[i])
	}
	for use, i := range h.position {
		if i < len(headings) {
			headings[i].Use = use
		}
	}
	for row, err := range h.rows {
		if err != nil || row.line > h.line+maxTitleRows {
			break
		}
		if row.line <= h.line || h.isIncomplete(row, columns) {
			continue
		}
		for i := range min(len(row.cells), len(headings)) {
			headings[i].Example = cmp.Or(headings[i].Example, clean(row.cells[i]))
		}
	}
	return headings
}
