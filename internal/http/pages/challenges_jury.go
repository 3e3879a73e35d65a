package pages

import (
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/flagcheck"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	const jury = "/contests/{contest}/jury"
	subject(func(p *pages) {
		blank := func(c *route.Call) (values, error) {
			return values{"Draft": challenge.Draft{}, "NoTask": (*contest.Task)(nil)}, c.Check(route.Staff)
		}
		p.page("/new/challenge", route.Staff, "challenge-edit", blank)
		p.page(jury+"/tasks/new", route.Judge, "challenge-edit", blank)
		p.page("/problems/{problem}/challenge", route.ProblemEditor, "challenge-edit", func(c *route.Call) (values, error) {
			draft, err := p.Challenges.Read(c, c.Problem)
			return values{"Draft": draft}, err
		}).in(problemMenu, 20, locale.Say("Challenge")).when(func(c *route.Call) bool { return c.Problem.Kind.Traits().Sends == spec.SendsFlag })
		p.page(jury+"/flags", route.Observer, "jury-flags", p.loadJuryFlags).in(juryMenu, 45, locale.Say("Flags")).
			when(func(c *route.Call) bool { return isCTF(c) || p.hasFlagTask(c) }).markedBy(flagcheck.TopicSharing)
		p.page(jury+"/webhooks", route.Observer, "jury-webhooks", func(c *route.Call) (values, error) {
			hooks, err := p.Webhooks.List(c, c.Seat.ID)
			return values{"Webhooks": hooks}, err
		}).in(juryMenu, 85, locale.Say("Webhooks")).when(outsideCourse)

		always := func(*route.Call) (values, error) { return values{}, nil }
		p.panel("library-tools", 20, route.Staff, "challenge-new", always)
		p.panel("contest-new", 30, route.Staff, "ctfd-import", always)
		p.panel("contest-settings", 10, route.Judge, "ctf-settings", func(c *route.Call) (values, error) { return onlyIf(isCTF(c)), nil })
		p.panel("desk", 5, route.Observer, "shared-flags", func(c *route.Call) (values, error) {
			shared, _, err := p.Flags.SharedFlags(c, c.Seat, db.Page{Limit: 3})
			return values{"Shared": shared}, err
		})
	})
}

func (p *pages) hasFlagTask(c *route.Call) bool {
	return slices.ContainsFunc(c.Seat.Tasks, func(task *contest.Task) bool {
		placed, err := p.Problems.ByID(c, task.ProblemID)
		return err == nil && placed.Kind.Traits().Sends == spec.SendsFlag
	})
}

// flagTask is a line of the jury's page of flags.
type flagTask struct {
	tasklist.Standing
	Flags   []spec.Secret
	PerTeam bool
}

func (p *pages) loadJuryFlags(c *route.Call) (values, error) {
	standings, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	var tasks []flagTask
	for _, task := range standings {
		secrets, err := p.Flags.ChallengeOf(c, task.Task)
		if err != nil {
			return nil, err
		}
		if secrets == nil {
			continue
		}
		line := flagTask{Standing: task, PerTeam: slices.ContainsFunc(secrets.Flags, flagcheck.PerTeam)}
		if c.Seat.Entrusted(task.Task, task.Problem) {
			line.Flags = secrets.Flags
		}
		tasks = append(tasks, line)
	}
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	shared, next, err := p.Flags.SharedFlags(c, c.Seat, page)
	perTeam := slices.ContainsFunc(tasks, func(task flagTask) bool { return task.PerTeam })
	return values{"Tasks": tasks, "PerTeam": perTeam, "Shared": shared, "Next": next}, err
}
