package pages

import (
	"podium/internal/core/tasklist"
	"podium/internal/ctf/writeup"
	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/write-ups", route.Participant, "write-ups", p.loadWriteUps).notInCourses().
			in(contestMenu, 75, locale.Say("Write-ups")).when(p.takesWriteUps)
		addPage(p, "/contests/{contest}/jury/write-ups", route.Observer, "jury-write-ups", p.loadWriteUps).notInCourses().
			in(juryMenu, finishing+20, locale.Say("After the end")).when(showsTiles)
		addPanel(p, "team", 20, route.Participant, "ctfd-tools", onlyIf(showsTiles))
	})
}

func (p *pages) takesWriteUps(c *route.Call) bool {
	if c.Seat.Entrant == nil || c.Seat.Phase() != score.Ended {
		return false
	}
	terms, err := p.WriteUps.Terms(c, c.Seat.Contest)
	return err == nil && !terms.Closed
}

type writeUpsData struct {
	Terms    writeup.Terms
	WriteUps []writeup.WriteUp
	Tasks    []tasklist.Standing
	// Refusal says why the reader can hand in nothing now.
	Refusal string
}

func (p *pages) loadWriteUps(c *route.Call) (_ *writeUpsData, err error) {
	data := &writeUpsData{}
	if data.Terms, err = p.WriteUps.Terms(c, c.Seat.Contest); err != nil {
		return nil, err
	}
	if data.WriteUps, err = p.WriteUps.List(c, c.Seat); err != nil {
		return nil, err
	}
	if refusal := fault.As(p.WriteUps.Admit(c, c.Seat)); refusal != nil {
		data.Refusal = c.Language().Refusal(refusal)
	}
	data.Tasks, err = p.Tasks.List(c, c.Seat)
	return data, err
}

// TitleOf returns the title of the task that a write-up is about, or "".
func (d *writeUpsData) TitleOf(one writeup.WriteUp) string {
	for _, task := range d.Tasks {
		if task.ID == one.TaskID {
			return task.Problem.Title
		}
	}
	return ""
}
