package pages

import (
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/ctf/flagcheck"
	"podium/internal/ctf/webhook"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	const jury = "/contests/{contest}/jury"
	subject(func(p *pages) {
		blank := func(c *route.Call) (*draftData, error) {
			return &draftData{}, c.Check(route.Staff)
		}
		addPage(p, "/new/challenge", route.Staff, "challenge-edit", blank)
		addPage(p, jury+"/tasks/new", route.Judge, "challenge-edit", blank)
		addPage(p, "/problems/{problem}/challenge", route.ProblemEditor, "challenge-edit", func(c *route.Call) (*draftData, error) {
			draft, err := p.Challenges.Read(c, c.Problem)
			return &draftData{Draft: draft}, err
		}).in(problemMenu, 20, locale.Say("Challenge")).when(hasTab("challenge"))
		addPage(p, jury+"/flags", route.Observer, "jury-flags", p.loadJuryFlags).in(juryMenu, running+15, locale.Say("Flags")).
			when(func(c *route.Call) bool { return showsTiles(c) || p.hasFlagTask(c) }).markedBy(flagcheck.TopicSharing)
		addPage(p, jury+"/webhooks", route.Observer, "jury-webhooks", func(c *route.Call) (*webhooksData, error) {
			hooks, err := p.Webhooks.List(c, c.Seat.ID)
			return &webhooksData{Webhooks: hooks}, err
		}).notInCourses().in(juryMenu, settingUp+55, locale.Say("Webhooks"))

		addPanel(p, "library-tools", 20, route.Staff, "challenge-new", nothing)
		addPanel(p, "contest-new", 30, route.Staff, "ctfd-import", nothing)
		addPanel(p, "desk", 5, route.Observer, "shared-flags", func(c *route.Call) (*sharedFlagsData, error) {
			shared, _, err := p.Flags.SharedFlags(c, c.Seat, db.Page{Limit: 3})
			return &sharedFlagsData{Shared: shared}, err
		})
	})
}

type draftData struct{ Draft challenge.Draft }

type webhooksData struct{ Webhooks []webhook.Status }

type sharedFlagsData struct{ Shared []flagcheck.Sharing }

func (p *pages) hasFlagTask(c *route.Call) bool {
	return slices.ContainsFunc(c.Seat.Tasks, func(task *contest.Task) bool {
		placed, err := p.Contests.ProblemOf(c, task)
		return err == nil && placed.Kind.Traits().TakesFlag()
	})
}

// flagTask is a line of the jury's page of flags.
type flagTask struct {
	tasklist.Standing
	Flags   []spec.Secret
	PerTeam bool
}

type flagsData struct {
	Tasks   []flagTask
	PerTeam bool
	Shared  []flagcheck.Sharing
	Next    int64
	Frozen  bool
}

func (p *pages) loadJuryFlags(c *route.Call) (*flagsData, error) {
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
	if err != nil {
		return nil, err
	}
	perTeam := slices.ContainsFunc(tasks, func(task flagTask) bool { return task.PerTeam })
	data := &flagsData{Tasks: tasks, PerTeam: perTeam, Shared: shared, Next: next}
	return data, p.Boards.Read(c, c.Seat.ID, func(b *board.Board) { data.Frozen = b.Frozen() })
}

// AwaitsRelease reports whether a task is held back, or has a time that is still to come.
func (*view) AwaitsRelease(task *contest.Task) bool {
	return task.Withdrawn == "" && !task.ReleasedBy(time.Now())
}

// Waiting returns the tasks that await their release.
func (v *view) Waiting(tasks []tasklist.Standing) []tasklist.Standing {
	return slices.DeleteFunc(slices.Clone(tasks), func(task tasklist.Standing) bool { return !v.AwaitsRelease(task.Task) })
}
