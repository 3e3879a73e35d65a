package pages

import (
	"podium/internal/ctf/entryform"
	"podium/internal/http/route"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/entry-form", route.Judge, "jury-entry-form", func(c *route.Call) (*entryform.Form, error) {
			form, err := p.EntryForms.Form(c, c.Seat.ID)
			return &form, err
		}).notInCourses().in(juryMenu, settingUp+45, locale.Say("Entry form"))
		addPanel(p, "team", 10, route.Participant, "own-answers", p.loadOwnAnswers)
		addPanel(p, "contest-aside", 10, route.Participant, "own-division", p.loadOwnAnswers)
		addPanel(p, "entrant", 5, route.Observer, "entrant-answers", p.loadEntrantAnswers)
		addPanel(p, "entrant-tools", 10, route.Observer, "answers-export", onlyIf(outsideCourse))
	})
}

type ownAnswersData struct {
	Sheet *entryform.Sheet
	// Division is also known to a member who cannot change it.
	Division string
}

func (p *pages) loadOwnAnswers(c *route.Call) (*ownAnswersData, error) {
	form, err := p.EntryForms.Form(c, c.Seat.ID)
	if err != nil || form.IsEmpty() || c.Seat.Entrant == nil {
		return nil, err
	}
	sheet, err := p.EntryForms.Sheet(c, c.Seat, c.Seat.Entrant.ID)
	return &ownAnswersData{&sheet, form.DivisionOf(c.Seat.Entrant)}, err
}

func (p *pages) loadEntrantAnswers(c *route.Call) (*entryform.Export, error) {
	entrant, err := p.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
	if err != nil {
		return nil, err
	}
	export, err := p.EntryForms.Export(c, c.Seat.ID, entrant)
	if len(export.Form.Fields) == 0 {
		return nil, err
	}
	return &export, err
}

// BlankSheet returns what is asked of someone who founds an entrant, or else joins one.
func (v *view) BlankSheet(founds bool) (*entryform.Sheet, error) {
	form, err := v.pages.EntryForms.Form(v.Call, v.Seat.ID)
	return &entryform.Sheet{Form: form.For(founds, true)}, err
}
