package pages

import (
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/hall/balloon"
	"podium/internal/hall/printing"
	"podium/internal/http/route"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	const jury = "/contests/{contest}/jury"
	subject(func(p *pages) {
		addPage(p, jury+"/balloons", route.Observer, "jury-balloons", p.loadBalloons).notInCourses().
			in(juryMenu, running+25, locale.Say("Balloons"))
		addPage(p, jury+"/printouts", route.Observer, "jury-printouts", p.loadPrintouts).
			in(juryMenu, running+30, locale.Say("Printouts")).when(outsideCourse).markedBy(printing.Topic)
		addPage(p, "/contests/{contest}/print", route.Participant, "print", p.loadPrintouts).in(contestMenu, 60, locale.Say("Print")).
			when(func(c *route.Call) bool {
				rules, _ := p.Printing.Rules(c, c.Seat.ID)
				return c.Seat.Entrant != nil && rules.Mode != printing.Off
			})
		addPage(p, jury+"/entrants/import", route.Judge, "jury-import", nothing).notInCourses()
		addPage(p, jury+"/entrants/addresses", route.Observer, "jury-addresses", func(c *route.Call) (*addressesData, error) {
			shared, err := p.Enrolment.SharedAddresses(c, c.Seat)
			return &addressesData{Addresses: shared}, err
		})
		addPanel(p, "entrant", 40, route.Judge, "entrant-account", func(c *route.Call) (*entrantAccountData, error) {
			entrant, err := p.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
			return &entrantAccountData{Entrant: entrant}, err
		})
		p.file("/pictures/{hash}", route.Anyone|route.Always, (*route.Call).ServePicture)
	})
}

type addressesData struct{ Addresses []enrolment.SharedAddress }

type entrantAccountData struct{ Entrant *contest.Entrant }

type balloonsData struct {
	All balloon.List
	// Due and Handed are as much of All as is listed.
	Due, Handed []balloon.Balloon
}

func (p *pages) loadBalloons(c *route.Call) (*balloonsData, error) {
	list, err := p.Balloons.List(c, c.Seat, c.Query("frozen") != "")
	if err != nil {
		return nil, err
	}
	handed := slices.SortedFunc(slices.Values(list.Handed), func(a, b balloon.Balloon) int { return b.HandedAt.Compare(a.HandedAt) })
	first := func(all []balloon.Balloon) []balloon.Balloon { return all[:min(len(all), db.DefaultPageSize)] }
	return &balloonsData{All: list.List, Due: first(list.Due), Handed: first(handed)}, nil
}

type shownStatus struct {
	Name locale.Phrase
	Tone string
}

var printoutStatuses = map[printing.Status]shownStatus{
	printing.Held:      {locale.Say("Waits for the jury"), "warn"},
	printing.Queued:    {locale.Say("Waits for the printer"), "info"},
	printing.Printing:  {locale.Say("Being printed"), "info"},
	printing.Printed:   {locale.Say("Printed"), "good"},
	printing.Delivered: {locale.Say("Delivered"), ""},
	printing.Failed:    {locale.Say("Printing failed"), "bad"},
	printing.Rejected:  {locale.Say("Rejected by the jury"), "bad"},
}

type printoutsData struct {
	Printouts []printing.Printout
	Statuses  map[printing.Status]shownStatus
	Rules     printing.Rules
	// Left is what remains of the reader's pages.
	Left       int
	HasPrinter bool
	Next       int64
}

func (p *pages) loadPrintouts(c *route.Call) (*printoutsData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	rules, err := p.Printing.Rules(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	used, err := p.Printing.PagesUsed(c, c.Seat)
	if err != nil {
		return nil, err
	}
	printouts, next, err := p.Printing.List(c, c.Seat, printing.Filter{Page: page, Open: c.Seat.Observes() && c.Query("all") == ""})
	return &printoutsData{
		Printouts:  printouts,
		Next:       next,
		Statuses:   printoutStatuses,
		Rules:      rules,
		Left:       max(0, rules.Quota-used),
		HasPrinter: p.Printing.HasPrinter(),
	}, err
}
