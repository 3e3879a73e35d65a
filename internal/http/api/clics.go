package api

import (
	"encoding/json"
	"io"
	"net/http"

	"podium/internal/hall/clicsapi"
	"podium/internal/http/route"
	"podium/internal/text/fault"
)

// The CLICS Contest API has a specification of its own, so its routes are not in the OpenAPI document.
func init() {
	subject(func(a *api) {
		get := func(path string, access route.Access, run route.Handler) {
			a.table.Handle(route.Route{Method: http.MethodGet, Path: route.ClicsPrefix + path, Access: access}, run, refuseClics)
		}
		getJSON := func(path string, access route.Access, read func(*route.Call) (any, error)) {
			get(path, access, func(c *route.Call) error {
				body, err := read(c)
				if err == nil {
					writeClics(c, http.StatusOK, body)
				}
				return err
			})
		}
		for _, slash := range []string{"", "/{$}"} {
			getJSON(slash, route.Anyone, func(*route.Call) (any, error) { return clicsapi.Information(), nil })
			getJSON("/contests"+slash, route.Anyone, func(c *route.Call) (any, error) { return a.Clics.ListContests(c, c.User) })
			getJSON("/contests/{contest}"+slash, route.Spectator, func(c *route.Call) (any, error) { return clicsapi.Contest(c.Seat.Contest), nil })
		}
		const contest = "/contests/{contest}/"
		getJSON(contest+"access", route.Spectator, func(c *route.Call) (any, error) { return clicsapi.Access(c.Seat), nil })
		getJSON(contest+"account", route.Participant, func(c *route.Call) (any, error) { return a.Clics.Account(c, c.Seat) })
		getJSON(contest+"state", route.Spectator, func(c *route.Call) (any, error) { return a.Clics.State(c, c.Seat) })
		get(contest+"scoreboard", route.Spectator, a.serveClicsScoreboard)
		for _, kind := range clicsapi.Collections() {
			get(contest+kind, route.Spectator, func(c *route.Call) error { return a.serveClicsList(c, kind) })
			getJSON(contest+kind+"/{id}", route.Spectator, func(c *route.Call) (any, error) { return a.Clics.One(c, c.Seat, kind, c.Path("id")) })
		}
		get(contest+"submissions/{id}/files", route.Observer, a.serveClicsFiles)
		get(contest+"event-feed", route.Spectator, a.serveClicsFeed)
		get("/pictures/{hash}", route.Anyone, (*route.Call).ServePicture)
		get("/{unknown...}", route.Anyone, func(c *route.Call) error {
			return fault.NotFound("route_not_found", "The Contest API has no endpoint %s here.", c.Request.URL.Path)
		})
	})
}

func writeClics(c *route.Call, status int, body any) {
	setClicsHeaders(c, "application/json")
	c.Writer.WriteHeader(status)
	_ = json.NewEncoder(c.Writer).Encode(body)
}

func setClicsHeaders(c *route.Call, contentType string) {
	c.Writer.Header().Set("Content-Type", contentType)
	// The specification asks for this. A browser sends no cookie under it, so pages elsewhere read
	// only what a visitor can.
	c.Writer.Header().Set("Access-Control-Allow-Origin", "*")
}

// refuseClics answers in the specification's form of an error, which has 400 for bad input.
func refuseClics(c *route.Call, refusal *fault.Error) {
	status := refusal.Kind.Status()
	switch status {
	case http.StatusUnprocessableEntity:
		status = http.StatusBadRequest
	case http.StatusUnauthorized:
		c.Writer.Header().Set("WWW-Authenticate", `Basic realm="Podium", charset="UTF-8"`)
	}
	writeClics(c, status, map[string]any{"code": status, "message": c.Language().Refusal(refusal)})
}

func (a *api) serveClicsScoreboard(c *route.Call) error {
	scoreboard, err := a.Clics.Scoreboard(c, c.Seat, c.Query("group_id"))
	if err == nil {
		setClicsHeaders(c, "application/json")
		c.ServeData(scoreboard)
	}
	return err
}

func (a *api) serveClicsList(c *route.Call, kind string) error {
	objects, err := a.Clics.List(c, c.Seat, kind, c.Request.URL.Query())
	if err == nil {
		setClicsHeaders(c, "application/json")
		c.StreamText(objects.WriteJSON)
	}
	return err
}

func (a *api) serveClicsFiles(c *route.Call) error {
	write, err := a.Clics.Files(c, c.Seat, c.ID("id"))
	if err == nil {
		c.Download("files.zip", "application/zip")
		c.Stream(write)
	}
	return err
}

func (a *api) serveClicsFeed(c *route.Call) error {
	follows := c.Query("stream") != "false" && c.Request.Method != http.MethodHead
	if follows {
		leave, err := a.Clics.Admit(c.Seat)
		if err != nil {
			return err
		}
		defer leave()
	}
	feed, err := a.Clics.OpenFeed(c, c.Seat, c.Query("since_token"))
	if err != nil {
		return err
	}
	setClicsHeaders(c, "application/x-ndjson")
	// Otherwise nginx holds events back until its buffer is full.
	c.Writer.Header().Set("X-Accel-Buffering", "no")
	c.StreamText(func(to io.Writer) error {
		if err := feed.Send(c, to); err != nil || !follows {
			return err
		}
		return feed.Follow(c, c.Unchanged())
	})
	return nil
}
