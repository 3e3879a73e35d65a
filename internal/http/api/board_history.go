package api

import (
	"podium/internal/ctf/challenge"
	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/prepared"
)

func init() {
	subject(func(a *api) {
		handleShared(a, "GET /contests/{contest}/graph", "Read the score over time of the best ten",
			func(c *route.Call, query board.Query) (graph graphReply, err error) {
				err = a.Boards.Read(c, c.Seat.ID, func(b *board.Board) { graph.Series = b.Graph(query.View, query.Group) })
				return graph, err
			}, groupParameter)
		handleShared(a, "GET /contests/{contest}/bloods", "List the first three solves of each task, oldest first",
			func(c *route.Call, query board.Query) (list bloodList, err error) {
				err = a.Boards.Read(c, c.Seat.ID, func(b *board.Board) { list.Bloods = b.Bloods(query.View) })
				return list, err
			})
		handleView(a, "GET /contests/{contest}/tasks/{label}/solves", "List who has solved a task, oldest first",
			func(c *route.Call, query board.Query) (solveList, error) {
				solves, err := a.Challenges.Solvers(c, c.Seat, query.View, c.Path("label"))
				return solveList{solves}, err
			})
		handleView(a, "GET /contests/{contest}/entrants/{id}/record", "Read an entrant's row, and where each point came from",
			func(c *route.Call, query board.Query) (challenge.Record, error) {
				return a.Challenges.Record(c, c.Seat, query.View, c.ID("id"))
			})
		handleShared(a, "GET /contests/{contest}/ctftime", "Read the board as a CTFtime feed",
			func(c *route.Call, query board.Query) (challenge.CTFtimeFeed, error) {
				return a.Challenges.CTFtime(c, c.Seat.ID, query)
			}, groupParameter)
		handle(a, "GET /curve", route.SignedIn, "Compute a curve's value at each number of solves", curveValues)
	})
}

// handleView registers a route that reads one view of a board.
func handleView[O any](a *api, pattern, summary string, read func(*route.Call, board.Query) (O, error), options ...option) {
	handle(a, pattern, route.Spectator, summary, func(c *route.Call, _ *nothing) (reply O, err error) {
		query, err := c.BoardQuery()
		if err != nil {
			return reply, err
		}
		return read(c, query)
	}, append(options, viewParameter)...)
}

// handleShared is handleView for a reply that follows from the view and the group alone. It is built once a version.
func handleShared[O any](a *api, pattern, summary string, read func(*route.Call, board.Query) (O, error), options ...option) {
	stream(a, pattern, route.Spectator, summary, "application/json", func(c *route.Call) error {
		query, err := c.BoardQuery()
		if err != nil {
			return err
		}
		query.Page = 1
		first, err := a.Boards.Page(c, c.Seat.ID, query)
		if err != nil {
			return err
		}
		reply, err := live.Derive(first, pattern, func() (*prepared.JSON, error) {
			body, err := read(c, query)
			if err != nil {
				return nil, err
			}
			return prepared.Encode(body)
		})
		if err == nil {
			c.ServeData(reply)
		}
		return err
	}, append(options, viewParameter, shaped[O]())...)
}

type graphReply struct {
	Series []board.Series `json:"series"`
}

type bloodList struct {
	Bloods []board.Solve `json:"bloods"`
}

type solveList struct {
	Solves []board.Solve `json:"solves"`
}

type curveQuery struct {
	Curve   event.Curve `query:"curve" default:"reciprocal"`
	Initial float64     `query:"initial" default:"500" minimum:"0" maximum:"1000000000"`
	Minimum float64     `query:"minimum" minimum:"0" maximum:"1000000000"`
	Decay   float64     `query:"decay"`
	Solves  int         `query:"solves" default:"100" minimum:"1" maximum:"10000" doc:"The most solves to give a value for."`
}

type curveReply struct {
	Values []spec.Score `json:"values" doc:"At 0 solves, at 1, and so on."`
}

func curveValues(_ *route.Call, query *curveQuery) (reply curveReply, err error) {
	points := event.Points{
		Curve:   query.Curve,
		Initial: spec.RoundScore(query.Initial),
		Minimum: spec.RoundScore(query.Minimum),
		Decay:   query.Decay,
	}
	if err := score.ValidatePoints(points); err != nil {
		return reply, err
	}
	for solves := range query.Solves + 1 {
		reply.Values = append(reply.Values, score.Value(points, solves))
	}
	return reply, nil
}
