package pages

import (
	"net/url"
	"strconv"

	"podium/internal/hall/results"
	"podium/internal/http/route"
	"podium/internal/standings/board"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/results", route.Observer, "jury-results", p.loadResults).notInCourses().
			in(juryMenu, finishing+5, locale.Say("Results"))
		addPage(p, "/contests/{contest}/resolver", route.Observer, "resolver", nothing).notInCourses()
		addPage(p, "/contests/{contest}/projector", route.Spectator, "projector", p.loadProjector).notInCourses()
		addPanel(p, "board-tools", 80, route.Spectator, "board-exports", nothing)
		addPanel(p, "contest-new", 10, route.Staff, "contest-import", nothing)
	})
}

type resultsData struct {
	Tables        []results.Edition
	Obstacles     results.Obstacles
	Ready, Frozen bool
	Groups        []string
}

func (p *pages) loadResults(c *route.Call) (*resultsData, error) {
	tables, err := p.Results.History(c, c.Seat.Contest)
	if err != nil {
		return nil, err
	}
	obstacles, err := p.Results.Obstacles(c, c.Seat.Contest)
	if err != nil {
		return nil, err
	}
	data := &resultsData{Tables: tables, Obstacles: obstacles, Ready: obstacles.Refusal() == nil}
	return data, p.Boards.Read(c, c.Seat.ID, func(b *board.Board) { data.Frozen, data.Groups = b.Frozen(), b.Groups() })
}

type projectorData struct {
	Board  boardTable
	Query  board.Query
	Source string
}

// loadProjector reads the public view whoever is signed in, since a whole hall sees the screen.
func (p *pages) loadProjector(c *route.Call) (*projectorData, error) {
	query, err := c.BoardQuery()
	if err != nil {
		return nil, err
	}
	query.View = board.Public
	page, err := p.Boards.Page(c, c.Seat.ID, query)
	if err != nil {
		return nil, err
	}
	table := tableOf(c, page.Page)
	table.Own = 0
	source := url.Values{"page": {strconv.Itoa(query.Page)}, "group": {query.Group}}
	return &projectorData{Board: table, Query: query, Source: source.Encode()}, nil
}
