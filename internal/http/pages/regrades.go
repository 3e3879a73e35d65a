package pages

import (
	"podium/internal/http/route"
	"podium/internal/teaching/grading"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/regrades", route.Observer, "jury-regrades", p.loadRegrades).
			in(juryMenu, marking+15, locale.Say("Regrade requests")).when(func(c *route.Call) bool { return c.Seat.Traits().Coursework })
	})
}

type regradesData struct {
	Regrades []grading.Regrade
	Answered bool
	Next     int64
}

func (p *pages) loadRegrades(c *route.Call) (*regradesData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	data := &regradesData{Answered: c.Query("answered") != ""}
	data.Regrades, data.Next, err = p.Grading.Regrades(c, c.Seat.Contest, data.Answered, page)
	return data, err
}
