package pages

import (
	"cmp"
	"fmt"
	"net/url"

	"podium/internal/core/submission"
	"podium/internal/core/testrun"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/practice/archive"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		list := addPage(p, "/archive", route.Anyone, "archive", p.loadArchive)
		list.in(siteMenu, 20, locale.Say("Archive"))
		list.in(archiveMenu, 10, locale.Say("Problems"))
		addPage(p, "/archive/status", route.Anyone, "archive-status", p.loadStatus).in(archiveMenu, 20, locale.Say("Status"))
		addPage(p, "/archive/ranking", route.Anyone, "archive-ranking", p.loadRanking).in(archiveMenu, 30, locale.Say("Ranking"))
		addPage(p, "/archive/users/{name}", route.Anyone, "archive-profile", p.loadProfile)
		addPage(p, "/problems/{problem}/statistics", route.ProblemReader, "problem-statistics", func(c *route.Call) (*statisticsData, error) {
			statistics, err := p.Archive.Statistics(c, c.Language(), c.Problem)
			return &statisticsData{Statistics: statistics}, err
		}).in(problemMenu, 12, locale.Say("Statistics")).when(func(c *route.Call) bool { return c.Problem.Public })

		addPanel(p, "user-menu", 10, route.SignedIn, "profile-link", nothing)
		addPanel(p, "task-tools", 10, route.Participant, "task-run", p.loadTaskRun)
	})
}

type statisticsData struct{ Statistics archive.Statistics }

type archiveData struct {
	Listing  archive.Listing
	Tags     []archive.Tag
	Filtered bool
	Next     int64
}

func (p *pages) loadArchive(c *route.Call) (*archiveData, error) {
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
	tags, err := p.Archive.Tags(c)
	return &archiveData{Listing: listing, Next: next, Tags: tags[:min(len(tags), tagsShown)], Filtered: filter != archive.Filter{}}, err
}

type statusData struct {
	Lines     []archive.Line
	Languages []job.Language
	Next      int64
}

func (p *pages) loadStatus(c *route.Call) (*statusData, error) {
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
	lines, next, err := p.Archive.Status(c, c.Language(), filter, page)
	return &statusData{Lines: lines, Next: next, Languages: languages}, err
}

type rankingData struct {
	Ranking archive.Ranking
	Next    int64
}

func (p *pages) loadRanking(c *route.Call) (*rankingData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	ranking, next, err := p.Archive.Ranking(c, c.User, page)
	return &rankingData{Ranking: ranking, Next: next}, err
}

type profileData struct {
	Profile  archive.Profile
	Calendar calendar
	Lines    []archive.Line
}

func (p *pages) loadProfile(c *route.Call) (*profileData, error) {
	profile, err := p.Archive.Profile(c, c.User, c.Language(), c.Path("name"))
	if err != nil {
		return nil, err
	}
	lines, _, err := p.Archive.Status(c, c.Language(), archive.StatusFilter{User: profile.Name}, db.Page{Limit: 10})
	return &profileData{Profile: profile, Calendar: calendarOf(profile.Activity, db.Now().Time), Lines: lines}, err
}

type problemData struct {
	Statement   statement
	Target      submitTarget
	Languages   []job.Language
	Submissions []submission.View
	// Runs offers test runs, and Closed says that a contest is using the problem.
	Runs, Closed bool
}

func (p *pages) loadProblem(c *route.Call) (*problemData, error) {
	path := "/problems/" + url.PathEscape(c.Problem.Slug)
	shown, err := p.statementOf(c, c.Problem, path)
	if err != nil {
		return nil, err
	}
	revision, err := p.Problems.Revision(c, c.Problem.RevisionID)
	if err != nil {
		return nil, err
	}
	data := &problemData{Statement: shown, Runs: testrun.Offered(nil, revision)}
	data.Target = submitTarget{Path: path + "/submissions", Fields: map[string]any{}, Draft: fmt.Sprint("problem ", c.Problem.ID)}
	if data.Closed, err = p.Contests.ClosedTo(c, c.User, c.Problem.ID); err != nil || c.User == nil {
		return data, err
	}
	if data.Languages, err = p.Queue.Languages(c); err != nil {
		return data, err
	}
	const latest = 8
	data.Submissions, err = p.Submissions.OwnOutsideContests(c, c.User, c.Problem.ID, latest)
	return data, err
}

type taskRunData struct{ Label string }

func (p *pages) loadTaskRun(c *route.Call) (*taskRunData, error) {
	task, placed, err := p.Tasks.Open(c, c.Seat, c.Path("label"))
	if err != nil {
		return nil, err
	}
	revision, err := p.Problems.Revision(c, placed.RevisionID)
	if err != nil || !testrun.Offered(c.Seat, revision) {
		return nil, err
	}
	return &taskRunData{Label: task.Label}, nil
}
