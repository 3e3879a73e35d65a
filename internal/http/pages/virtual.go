package pages

import (
	"time"

	"podium/internal/hall/virtual"
	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/contests/{contest}/virtual", route.Participant, "virtual", p.loadVirtual).
			in(contestMenu, 70, locale.Say("Virtual run")).when(func(c *route.Call) bool { return c.Seat.Phase() == score.Ended })
		p.panel("contest-header", 50, route.Participant, "virtual-clock", p.loadVirtualClock)
	})
}

func (p *pages) loadVirtual(c *route.Call) (values, error) {
	err := p.Virtual.CheckOpen(c, c.Seat)
	if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindForbidden) {
		return values{"Closed": c.Language().Refusal(fault.As(err))}, nil
	} else if err != nil {
		return nil, err
	}
	page, err := c.Number("page")
	if err != nil {
		return nil, err
	}
	data := values{"Until": c.Seat.StartsAt.Add(virtual.Length(c.Seat.Contest))}
	standing, err := p.Virtual.Standing(c, c.Seat, int(page))
	if fault.Is(err, fault.KindNotFound) {
		return data, nil
	} else if err != nil {
		return nil, err
	}
	table := tableOf(c, standing.Board)
	table.Own = virtual.Entrant
	data["Standing"], data["Board"] = standing, table
	return data, nil
}

func (p *pages) loadVirtualClock(c *route.Call) (values, error) {
	if c.Seat.Phase() != score.Ended {
		return nil, nil
	}
	run, err := p.Virtual.Find(c, c.Seat)
	if run == nil || !run.Running() {
		return nil, err
	}
	return values{"Run": run, "Now": time.Now()}, nil
}
