package pages

import (
	"podium/internal/core/queue"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/admin/workers", route.Admin, "admin-workers", p.loadWorkers).in(adminMenu, 20, locale.Say("Workers"))
		addPage(p, "/languages", route.Anyone|route.Always, "languages", func(c *route.Call) (*languagesData, error) {
			languages, err := p.Queue.Languages(c)
			return &languagesData{Languages: languages}, err
		}).in(siteMenu, 80, locale.Say("Languages"))
	})
}

type languagesData struct{ Languages []job.Language }

type workersData struct {
	Overview      queue.Overview
	Slots, Judged int
	Testlib       spec.Blob
}

func (p *pages) loadWorkers(c *route.Call) (*workersData, error) {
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
	return &workersData{Overview: overview, Slots: slots, Judged: judged, Testlib: testlib}, err
}
