package api

import (
	"podium/internal/hall/virtual"
	"podium/internal/http/route"
)

func init() {
	subject(func(a *api) {
		handleBody(a, "POST /contests/{contest}/virtual", route.Participant, "Start a virtual run, in which one's practice submissions score",
			func(c *route.Call, _ nothing) (virtual.Run, error) { return a.Virtual.Start(c, c.Seat) })
		handleBody(a, "POST /contests/{contest}/virtual/finish", route.Participant, "End one's virtual run early",
			func(c *route.Call, _ nothing) (nothing, error) { return nothing{}, a.Virtual.Finish(c, c.Seat) })
		handle(a, "GET /contests/{contest}/virtual", route.Participant, "Read one's virtual run, with the recorded board at its minute",
			func(c *route.Call, query *virtualQuery) (*virtual.Standing, error) {
				return a.Virtual.Standing(c, c.Seat, query.Page)
			})
	})
}

type virtualQuery struct {
	Page int `query:"page" minimum:"0" doc:"Counts from 1; by default the page with one's own row."`
}
