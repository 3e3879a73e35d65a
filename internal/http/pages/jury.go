package pages

import (
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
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
		desk := addPage(p, jury, route.Observer, "jury", p.loadDesk)
		desk.in(contestMenu, 90, locale.Say("Jury")).markedBy(queue.TopicSubmissions)
		desk.in(juryMenu, 10, locale.Say("Desk"))
		addPage(p, jury+"/tasks", route.Observer, "jury-tasks", p.loadJuryTasks).in(juryMenu, settingUp+15, locale.Say("Tasks"))
		addPage(p, jury+"/entrants", route.Observer, "jury-entrants", p.loadEntrants).in(juryMenu, settingUp+35, locale.Say("Entrants"))
		addPage(p, jury+"/entrants/{id}", route.Observer, "jury-entrant", p.loadEntrant)
		addPage(p, jury+"/settings", route.Judge, "jury-settings", p.loadSettings).in(juryMenu, settingUp+10, locale.Say("Settings"))
		addPage(p, jury+"/audit", route.Observer, "audit", func(c *route.Call) (*auditData, error) { return p.loadAudit(c, c.Seat.ID) }).
			in(juryMenu, finishing+25, locale.Say("Audit log"))
		addPage(p, "/new/contest", route.Staff, "contest-new", func(*route.Call) (*newContestData, error) {
			settings := contest.DefaultSettings()
			settings.StartsAt = time.Now().Truncate(time.Hour).Add(time.Hour)
			settings.EndsAt = settings.StartsAt.Add(5 * time.Hour)
			return &newContestData{Settings: &settings}, nil
		})
	})
}

type newContestData struct{ Settings *contest.Settings }

type deskData struct {
	Attention         submission.Attention
	Workers, Entrants int
	Frozen            bool
}

func (p *pages) loadDesk(c *route.Call) (*deskData, error) {
	attention, err := p.Submissions.Attention(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	workers, err := p.Queue.Workers(c)
	if err != nil {
		return nil, err
	}
	data := &deskData{Attention: attention, Workers: len(slices.DeleteFunc(workers, func(w queue.Worker) bool { return !w.Online() }))}
	return data, p.Boards.Read(c, c.Seat.ID, func(b *board.Board) {
		data.Frozen, data.Entrants = b.Frozen() && !c.Seat.BoardIsPrivate(), b.Page(board.Query{View: board.Jury, Page: 1}).Total
	})
}

type juryTasksData struct {
	Tasks    []tasklist.Standing
	Problems []*problem.Problem
	Now      time.Time
}

func (p *pages) loadJuryTasks(c *route.Call) (*juryTasksData, error) {
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	problems, _, err := p.Problems.Editable(c, c.User, "", db.Page{Limit: db.MaxPageSize})
	return &juryTasksData{Tasks: tasks, Problems: problems, Now: time.Now()}, err
}

type entrantsData struct {
	Entrants []*contest.Entrant
	Members  map[int64][]contest.Member
	Next     int64
}

func (p *pages) loadEntrants(c *route.Call) (*entrantsData, error) {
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
	return &entrantsData{Entrants: entrants, Members: members, Next: next}, err
}

type entrantData struct {
	Entrant     *contest.Entrant
	Members     []contest.Member
	Adjustments []enrolment.Adjustment
}

func (p *pages) loadEntrant(c *route.Call) (*entrantData, error) {
	entrant, err := p.Contests.Entrant(c, c.Seat.ID, c.ID("id"))
	if err != nil {
		return nil, err
	}
	members, err := p.Contests.Members(c, entrant.ID)
	if err != nil {
		return nil, err
	}
	adjustments, err := p.Enrolment.Adjustments(c, c.Seat.ID, entrant.ID)
	return &entrantData{Entrant: entrant, Members: members[entrant.ID], Adjustments: adjustments}, err
}

type settingsData struct {
	Settings  *contest.Settings
	Languages []job.Language
	Jurors    []contest.Juror
	Penalty   int
}

func (p *pages) loadSettings(c *route.Call) (*settingsData, error) {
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
	return &settingsData{
		Settings:  &c.Seat.Settings,
		Languages: languages,
		Jurors:    jurors,
		Penalty:   score.PenaltyMinutes(&c.Seat.Options),
	}, err
}
