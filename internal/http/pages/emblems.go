package pages

import (
	"slices"

	"podium/internal/core/contest"
	"podium/internal/hall/emblem"
	"podium/internal/http/route"
	"podium/internal/store/db"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/entrants/organizations", route.Judge, "jury-organizations", p.loadOrganizations).notInCourses()
		addPanel(p, "entrant-tools", 20, route.Judge, "organizations-link", onlyIf(outsideCourse))
		addPanel(p, "entrant", 38, route.Judge, "entrant-photo", p.loadEntrantPhoto)
	})
}

type organizationsData struct {
	Organizations []emblem.Organization
	// Photos counts the entrants who have one, and Unpictured holds the first of those who do not.
	Photos     int
	Unpictured []*contest.Entrant
}

func (p *pages) loadOrganizations(c *route.Call) (*organizationsData, error) {
	listed, err := p.Emblems.List(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	entrants, err := p.Contests.AllEntrants(c, c.Seat.ID)
	all := len(entrants)
	lacking := slices.DeleteFunc(entrants, func(entrant *contest.Entrant) bool { return entrant.Photo.URL != "" })
	first := lacking[:min(len(lacking), db.DefaultPageSize)]
	return &organizationsData{Organizations: listed, Photos: all - len(lacking), Unpictured: first}, err
}

func (p *pages) loadEntrantPhoto(c *route.Call) (*entrantAccountData, error) {
	if !outsideCourse(c) {
		return nil, nil
	}
	entrant, err := p.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
	return &entrantAccountData{Entrant: entrant}, err
}
