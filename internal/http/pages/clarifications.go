package pages

import (
	"podium/internal/core/tasklist"
	"podium/internal/hall/claim"
	"podium/internal/hall/clarification"
	"podium/internal/http/route"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/clarifications", route.Reader, "clarifications", p.loadClarifications).
			in(contestMenu, 50, locale.Say("Clarifications"))
		// The script asks for the news itself, so that a board's page makes no query.
		addPanel(p, "contest-header", 10, route.Reader, "clarification-news", nothing)
		addPanel(p, "desk-stats", 10, route.Observer, "clarification-count", func(c *route.Call) (*unansweredData, error) {
			count, err := p.Clarifications.Unanswered(c, c.Seat.ID)
			return &unansweredData{Count: count}, err
		})
		addPanel(p, "entrant", 30, route.Judge, "entrant-message",
			func(c *route.Call) (*messageData, error) { return &messageData{ID: c.ID("id")}, nil })
	})
}

type unansweredData struct{ Count int }

type messageData struct{ ID int64 }

type clarificationsData struct {
	Threads []clarification.Thread
	Tasks   []tasklist.Standing
	Next    int64
	// Claims is empty for all but the jury.
	Claims map[int64]*claim.Claim
}

func (p *pages) loadClarifications(c *route.Call) (*clarificationsData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	filter := clarification.Filter{Page: page, Task: c.Query("task"), Waiting: c.Query("waiting") != ""}
	threads, next, err := p.Clarifications.Threads(c, c.Seat, filter)
	if err != nil {
		return nil, err
	}
	tasks, err := p.Tasks.List(c, c.Seat)
	data := &clarificationsData{Threads: threads, Next: next, Tasks: tasks}
	if err == nil && c.Seat.Observes() {
		data.Claims, err = p.Claims.On(c, c.Seat, claim.Question)
	}
	return data, err
}
