package pages

import (
	"cmp"
	"net/url"

	"podium/internal/core/testrun"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		list := p.page("/archive", route.Anyone, "archive", p.loadArchive)
		list.in(siteMenu, 20, locale.Say("Archive")).when(p.outsideExams)
		list.in(archiveMenu, 10, locale.Say("Problems"))
		p.page("/archive/status", route.Anyone, "archive-status", p.loadStatus).in(archiveMenu, 20, locale.Say("Status"))
		p.page("/archive/ranking", route.Anyone, "archive-ranking", p.loadRanking).in(archiveMenu, 30, locale.Say("Ranking"))
		p.page("/archive/users/{name}", route.Anyone, "archive-profile", p.loadProfile)
		p.page("/problems/{problem}/statistics", route.ProblemReader, "problem-statistics", func(c *route.Call) (values, error) {
			statistics, err := p.Archive.Statistics(c, c.User, c.Language(), c.Problem)
			return values{"Statistics": statistics}, err
		}).in(problemMenu, 12, locale.Say("Statistics")).when(func(c *route.Call) bool { return c.Problem.Public })

		p.panel("user-menu", 10, route.SignedIn, "profile-link", func(c *route.Call) (values, error) { return onlyIf(p.outsideExams(c)), nil })
		p.panel("task-tools", 10, route.Participant, "task-run", p.loadTaskRun)
	})
}

// outsideExams only tidies menus. The pages behind them refuse by themselves.
func (p *pages) outsideExams(c *route.Call) bool {
	sitting, _ := p.Courses.Sitting(c, c.User)
	return !sitting
}

func (p *pages) loadArchive(c *route.Call) (values, error) {
	page, pageErr := listPage(c)
	difficulty, err := c.Number("difficulty")
	if err := cmp.Or(pageErr, err); err != nil {
		return nil, err
	}
	filter := archive.Filter{
		Text:       c.Query("q"),
		Tag:        c.Query("tag"),
		Difficulty: int(difficulty),
		Progress:   archive.Progress(c.Query("progress")),
	}
	listing, next, err := p.Archive.List(c, c.User, c.Language(), filter, page)
	if err != nil {
		return nil, err
	}
	const tagsShown = 60
	tags, err := p.Archive.Tags(c, c.User)
	return values{"Listing": listing, "Next": next, "Tags": tags[:min(len(tags), tagsShown)], "Filtered": filter != archive.Filter{}}, err
}

func (p *pages) loadStatus(c *route.Call) (values, error) {
	page, pageErr := listPage(c)
	languages, err := p.Queue.Languages(c)
	if err := cmp.Or(pageErr, err); err != nil {
		return nil, err
	}
	filter := archive.StatusFilter{
		Problem:  c.Query("problem"),
		User:     c.Query("user"),
		Language: c.Query("language"),
		Verdict:  c.Query("verdict"),
	}
	lines, next, err := p.Archive.Status(c, c.User, c.Language(), filter, page)
	return values{"Lines": lines, "Next": next, "Languages": languages}, err
}

func (p *pages) loadRanking(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	ranking, next, err := p.Archive.Ranking(c, c.User, page)
	return values{"Ranking": ranking, "Next": next}, err
}

func (p *pages) loadProfile(c *route.Call) (values, error) {
	profile, err := p.Archive.Profile(c, c.User, c.Language(), c.Path("name"))
	if err != nil {
		return nil, err
	}
	lines, _, err := p.Archive.Status(c, c.User, c.Language(), archive.StatusFilter{User: profile.Name}, db.Page{Limit: 10})
	return values{"Profile": profile, "Calendar": calendarOf(profile.Activity, db.Now().Time), "Lines": lines}, err
}

func (p *pages) loadProblem(c *route.Call) (values, error) {
	shown, err := p.statementOf(c, c.Problem, "/problems/"+url.PathEscape(c.Problem.Slug))
	if err != nil {
		return nil, err
	}
	revision, err := p.Problems.Revision(c, c.Problem.RevisionID)
	if err != nil {
		return nil, err
	}
	data := values{"Statement": shown, "Runs": testrun.Offered(nil, revision), "ByHand": revision.Kind.Traits().DecidedBy == spec.ByPerson}
	if data["Closed"], err = p.Contests.ClosedTo(c, c.User, c.Problem.ID); err != nil || c.User == nil {
		return data, err
	}
	if data["Languages"], err = p.Queue.Languages(c); err != nil || !p.outsideExams(c) {
		return data, err
	}
	const latest = 8
	data["Submissions"], err = p.Submissions.OwnOutsideContests(c, c.User, c.Problem.ID, latest)
	return data, err
}

func (p *pages) loadTaskRun(c *route.Call) (values, error) {
	task, placed, err := p.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return nil, err
	}
	revision, err := p.Problems.Revision(c, placed.RevisionID)
	if err != nil || !testrun.Offered(c.Seat, revision) {
		return nil, err
	}
	return values{"Label": task.Label}, nil
}
