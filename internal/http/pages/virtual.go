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
		addPage(p, "/contests/{contest}/virtual", route.Participant, "virtual", p.loadVirtual).notInCourses().
			in(contestMenu, 70, locale.Say("Virtual run")).when(func(c *route.Call) bool { return c.Seat.Phase() == score.Ended })
		addPanel(p, "contest-header", 50, route.Participant, "virtual-clock", p.loadVirtualClock)
	})
}

type virtualData struct {
	// Closed says why there can be no run.
	Closed string
	Until  time.Time
	// Standing is nil, and Board empty, until a run has begun.
	Standing *virtual.Standing
	Board    boardTable
}

func (p *pages) loadVirtual(c *route.Call) (*virtualData, error) {
	err := p.Virtual.CheckOpen(c, c.Seat)
	if fault.Is(err, fault.KindConflict) || fault.Is(err, fault.KindForbidden) {
		return &virtualData{Closed: c.Language().Refusal(fault.As(err))}, nil
	} else if err != nil {
		return nil, err
	}
	page, err := c.Number("page")
	if err != nil {
		return nil, err
	}
	data := &virtualData{Until: c.Seat.StartsAt.Add(virtual.Length(c.Seat.Contest))}
	standing, err := p.Virtual.Standing(c, c.Seat, int(page))
	if fault.Is(err, fault.KindNotFound) {
		return data, nil
	} else if err != nil {
		return nil, err
	}
	table := tableOf(c, standing.Board)
	table.Own = virtual.Entrant
	data.Standing, data.Board = standing, table
	return data, nil
}

type virtualClockData struct {
	Run *virtual.Run
	Now time.Time
}

func (p *pages) loadVirtualClock(c *route.Call) (*virtualClockData, error) {
	if c.Seat.Phase() != score.Ended {
		return nil, nil
	}
	run, err := p.Virtual.Find(c, c.Seat)
	if run == nil || !run.Running() {
		return nil, err
	}
	return &virtualClockData{Run: run, Now: time.Now()}, nil
}
