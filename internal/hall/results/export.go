package results

import (
	"context"
	_ "embed"
	"html/template"
	"io"
	"sync"
	"time"

	"podium/internal/core/contest"
	"podium/internal/format/sheet"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Export is a whole table, ready to be written as a file.
type Export struct {
	contest *contest.Contest
	medals  contest.Medals
	group   string
	page    *board.Page
}

// exportPatience is how long an export waits for its turn.
const exportPatience = 10 * time.Second

// TakeTurn waits until no other export is being made, and returns the function that ends the turn.
// An export holds a whole board in memory and any visitor may ask for one. A jury never waits.
func (s *Service) TakeTurn(ctx context.Context, seat *contest.Seat) (done func(), err error) {
	if seat.Observes() {
		return func() {}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, exportPatience)
	defer cancel()
	select {
	case s.exporting <- struct{}{}:
		return sync.OnceFunc(func() { <-s.exporting }), nil
	case <-ctx.Done():
		return nil, fault.Unavailable("overloaded", "The server is too busy. Nothing was changed; try again.")
	}
}

// Export returns a stored table if number is not 0, and otherwise all rows of the board as it is now.
// The caller has checked that the view is the seat's to see.
func (s *Service) Export(ctx context.Context, seat *contest.Seat, query board.Query, number int64) (*Export, error) {
	export := &Export{contest: seat.Contest, medals: seat.Medals, group: query.Group}
	if number == 0 {
		return export, s.boards.Read(ctx, seat.ID, func(b *board.Board) {
			export.page = b.Table(query.View, query.Group)
			export.page.Frozen = export.page.Frozen && query.View == board.Public
		})
	}
	if query.Group != "" {
		return nil, fault.Invalid("invalid_parameter", "A stored table has no groups. Leave out either the group or the table.")
	}
	table, err := s.Table(ctx, seat, number)
	if err != nil {
		return nil, err
	}
	export.medals = table.Medals
	export.page = &board.Page{Final: true, Rules: table.Rules, Tasks: table.Tasks, Rows: table.Rows}
	return export, nil
}

// cellsOf returns a row's cell for each task, nil where it has none.
func (e *Export) cellsOf(row board.Row) []*board.Cell {
	cells := make([]*board.Cell, len(e.page.Tasks))
	// A row's cells are in the order of the tasks.
	rest := row.Cells
	for i, task := range e.page.Tasks {
		if len(rest) > 0 && rest[0].Task == task.Label {
			cells[i], rest = &rest[0], rest[1:]
		}
	}
	return cells
}

// Sheet returns the table for a spreadsheet. Its headers are the same in every language.
func (e *Export) Sheet() sheet.Table {
	points := score.For(e.page.Rules).Traits().Points
	table := sheet.Table{Header: []string{"rank", "entrant", "name", "organization", "solved", "penalty", "medal", "note"}}
	if points {
		table.Header[5] = "score"
	}
	for _, task := range e.page.Tasks {
		if points {
			table.Header = append(table.Header, task.Label+" score")
		} else {
			table.Header = append(table.Header, task.Label+" tries", task.Label+" minute")
		}
	}
	for _, row := range e.page.Rows {
		line := []any{row.Rank, row.Entrant, row.Name, row.Organization, row.Solved, row.Penalty, string(e.medal(row)), noteOn(row)}
		if row.Rank == 0 {
			line[0] = nil
		}
		if points {
			line[5] = row.Score
		}
		for _, cell := range e.cellsOf(row) {
			line = append(line, sheetCells(cell, points)...)
		}
		table.Rows = append(table.Rows, line)
	}
	return table
}

func sheetCells(cell *board.Cell, points bool) []any {
	switch {
	case cell == nil && points:
		return []any{nil}
	case cell == nil:
		return []any{nil, nil}
	case points:
		return []any{cell.Score}
	case cell.Solved:
		return []any{cell.Attempts, cell.Minute}
	}
	return []any{cell.Attempts + cell.Pending, nil}
}

func noteOn(row board.Row) string {
	switch {
	case row.Cheated:
		return "cheated"
	case row.Unofficial:
		return "unofficial"
	}
	return ""
}

// medal is empty until the results are final, and in a group's table, whose ranks are its own.
func (e *Export) medal(row board.Row) Medal {
	if !e.page.Final || e.group != "" {
		return ""
	}
	return MedalOf(e.medals, row)
}

//go:embed export.html
var staticSource string

var staticPage = template.Must(template.New("").Parse(staticSource))

// WriteHTML writes one page that needs no script, no other file and no server.
func (e *Export) WriteHTML(w io.Writer, language locale.Language) error {
	type line struct {
		board.Row
		Medal   Medal
		Columns []*board.Cell
	}
	lines := make([]line, len(e.page.Rows))
	for i, row := range e.page.Rows {
		lines[i] = line{row, e.medal(row), e.cellsOf(row)}
	}
	points := score.For(e.page.Rules).Traits().Points
	status, measure := locale.Say("Provisional results"), locale.Say("Penalty")
	switch {
	case e.page.Final:
		status = locale.Say("Final results")
	case e.page.Frozen:
		status = locale.Say("Frozen standings")
	}
	if points {
		measure = locale.Say("Score")
	}
	words := map[string]string{}
	for key, phrase := range map[string]locale.Phrase{
		"status": status, "measure": measure, "rank": locale.Say("Rank"), "name": locale.Say("Name"), "solved": locale.Say("Solved"),
		"cheated": locale.Say("Cheated"), "unofficial": locale.Say("Unofficial"),
	} {
		words[key] = language.Phrase(phrase)
	}
	return staticPage.Execute(w, map[string]any{
		"Language": language, "Words": words, "Contest": e.contest, "Group": e.group, "Points": points, "Tasks": e.page.Tasks, "Rows": lines,
	})
}
