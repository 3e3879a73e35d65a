package pages

import (
	"podium/internal/core/submission"
	"podium/internal/hall/claim"
	"podium/internal/hall/resubmission"
	"podium/internal/hall/triage"
	"podium/internal/hall/verification"
	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/verification", route.Observer, "jury-verification", p.loadVerification).notInCourses().
			in(juryMenu, running+10, locale.Say("Verification")).when(judgesPrograms).markedBy(verification.Topic)
		addPanel(p, "desk-stats", 5, route.Observer, "unconfirmed-count", p.loadUnconfirmedCount)
		addPanel(p, "desk", 30, route.Observer, "leads", p.loadLeads)
		addPanel(p, "submission-top", 10, route.Submitter, "submission-decision", p.loadDecision)
		addPanel(p, "submission", 20, route.Submitter, "submission-changes", p.loadChanges)
	})
}

// judgesPrograms leaves a contest's jury tools out of homework and of a CTF, whose flags no worker judges.
func judgesPrograms(c *route.Call) bool { return outsideCourse(c) && !c.Seat.Traits().Tiles }

type verificationData struct {
	Required bool
	Waiting  []verification.Waiting
	Next     int64
}

func (p *pages) loadVerification(c *route.Call) (*verificationData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	required, err := p.Verification.Required(c, c.Seat.ID)
	if err != nil {
		return nil, err
	}
	waiting, next, err := p.Verification.List(c, c.Seat, page)
	return &verificationData{Required: required, Waiting: waiting, Next: next}, err
}

type unconfirmedData struct{ Count int }

func (p *pages) loadUnconfirmedCount(c *route.Call) (*unconfirmedData, error) {
	if required, err := p.Verification.Required(c, c.Seat.ID); !required {
		return nil, err
	}
	count, err := p.Verification.Count(c, c.Seat.ID)
	return &unconfirmedData{Count: count}, err
}

type leadsData struct{ Leads []triage.Lead }

func (p *pages) loadLeads(c *route.Call) (*leadsData, error) {
	if !judgesPrograms(c) || !c.Seat.FinalizedAt.IsZero() || c.Seat.Phase() == score.Upcoming {
		return nil, nil
	}
	leads, err := p.Triage.Leads(c, c.Seat.Contest)
	return &leadsData{Leads: leads}, err
}

type decisionData struct {
	ID    int64
	Claim *claim.Claim
	// Held is nil unless a verdict waits for a judge.
	Held *submission.JuryView
}

// loadDecision offers the jury to claim the submission that the page shows, and to confirm its verdict.
func (p *pages) loadDecision(c *route.Call) (*decisionData, error) {
	if c.Seat == nil || !c.Seat.Observes() {
		return nil, nil
	}
	shown, err := p.Submissions.Detail(c, c.User, c.ID("id"))
	if err != nil || shown.Entrant == 0 || (!judgesPrograms(c) && !shown.Unconfirmed) {
		return nil, err
	}
	claims, err := p.Claims.On(c, c.Seat, claim.Submission)
	data := &decisionData{ID: shown.ID, Claim: claims[shown.ID]}
	if shown.Unconfirmed {
		data.Held = shown.Jury
	}
	return data, err
}

func (p *pages) loadChanges(c *route.Call) (*resubmission.Changes, error) {
	changes, err := p.Resubmissions.Changes(c, c.User, c.ID("id"))
	if changes.Previous == 0 {
		return nil, err
	}
	return &changes, err
}
