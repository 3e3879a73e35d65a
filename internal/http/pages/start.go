package pages

import (
	"time"

	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/start", route.Staff, "start", func(*route.Call) (values, error) {
			// An hour at least is left to read the checklist.
			start := time.Now().Truncate(time.Hour).Add(2 * time.Hour)
			return values{"Start": start, "ContestEnd": start.Add(5 * time.Hour), "CTFEnd": start.Add(48 * time.Hour)}, nil
		})
		p.page("/contests/{contest}/jury/checklist", route.Observer, "jury-checklist", p.loadChecklist).in(juryMenu, 15, locale.Say("Checklist"))
		p.panel("desk", 5, route.Observer, "checklist", func(c *route.Call) (values, error) {
			// The desk of a running contest is read again every few seconds, and has more urgent things to show.
			if c.Seat.Phase() != score.Upcoming {
				return nil, nil
			}
			return p.loadChecklist(c)
		})
	})
}

func (p *pages) loadChecklist(c *route.Call) (values, error) {
	findings, err := p.Checklist.For(c, c.Seat)
	return values{"Findings": findings}, err
}
