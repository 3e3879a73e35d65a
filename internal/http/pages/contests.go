package pages

import (
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/tasklist"
	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/{$}", route.Anyone|route.Always, "contests", p.loadContests).in(siteMenu, 10, locale.Say("Contests"))
		addPage(p, "/contests/{contest}", route.KnowsContest|route.HandIn, "contest", p.loadContest).in(contestMenu, 10, locale.Say("Overview"))
		addPage(p, "/contests/{contest}/team", route.Participant, "team", p.loadTeam).notInCourses().
			in(contestMenu, 70, locale.Say("My entry")).when(func(c *route.Call) bool { return c.Seat.Entrant != nil })
	})
}

type contestSection struct {
	Title    locale.Phrase
	Contests []*contest.Contest
}

type contestsData struct {
	Sections []contestSection
	Any      bool
	Next     int64
}

func (p *pages) loadContests(c *route.Call) (*contestsData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	contests, next, err := p.Contests.List(c, c.User, page)
	var running, upcoming, ended []*contest.Contest
	for _, listed := range contests {
		// Homework is listed in its course.
		if listed.CourseID != 0 {
			continue
		}
		switch listed.Phase() {
		case score.Upcoming:
			upcoming = append(upcoming, listed)
		case score.Ended:
			ended = append(ended, listed)
		default:
			running = append(running, listed)
		}
	}
	slices.SortStableFunc(upcoming, func(a, b *contest.Contest) int { return a.StartsAt.Compare(b.StartsAt) })
	slices.SortStableFunc(ended, func(a, b *contest.Contest) int { return b.EndsAt.Compare(a.EndsAt) })
	return &contestsData{Any: len(running)+len(upcoming)+len(ended) > 0, Next: next, Sections: []contestSection{
		{locale.Say("Running"), running}, {locale.Say("Upcoming"), upcoming}, {locale.Say("Ended"), ended},
	}}, err
}

type contestData struct {
	Tasks []tasklist.Standing
	Rules []locale.Phrase
	// HasRoom says that the reader's team could invite someone.
	HasRoom bool
}

func (p *pages) loadContest(c *route.Call) (*contestData, error) {
	scoring := c.Seat.Scoring()
	scoring.FreezesAt = c.Seat.Freeze()
	tasks, err := p.Tasks.List(c, c.Seat)
	if err != nil {
		return nil, err
	}
	hasRoom, err := p.Enrolment.HasRoom(c, c.Seat)
	return &contestData{Tasks: tasks, Rules: score.Explain(scoring), HasRoom: hasRoom}, err
}

type teamData struct {
	Members []contest.Member
	Captain bool
}

func (p *pages) loadTeam(c *route.Call) (*teamData, error) {
	if c.Seat.Entrant == nil {
		return nil, contest.ErrNotEntered
	}
	members, err := p.Contests.Members(c, c.Seat.Entrant.ID)
	own := members[c.Seat.Entrant.ID]
	return &teamData{Members: own, Captain: c.Seat.Captains(own)}, err
}

// timing is where a contest stands for the reader, for the clock in its header.
type timing struct {
	Phase           score.Phase
	Now, Start, End time.Time
}

// Timing returns the reader's own schedule in the page's contest.
func (v *view) Timing() timing {
	now, clock := time.Now(), v.Seat.Clock(v.Seat.Entrant)
	own := timing{Phase: clock.Phase(now), Now: now, Start: time.UnixMicro(clock.Start)}
	// The clock runs down to the due time first, and then to the end.
	if clock.Due < clock.End && !clock.Late(now) {
		own.End = time.UnixMicro(clock.Due)
	} else if clock.End != score.Never {
		own.End = time.UnixMicro(clock.End)
	}
	return own
}

// ContestTime returns how far into the page's contest a moment is for an entrant, who may have a
// start of their own.
func (v *view) ContestTime(entrantID int64, at time.Time) (string, error) {
	entrant, err := v.pages.Contests.EntrantIfAny(v.Call, v.Seat.ID, entrantID)
	return clock(v.Seat.Clock(entrant).Elapsed(at)), err
}
