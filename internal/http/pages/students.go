package pages

import (
	"fmt"
	"net/url"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/submission"
	"podium/internal/http/route"
	"podium/internal/store/db"
	"podium/internal/teaching/grading"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/contests/{contest}/jury/work-groups", route.Observer, "jury-work-groups", p.loadWorkGroups).
			in(juryMenu, settingUp+40, locale.Say("Work groups")).when(func(c *route.Call) bool { return !outsideCourse(c) })
		addPanel(p, "contest-aside", 5, route.Participant, "work-group", p.loadOwnGroup)
	})
}

type workGroupsData struct {
	Students []*enrolment.Student
	Names    []string
	// Others is the course's other homework.
	Others []*contest.Contest
}

func (p *pages) loadWorkGroups(c *route.Call) (data *workGroupsData, err error) {
	data = &workGroupsData{}
	if outsideCourse(c) {
		return data, nil
	}
	if data.Students, err = p.Enrolment.Students(c, c.Seat.Contest); err != nil {
		return nil, err
	}
	for _, student := range data.Students {
		if student.Group != "" && !slices.Contains(data.Names, student.Group) {
			data.Names = append(data.Names, student.Group)
		}
	}
	taught, err := p.Courses.ByID(c, c.Seat.CourseID)
	if err != nil {
		return nil, err
	}
	all, err := p.Courses.Homework(c, taught)
	data.Others = slices.DeleteFunc(all, func(other *contest.Contest) bool { return other.ID == c.Seat.ID })
	return data, err
}

type ownGroupData struct {
	Group      enrolment.OwnGroup
	Adjustment grading.PersonalAdjustment
}

func (p *pages) loadOwnGroup(c *route.Call) (*ownGroupData, error) {
	if outsideCourse(c) || c.Seat.Entrant == nil {
		return nil, nil
	}
	group, err := p.Enrolment.OwnGroup(c, c.Seat)
	if err != nil {
		return nil, err
	}
	adjustments, err := p.Grading.OwnAdjustments(c, c.User)
	if _, adjusted := adjustments[c.Seat.ID]; group.Name == "" && !group.MayChange && !adjusted {
		return nil, err
	}
	return &ownGroupData{group, adjustments[c.Seat.ID]}, err
}

// standsInFor returns the seat of the student for whom a teacher has opened a task, or nil.
func (p *pages) standsInFor(c *route.Call) (*contest.Seat, error) {
	if c.Query("for") == "" || !c.Seat.Judges() || !c.Seat.Traits().Coursework {
		return nil, nil
	}
	return p.Contests.SeatOfEntrant(c, c.Seat.Contest, c.Query("for"))
}

// aimAtStudent has a task's form hand in for a student, beside that student's submissions.
func (p *pages) aimAtStudent(c *route.Call, data *taskData) (err error) {
	student := data.For.User
	data.Target = submitTarget{
		Path:   contestPath(c.Seat.Slug) + "/students/" + url.PathEscape(student.Name) + "/submissions",
		Fields: map[string]any{"task": data.Task.Label, "on_time": c.Query("as") != "now"},
		Draft:  fmt.Sprint(data.Target.Draft, " for ", student.ID),
	}
	filter := submission.Filter{Task: data.Task.Label, Entrant: data.For.EntrantID()}
	data.Submissions, _, err = p.Submissions.List(c, c.Seat, filter, db.Page{Limit: latestSubmissions})
	return err
}
