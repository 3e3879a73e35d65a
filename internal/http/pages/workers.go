package pages

import (
	"podium/internal/http/route"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/admin/workers", route.Admin, "admin-workers", p.loadWorkers).in(adminMenu, 20, locale.Say("Workers"))
		p.page("/languages", route.Anyone, "languages", func(c *route.Call) (values, error) {
			languages, err := p.Queue.Languages(c)
			return values{"Languages": languages}, err
		}).in(siteMenu, 80, locale.Say("Languages"))
	})
}

func (p *pages) loadWorkers(c *route.Call) (values, error) {
	overview, err := p.Queue.Overview(c)
	if err != nil {
		return nil, err
	}
	slots, judged := 0, 0
	for _, worker := range overview.Workers {
		judged += worker.Judged
		if worker.Online && !worker.Draining {
			slots += worker.Slots
		}
	}
	testlib, err := p.Problems.Testlib(c)
	return values{"Overview": overview, "Slots": slots, "Judged": judged, "Testlib": testlib}, err
}
