package web

import (
	"podium/internal/locale"
	"podium/internal/route"
)

func init() {
	subject(func(p *pages) {
		p.page("/admin/workers", route.Admin, "admin-workers", p.loadWorkers).in(adminMenu, 20, locale.Say("Workers"))
		p.page("/languages", route.Anyone, "languages", func(c *route.Call) (values, error) {
			languages, err := p.Submissions.Languages(c)
			return values{"Languages": languages}, err
		}).in(siteMenu, 80, locale.Say("Languages"))
	})
}

func (p *pages) loadWorkers(c *route.Call) (values, error) {
	workers, err := p.Submissions.Workers(c)
	if err != nil {
		return nil, err
	}
	backlog, err := p.Submissions.Backlog(c)
	return values{"Workers": workers, "Backlog": backlog}, err
}
