package web

import (
	"slices"

	"podium/internal/challenge"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/locale"
	"podium/internal/route"
	"podium/internal/spec"
	"podium/internal/submission"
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
		}).in(problemMenu, 20, locale.Say("Challenge")).when(func(c *route.Call) bool { return c.Problem.Kind == spec.Flag })
		p.page(jury+"/flags", route.Observer, "jury-flags", p.loadJuryFlags).in(juryMenu, 45, locale.Say("Flags")).
			when(func(c *route.Call) bool { return isCTF(c) || p.hasFlagTask(c) }).markedBy(submission.TopicSharing)
		p.page(jury+"/webhooks", route.Observer, "jury-webhooks", func(c *route.Call) (values, error) {
			hooks, err := p.Webhooks.List(c, c.Seat.ID)
			return values{"Webhooks": hooks}, err
		}).in(juryMenu, 85, locale.Say("Webhooks")).when(outsideCourse)

		always := func(*route.Call) (values, error) { return values{}, nil }
		p.panel("library-tools", 20, route.Staff, "challenge-new", always)
		p.panel("contest-new", 30, route.Staff, "ctfd-import", always)
		p.panel("contest-settings", 10, route.Judge, "ctf-settings", func(c *route.Call) (values, error) { return onlyIf(isCTF(c)), nil })
		p.panel("desk", 5, route.Observer, "shared-flags", func(c *route.Call) (values, error) {
			shared, _, err := p.Submissions.SharedFlags(c, c.Seat, db.Page{Limit: 3})
			return values{"Shared": shared}, err
		})
	})
}

func (p *pages) hasFlagTask(c *route.Call) bool {
	return slices.ContainsFunc(c.Seat.Tasks, func(task *contest.Task) bool {
		placed, err := p.Problems.ByID(c, task.ProblemID)
		return err == nil && placed.Kind == spec.Flag
	})
}

// flagTask is a line of the jury's page of flags.
type flagTask struct {
	submission.TaskStanding
	Flags   []spec.Secret
	PerTeam bool
}

func (p *pages) loadJuryFlags(c *route.Call) (values, error) {
	standings, err := p.Submissions.Tasks(c, c.Seat)
	if err != nil {
		return nil, err
	}
	var tasks []flagTask
	for _, task := range standings {
		secrets, err := p.Submissions.ChallengeOf(c, task.Task)
		if err != nil {
			return nil, err
		}
		if secrets == nil {
			continue
		}
		line := flagTask{TaskStanding: task, PerTeam: slices.ContainsFunc(secrets.Flags, submission.PerTeam)}
		if c.Seat.Entrusted(task.Task, task.Problem) {
			line.Flags = secrets.Flags
		}
		tasks = append(tasks, line)
	}
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	shared, next, err := p.Submissions.SharedFlags(c, c.Seat, page)
	perTeam := slices.ContainsFunc(tasks, func(task flagTask) bool { return task.PerTeam })
	return values{"Tasks": tasks, "PerTeam": perTeam, "Shared": shared, "Next": next}, err
}
