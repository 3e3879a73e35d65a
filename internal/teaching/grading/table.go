package grading

import (
	"fmt"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/locale"
)

// studentHeader begins every table of grades.
func studentHeader(language locale.Language) []string {
	return []string{language.Text("User name"), language.Text("Name"), language.Text("Class section")}
}

// Table lays the book out for a spreadsheet.
func (b *Book) Table(language locale.Language) sheet.Table {
	table := sheet.Table{Header: studentHeader(language)}
	for _, column := range b.Homework {
		table.Header = append(table.Header, language.Text("%s (out of %s, weight %s)", column.Title, column.OutOf, column.Weight))
	}
	table.Header = append(table.Header, language.Text("Total (%%)"))
	for _, row := range b.Rows {
		cells := []any{row.Name, row.DisplayName, row.Section}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Points)
		}
		table.Rows = append(table.Rows, append(cells, row.Total))
	}
	return table
}

// Table lays the marks out for a spreadsheet.
func (m *Marks) Table(language locale.Language) sheet.Table {
	table := sheet.Table{Header: studentHeader(language)}
	for _, task := range m.Tasks {
		table.Header = append(table.Header, fmt.Sprintf("%s (%s)", task.Label, task.Points))
	}
	table.Header = append(table.Header, language.Text("Total"))
	for _, row := range m.Rows {
		cells := []any{row.User, row.Name, strings.Join(row.Entrant.Groups, ", ")}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Points)
		}
		table.Rows = append(table.Rows, append(cells, row.Total))
	}
	return table
}
