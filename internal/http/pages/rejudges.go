package pages

import (
	"podium/internal/core/rejudge"
	"podium/internal/http/route"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(
			p,
			"/contests/{contest}/jury/rejudges",
			route.Observer,
			"rejudges",
			p.loadRejudges,
		).in(
			juryMenu,
			running+20,
			locale.Say("Rejudges"),
		)
		addPage(p, "/problems/{problem}/rejudges", route.ProblemEditor, "rejudges", p.loadRejudges).
			in(problemMenu, 47, locale.Say("Rejudges")).when(hasTab("rejudges"))
		addPage(p, "/rejudges/{id}", route.SignedIn, "rejudge", p.loadRejudge)
		addPanel(p, "submission", 10, route.SignedIn, "submission-rejudge", p.loadSubmissionRejudge)
	})
}

type rejudgesData struct {
	Rejudges  []*rejudge.Rejudge
	Languages []job.Language
	Next      int64
}

func (p *pages) loadRejudges(c *route.Call) (*rejudgesData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	data := &rejudgesData{}
	if c.Seat != nil {
		data.Rejudges, data.Next, err = p.Rejudges.OfContest(c, c.Seat.ID, page)
	} else {
		data.Rejudges, data.Next, err = p.Rejudges.OfProblem(c, c.User, c.Problem.ID, page)
	}
	if err == nil {
		data.Languages, err = p.Queue.Languages(c)
	}
	return data, err
}

type rejudgeData struct {
	Rejudge rejudge.Preview
	Next    int64
}

func (p *pages) loadRejudge(c *route.Call) (*rejudgeData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	preview, err := p.Rejudges.Preview(c, c.User, c.ID("id"), page)
	if err != nil {
		return nil, err
	}
	data := &rejudgeData{Rejudge: preview, Next: preview.Next}
	if preview.Contest == "" {
		c.Problem, err = p.Problems.Open(c, c.User, preview.Problem)
		return data, err
	}
	host, err := p.Contests.BySlug(c, preview.Contest)
	if err == nil {
		c.Seat, err = p.Contests.Seat(c, host, c.User)
	}
	return data, err
}

type rejudgeOneData struct{ Submission int64 }

// loadSubmissionRejudge offers the jury to rejudge the submission that the page shows.
func (p *pages) loadSubmissionRejudge(c *route.Call) (*rejudgeOneData, error) {
	if c.Seat == nil || !c.Seat.Judges() {
		return nil, nil
	}
	shown, err := p.Submissions.ByID(c, c.ID("id"))
	if err != nil {
		return nil, err
	}
	target, err := p.Problems.ByID(c, shown.ProblemID)
	if err != nil || target.Kind.Traits().DecidedBy == spec.ByRequest {
		return nil, err
	}
	if files, err := p.Submissions.Files(c, shown.ID); err != nil || len(files) == 0 {
		return nil, err
	}
	return &rejudgeOneData{Submission: shown.ID}, nil
}
