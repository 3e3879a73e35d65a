package pages

import (
	"time"

	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
	"podium/internal/transfer/checklist"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/start", route.Staff, "start", func(*route.Call) (*startData, error) {
			// An hour at least is left to read the checklist.
			start := time.Now().Truncate(time.Hour).Add(2 * time.Hour)
			return &startData{Start: start, ContestEnd: start.Add(5 * time.Hour), CTFEnd: start.Add(48 * time.Hour)}, nil
		})
		addPage(p, "/contests/{contest}/jury/checklist", route.Observer, "jury-checklist",
			p.loadChecklist).in(juryMenu, settingUp+5, locale.Say("Checklist"))
		addPanel(p, "desk", 5, route.Observer, "checklist", func(c *route.Call) (*checklistData, error) {
			// The desk of a running contest is read again every few seconds, and has more urgent things to show.
			if c.Seat.Phase() != score.Upcoming {
				return nil, nil
			}
			return p.loadChecklist(c)
		})
	})
}

type startData struct{ Start, ContestEnd, CTFEnd time.Time }

type checklistData struct{ Findings checklist.Findings }

func (p *pages) loadChecklist(c *route.Call) (*checklistData, error) {
	findings, err := p.Checklist.For(c, c.Seat)
	return &checklistData{Findings: findings}, err
}
