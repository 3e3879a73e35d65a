package grading

import (
	"slices"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// TableFor lays the book out as a learning platform imports it, "canvas" or "moodle", or for "" as Table does. Platforms know
// their headers in English only.
func (b *Book) TableFor(platform string, language locale.Language) (sheet.Table, error) {
	switch platform {
	case "":
		return b.Table(language), nil
	case "canvas":
		// Canvas tries its own ID, which Podium does not know, then either SIS id, and then the name.
		table := b.withPoints([]string{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}, func(row BookRow) []any {
			return []any{row.DisplayName, nil, row.Name, row.Name, row.Section}
		})
		possible := []any{"Points Possible", nil, nil, nil, nil}
		for _, column := range b.Homework {
			possible = append(possible, column.OutOf)
		}
		table.Rows = append([][]any{possible}, table.Rows...)
		return table, nil
	case "moodle":
		// Moodle's user names are in lower case.
		return b.withPoints([]string{"Username", "ID number", "Email address", "Full name"}, func(row BookRow) []any {
			return []any{strings.ToLower(row.Name), row.Name, row.Email, row.DisplayName}
		}), nil
	}
	return sheet.Table{}, fault.Invalid("unknown_layout", "%q is not a layout. Use canvas or moodle.", platform)
}

// withPoints returns a table of each student's cells and points. Canvas tells columns apart by their titles, so one that
// repeats gets its slug.
func (b *Book) withPoints(header []string, student func(BookRow) []any) sheet.Table {
	table := sheet.Table{Header: header}
	for _, column := range b.Homework {
		title := column.Title
		if slices.Contains(table.Header, title) {
			title += " [" + column.Slug + "]"
		}
		table.Header = append(table.Header, title)
	}
	for _, row := range b.Rows {
		cells := student(row)
		for _, cell := range row.Cells {
			cells = append(cells, cell.Points)
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
