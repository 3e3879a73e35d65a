package pages

import (
	"podium/internal/hall/clarification"
	"podium/internal/http/route"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/contests/{contest}/clarifications", route.Reader, "clarifications", p.loadClarifications).
			in(contestMenu, 50, locale.Say("Clarifications"))
		// The script asks for the news itself, so that a board's page makes no query.
		p.panel("contest-header", 10, route.Reader, "clarification-news", func(*route.Call) (values, error) { return values{}, nil })
		p.panel("desk-stats", 10, route.Observer, "clarification-count", func(c *route.Call) (values, error) {
			count, err := p.Clarifications.Unanswered(c, c.Seat.ID)
			return values{"Count": count}, err
		})
		p.panel("entrant", 30, route.Judge, "entrant-message", func(c *route.Call) (values, error) { return values{"ID": c.ID("id")}, nil })
	})
}

func (p *pages) loadClarifications(c *route.Call) (values, error) {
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
	return values{"Threads": threads, "Next": next, "Tasks": tasks}, err
}
