package pages

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/board", route.Spectator, "board", p.loadBoard).in(contestMenu, 40, locale.Say("Board"))
	})
}

// boardTable is a page of a board as the shared template "board" shows it.
type boardTable struct {
	*board.Page
	Traits score.Traits
	// Base is the path of the contest.
	Base string
	// Own is the reader's entrant, or 0.
	Own int64
}

func tableOf(c *route.Call, page *board.Page) boardTable {
	return boardTable{Page: page, Traits: c.Seat.Traits(), Base: contestPath(c.Seat.Slug), Own: c.Seat.EntrantID()}
}

// shownCell is a cell with its score filled in, or the place of one.
type shownCell struct {
	board.Cell
	Tried bool
	// Points is Score, also where the cell leaves it to its task's value.
	Points spec.Score
}

// Cells returns one cell of a row for each column.
func (t boardTable) Cells(row board.Row) []shownCell {
	cells, rest := make([]shownCell, len(t.Tasks)), row.Cells
	for i, task := range t.Tasks {
		if len(rest) > 0 && rest[0].Task == task.Label {
			cells[i], rest = shownCell{Cell: rest[0], Tried: true, Points: rest[0].Score}, rest[1:]
			if cells[i].AtValue {
				cells[i].Points = task.Value
			}
		}
	}
	return cells
}

// Categories returns the columns in their groups.
func (t boardTable) Categories() [][]board.Task {
	return board.ByCategory(t.Tasks, func(task board.Task) string { return task.Category })
}

// LastSolve returns the contest time of a row's last solve, as h:mm.
func (t boardTable) LastSolve(row board.Row) string {
	if row.Solved == 0 {
		return ""
	}
	minute := slices.MaxFunc(row.Cells, func(a, b board.Cell) int { return a.Minute - b.Minute }).Minute
	return fmt.Sprintf("%d:%02d", minute/60, minute%60)
}

// boardTraits tells board-table.js how to draw each set of rules, since those can change while a board is open.
func boardTraits() any {
	type drawn struct {
		Points     bool `json:"points"`
		SolvesOnly bool `json:"solves_only"`
	}
	all := map[event.Rules]drawn{}
	for _, rules := range score.Names() {
		traits := score.TraitsOf(rules)
		all[rules] = drawn{traits.Points, traits.SolvesOnly}
	}
	return all
}

type boardData struct {
	Board boardTable
	// Head and Rows are those of Board for a reader without a row. The script marks the reader's own.
	Head, Rows *packed
	Query      board.Query
	Jury       bool
	// Source is the query with which the script follows this page of the board.
	Source string
	Groups []string
	// Own holds only the reader's row, if there is one, and OwnPage is the page that it is on.
	Own     *boardTable
	OwnPage int
}

var boardHead, boardRows = newFragment[boardTable]("board-head"), newFragment[boardTable]("board-rows")

// sharedOf returns a piece of a board's table, which is rendered once for each version and language.
func sharedOf(c *route.Call, page *live.Page, piece fragment[boardTable]) (*packed, error) {
	table, language := tableOf(c, page.Page), c.Language()
	table.Own = 0
	return live.Derive(page, [...]string{string(piece), string(language), table.Base, string(c.Seat.Rules)}, func() (*packed, error) {
		html, err := piece.render(language, table)
		return pack(html), err
	})
}

func (p *pages) loadBoard(c *route.Call) (*boardData, error) {
	query, err := c.BoardQuery()
	if err != nil {
		return nil, err
	}
	page, err := p.Boards.Page(c, c.Seat.ID, query)
	if err != nil {
		return nil, err
	}
	source := url.Values{"page": {strconv.Itoa(query.Page)}, "view": {c.Query("view")}, "group": {query.Group}}
	data := &boardData{Board: tableOf(c, page.Page), Query: query, Jury: query.View == board.Jury, Source: source.Encode()}
	if data.Head, err = sharedOf(c, page, boardHead); err != nil {
		return nil, err
	}
	if data.Rows, err = sharedOf(c, page, boardRows); err != nil {
		return nil, err
	}
	err = p.Boards.Read(c, c.Seat.ID, func(b *board.Board) {
		data.Groups = b.Groups()
		_, data.OwnPage = b.Find(query.View, query.Group, c.Seat.EntrantID())
		if row, has := b.OwnRow(c.Seat.EntrantID(), time.Now()); has {
			own := *page.Page
			own.Rows = []board.Row{row}
			data.Own = new(tableOf(c, &own))
		}
	})
	return data, err
}
