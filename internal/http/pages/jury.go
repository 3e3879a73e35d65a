package pages

import (
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/queue"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/standings/board"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	const jury = "/contests/{contest}/jury"
	subject(func(p *pages) {
		desk := p.page(jury, route.Observer, "jury", p.loadDesk)
		desk.in(contestMenu, 90, locale.Say("Jury")).markedBy(queue.TopicSubmissions)
		desk.in(juryMenu, 10, locale.Say("Desk"))
		p.page(jury+"/tasks", route.Observer, "jury-tasks", p.loadJuryTasks).in(juryMenu, 40, locale.Say("Tasks"))
		p.page(jury+"/entrants", route.Observer, "jury-entrants", p.loadEntrants).in(juryMenu, 50, locale.Say("Entrants"))
		p.page(jury+"/entrants/{id}", route.Observer, "jury-entrant", p.loadEntrant)
		p.page(jury+"/settings", route.Judge, "jury-settings", p.loadSettings).in(juryMenu, 80, locale.Say("Settings"))
		p.page(jury+"/audit", route.Observer, "audit", func(c *route.Call) (values, error) { return p.loadAudit(c, c.Seat.ID) }).
			in(juryMenu, 90, locale.Say("Audit log"))
		p.page("/new/contest", route.Staff, "contest-new", func(*route.Call) (values, error) {
			settings := contest.DefaultSettings()
			settings.StartsAt = time.Now().Truncate(time.Hour).Add(time.Hour)
			settings.EndsAt = settings.StartsAt.Add(5 * time.Hour)
			return values{"Settings": &settings}, nil
		})
	})
}

func (p *pages) loadDesk(c *route.Call) (values, error) {
	attention, err := p.Submissions.Attention(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	workers, err := p.Queue.Workers(c)
	if err != nil {
		return nil, err
	}
	data := values{"Attention": attention, "Workers": len(slices.DeleteFunc(workers, func(w queue.Worker) bool { return !w.Online() }))}
	return data, p.Boards.Read(c, c.Seat.ID, func(b *board.Board) {
		data["Frozen"], data["Entrants"] = b.Frozen() && !c.Seat.BoardIsPrivate(), b.Page(board.Query{View: board.Jury, Page: 1}).Total
	})
}

func (p *pages) loadJuryTasks(c *route.Call) (values, error) {
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	problems, _, err := p.Problems.Editable(c, c.User, db.Page{Limit: db.MaxPageSize})
	return values{"Tasks": tasks, "Problems": problems, "Now": time.Now(), "Traits": c.Seat.Traits()}, err
}

func (p *pages) loadEntrants(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	entrants, next, err := p.Contests.Entrants(c, c.Seat.ID, c.Query("q"), page)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(entrants))
	for i, entrant := range entrants {
		ids[i] = entrant.ID
	}
	members, err := p.Contests.Members(c, ids...)
	return values{"Entrants": entrants, "Members": members, "Next": next}, err
}

func (p *pages) loadEntrant(c *route.Call) (values, error) {
	entrant, err := p.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
	if err != nil {
		return nil, err
	}
	members, err := p.Contests.Members(c, entrant.ID)
	if err != nil {
		return nil, err
	}
	adjustments, err := p.Enrolment.Adjustments(c, c.Seat.ID, entrant.ID)
	return values{"Entrant": entrant, "Members": members[entrant.ID], "Adjustments": adjustments, "Traits": c.Seat.Traits()}, err
}

func (p *pages) loadSettings(c *route.Call) (values, error) {
	languages, err := p.Queue.Languages(c)
	if err != nil {
		return nil, err
	}
	// Without its box, saving would drop an allowed language that no worker has at present.
	languages = slices.Clone(languages)
	for _, id := range c.Seat.Languages {
		if !slices.ContainsFunc(languages, func(language job.Language) bool { return language.ID == id }) {
			languages = append(languages, job.Language{ID: id, Name: id})
		}
	}
	jurors, err := p.Contests.Jurors(c, c.Seat.ID)
	return values{
		"Settings":  &c.Seat.Settings,
		"Languages": languages,
		"Jurors":    jurors,
		"Penalty":   score.PenaltyMinutes(&c.Seat.Options),
	}, err
}
