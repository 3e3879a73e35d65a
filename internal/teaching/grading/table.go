package grading

import (
	"fmt"
	"slices"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/locale"
)

// studentHeader begins every table of grades.
func studentHeader(language locale.Language) []string {
	return []string{language.Text("User name"), language.Text("Name"), language.Text("Class section")}
}

// stateOf says what a number of points cannot: a 0 may be earned, still to be graded, or for no work at all.
func stateOf(language locale.Language, started, pending, late bool) string {
	switch {
	case !started:
		return language.Text("Not handed in")
	case pending:
		return language.Text("To grade")
	case late:
		return language.Text("Late")
	}
	return ""
}

// Table lays the book out for a spreadsheet.
func (b *Book) Table(language locale.Language) sheet.Table {
	table := sheet.Table{Header: studentHeader(language)}
	for _, column := range b.Homework {
		table.Header = append(table.Header, language.Text("%s (out of %s, weight %s)", column.Title, column.OutOf, column.Weight))
	}
	table.Header = append(table.Header, language.Text("Total (%%)"))
	for _, column := range b.Homework {
		table.Header = append(table.Header, language.Text("State of %s", column.Title))
	}
	table.Header = append(table.Header, language.Text("Cheating"))
	for _, row := range b.Rows {
		cells, states, cheatedIn := []any{row.Name, row.DisplayName, row.Section}, []any{}, []string{}
		for i, cell := range row.Cells {
			cells, states = append(cells, cell.Points), append(states, stateOf(language, cell.Started, cell.Pending, cell.Late))
			if cell.Cheated {
				cheatedIn = append(cheatedIn, b.Homework[i].Title)
			}
		}
		table.Rows = append(table.Rows, slices.Concat(cells, []any{row.Total}, states, []any{strings.Join(cheatedIn, ", ")}))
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
	for _, task := range m.Tasks {
		table.Header = append(table.Header, language.Text("State of %s", task.Label))
	}
	table.Header = append(table.Header, language.Text("Cheating"))
	for _, task := range m.Tasks {
		if task.HandPoints > 0 {
			table.Header = append(table.Header, language.Text("%s by hand (%s)", task.Label, task.HandPoints))
		}
	}
	inGroups := slices.ContainsFunc(m.Rows, func(row Row) bool { return len(row.Members) > 0 })
	if inGroups {
		table.Header = append(table.Header, language.Text("Work group"), language.Text("Personal adjustment"))
	}
	for _, row := range m.Rows {
		var points, states []any
		for _, cell := range row.Cells {
			points, states = append(points, cell.Points), append(states, stateOf(language, cell.Submission != 0, cell.Pending, cell.Late))
		}
		for _, share := range row.shares() {
			cheated := ""
			if share.Cheated {
				cheated = language.Text("Cheating")
			}
			line := slices.Concat([]any{share.User, share.Name, share.Section}, points, []any{share.Total}, states, []any{cheated}, m.handParts(row))
			if inGroups {
				line = append(line, row.Group, share.Adjustment.Points)
			}
			table.Rows = append(table.Rows, line)
		}
	}
	return table
}

// handParts returns a row's cells for the tasks that have points by hand.
func (m *Marks) handParts(row Row) (cells []any) {
	for i, task := range m.Tasks {
		switch part := row.Cells[i].HandPart; {
		case task.HandPoints == 0:
		case part == nil:
			cells = append(cells, "")
		default:
			cells = append(cells, *part)
		}
	}
	return cells
}
