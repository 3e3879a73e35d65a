package api

import (
	"podium/internal/http/route"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
)

var (
	viewParameter    = parameter("query", "view", "public, the default, or jury.")
	groupParameter   = parameter("query", "group", "Only the entrants of this group.")
	versionParameter = parameter("query", "version", "That of the page which the client holds.")
	boardParameters  = []option{parameter("query", "page", "Counts from 1."), viewParameter, groupParameter}
)

func init() {
	subject(func(a *api) {
		stream(a, "GET /contests/{contest}/board", route.Spectator, "Read a page of the board", "application/json", a.readBoard,
			append(boardParameters, shaped[board.Page]())...)
		stream(a, "GET /contests/{contest}/live", route.Spectator, "Watch a page of the board over a WebSocket", "application/json", a.watchBoard,
			append(boardParameters, versionParameter)...)
		stream(a, "GET /contests/{contest}/standing", route.Spectator, "Watch the tasks' values and one's own rank over a WebSocket",
			"application/json", a.watchStanding, viewParameter, versionParameter)
		stream(a, "GET /contests/{contest}/notices", route.Reader|route.HandIn, "Get verdicts and notices over a WebSocket, without a board",
			"application/json", func(c *route.Call) error { return a.watch(c, live.Watch{}) })
	})
}

func (a *api) readBoard(c *route.Call) error {
	query, err := c.BoardQuery()
	if err != nil {
		return err
	}
	page, err := a.Boards.Page(c, c.Seat.ID, query)
	if err == nil {
		c.ServeData(page.Reply())
	}
	return err
}

// shownBoard returns which board a client shows, and which version of it.
func shownBoard(c *route.Call) (query board.Query, version int64, err error) {
	if query, err = c.BoardQuery(); err == nil {
		version, err = c.Number("version")
	}
	return query, version, err
}

func (a *api) watchBoard(c *route.Call) error {
	query, version, err := shownBoard(c)
	if err != nil {
		return err
	}
	return a.watch(c, live.Watch{Page: &query, Version: version})
}

func (a *api) watchStanding(c *route.Call) error {
	query, version, err := shownBoard(c)
	if err != nil {
		return err
	}
	return a.watch(c, live.Watch{Standing: &query.View, Version: version})
}

func (a *api) watch(c *route.Call, watch live.Watch) error {
	watch.Contest, watch.Entrant, watch.Jury = c.Seat.ID, c.Seat.EntrantID(), c.Seat.Observes()
	watch.Allowed, watch.Ended = c.Unchanged(), c.Outlast()
	return a.Boards.Serve(c.Writer, c.Request, watch)
}
