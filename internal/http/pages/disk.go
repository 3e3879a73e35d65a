package pages

import (
	"podium/internal/http/route"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) { addPanel(p, "desk-stats", 90, route.Observer, "disk", p.loadDisk) })
}

type diskData struct {
	Warning locale.Phrase
}

func (p *pages) loadDisk(*route.Call) (*diskData, error) {
	warning, err := p.Checklist.LowDisk()
	if warning == nil {
		return nil, err
	}
	return &diskData{*warning}, nil
}
