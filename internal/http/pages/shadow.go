package pages

import (
	"podium/internal/hall/shadow"
	"podium/internal/http/route"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/shadow", route.Observer, "jury-shadow", p.loadShadow).notInCourses().
			in(juryMenu, running+35, locale.Say("Shadowing")).when(func(c *route.Call) bool {
			shadows, _ := p.Shadows.Shadows(c, c.Seat.ID)
			return shadows
		})
	})
}

// shadowData has no report for a contest that shadows nothing.
type shadowData struct{ Report *shadow.Report }

func (p *pages) loadShadow(c *route.Call) (*shadowData, error) {
	report, err := p.Shadows.Report(c, c.Seat.Contest)
	if fault.Is(err, fault.KindNotFound) {
		return &shadowData{}, nil
	}
	report.Reword(c.Language())
	return &shadowData{&report}, err
}
