package pages

import (
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		p.page("/contests/{contest}/jury/rejudges", route.Observer, "rejudges", p.loadRejudges).in(juryMenu, 25, locale.Say("Rejudges"))
		p.page("/problems/{problem}/rejudges", route.ProblemEditor, "rejudges",
			p.loadRejudges).in(problemMenu, 47, locale.Say("Rejudges")).when(
			takesCode,
		)
		p.page("/rejudges/{id}", route.SignedIn, "rejudge", p.loadRejudge)
		p.panel("submission", 10, route.SignedIn, "submission-rejudge", p.loadSubmissionRejudge)
	})
}

func (p *pages) loadRejudges(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	data := values{}
	if c.Seat != nil {
		data["Rejudges"], data["Next"], err = p.Rejudges.OfContest(c, c.Seat.ID, page)
	} else {
		data["Rejudges"], data["Next"], err = p.Rejudges.OfProblem(c, c.User, c.Problem.ID, page)
	}
	if err == nil {
		data["Languages"], err = p.Queue.Languages(c)
	}
	return data, err
}

func (p *pages) loadRejudge(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	preview, err := p.Rejudges.Preview(c, c.User, c.ID("id"), page)
	if err != nil {
		return nil, err
	}
	data := values{"Rejudge": preview, "Next": preview.Next}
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

// loadSubmissionRejudge offers the jury to rejudge the submission that the page shows.
func (p *pages) loadSubmissionRejudge(c *route.Call) (values, error) {
	if c.Seat == nil || !c.Seat.Judges() {
		return nil, nil
	}
	shown, err := p.Submissions.ByID(c, c.ID("id"))
	if err != nil {
		return nil, err
	}
	target, err := p.Problems.ByID(c, shown.ProblemID)
	if err != nil || target.Kind.Traits().Sends == spec.SendsFlag {
		return nil, err
	}
	return values{"Submission": shown.ID}, nil
}
