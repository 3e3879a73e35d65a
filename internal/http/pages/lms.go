package pages

import (
	"errors"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/teaching/course"
	"podium/internal/teaching/lms"
	"podium/internal/text/locale"
)

func init() {
	subject(func(p *pages) {
		addPage(p, "/admin/platforms", route.Admin, "admin-platforms", func(c *route.Call) (*platformsData, error) {
			platforms, err := p.LMS.Platforms(c)
			return &platformsData{Platforms: platforms}, err
		}).in(adminMenu, 40, locale.Say("Learning platforms"))
		addPage(p, lms.ChoicePath, route.Anyone, "lti-choose", p.loadChoice)
		addPage(p, "/courses/{course}/lms", route.CourseAssistant, "course-lms", p.loadLink).
			in(courseMenu, 70, locale.Say("Learning platform")).when(func(c *route.Call) bool {
			platforms, _ := p.LMS.Platforms(c)
			return len(platforms) > 0
		})
		addPanel(p, "course-top", 10, route.CourseMember|route.HandIn, "stray-link",
			onlyIf(func(c *route.Call) bool { return c.Query(lms.StrayParameter) != "" }))
	})
}

type platformsData struct {
	Platforms []lms.Platform
	// Blank fills the form for a new one.
	Blank lms.Platform
}

// choiceData has no Choice if nothing waits. Else it has the Courses to choose from, or one Course with its Homework.
type choiceData struct {
	Choice   *lms.Choice
	Courses  []*course.Seat
	Course   *course.Seat
	Homework []*contest.Contest
}

func (p *pages) loadChoice(c *route.Call) (data *choiceData, err error) {
	data = &choiceData{}
	data.Choice, err = p.LMS.Choice(c, c.Cookie(lms.TicketCookie))
	if err == nil && data.Choice.Link == nil {
		data.Courses, err = p.Courses.Of(c, c.User)
		data.Courses = slices.DeleteFunc(data.Courses, func(seat *course.Seat) bool { return !seat.Teaches() })
		return data, err
	}
	if err == nil {
		data.Course, err = p.LMS.SeatAt(c, data.Choice, c.User)
	}
	if errors.Is(err, lms.ErrNoChoice) {
		return &choiceData{}, nil
	} else if err != nil {
		return nil, err
	}
	c.AllowFormsElsewhere()
	data.Homework, err = p.Courses.Homework(c, data.Course.Course)
	return data, err
}

// linkData has the Platforms to choose from, or a Link and its Report.
type linkData struct {
	Platforms []lms.Platform
	Link      *lms.Link
	Report    *lms.Report
}

func (p *pages) loadLink(c *route.Call) (data *linkData, err error) {
	data = &linkData{}
	if data.Link, err = p.LMS.LinkOf(c, c.Course.ID); err != nil {
		return nil, err
	}
	if data.Link == nil {
		data.Platforms, err = p.LMS.Platforms(c)
	} else {
		data.Report, err = p.LMS.Report(c, data.Link)
	}
	return data, err
}
