package pages

import (
	"net/url"
	"time"

	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/standings/score"
	"podium/internal/teaching/course"
	"podium/internal/text/locale"
)

func init() {
	const one = "/courses/{course}"
	subject(func(p *pages) {
		p.page("/courses", route.SignedIn, "courses", p.loadCourses).in(siteMenu, 15, locale.Say("Courses"))
		p.page(one, route.CourseMember, "course", p.loadCourse).in(courseMenu, 10, locale.Say("Homework"))
		p.page(one+"/new", route.CourseTeacher, "course-assign", p.loadNewHomework)
		p.page(one+"/members", route.CourseAssistant, "course-members", p.loadCourseMembers).in(courseMenu, 50, locale.Say("Members"))
		p.page(one+"/grades", route.CourseAssistant, "course-grades", p.loadBook).in(courseMenu, 60, locale.Say("Grade book"))
		p.page(one+"/settings", route.CourseTeacher, "course-settings", func(c *route.Call) (values, error) {
			homework, err := p.Courses.Homework(c, c.Course.Course)
			return values{"Homework": homework}, err
		}).in(courseMenu, 90, locale.Say("Settings"))

		p.panel("home", 5, route.SignedIn, "due", func(c *route.Call) (values, error) {
			due, err := p.Grading.Due(c, c.User)
			if len(due) == 0 {
				return nil, err
			}
			return values{"Due": due}, err
		})
		p.panel("contest-header", 5, route.Reader, "coursework", func(c *route.Call) (values, error) {
			if c.Seat.CourseID == 0 {
				return nil, nil
			}
			taught, err := p.Courses.SeatByID(c, c.Seat.CourseID, c.User)
			if err != nil || !taught.Reads() {
				return nil, err
			}
			return values{"Course": taught}, nil
		})
		p.panel("contest-overview", 5, route.Participant, "exam-start", func(c *route.Call) (values, error) {
			return onlyIf(c.Seat.Entrant != nil && c.Seat.AwaitsStart()), nil
		})
	})
}

// outsideCourse keeps what only a competition needs out of the menus of homework.
func outsideCourse(c *route.Call) bool { return c.Seat.CourseID == 0 }

// CoursePath returns the path of the page's course. Its API is at the same path under /api/v1.
func (v *view) CoursePath() string { return "/courses/" + url.PathEscape(v.Course.Slug) }

func (p *pages) loadCourses(c *route.Call) (values, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	seats, next, err := p.Courses.List(c, c.User, page)
	if err != nil {
		return nil, err
	}
	due, err := p.Grading.Due(c, c.User)
	return values{"Courses": seats, "Next": next, "Due": due}, err
}

func (p *pages) loadCourse(c *route.Call) (values, error) {
	homework, total, err := p.Grading.Assignments(c, c.Course)
	if err != nil {
		return nil, err
	}
	members, err := p.Courses.MembersFor(c, c.Course)
	var staff []course.Member
	for _, member := range members {
		if member.Role != course.Student {
			staff = append(staff, member)
		}
	}
	return values{"Homework": homework, "Total": total, "Staff": staff, "Students": len(members) - len(staff)}, err
}

func (p *pages) loadNewHomework(c *route.Call) (values, error) {
	settings := contest.DefaultSettings()
	settings.StartsAt, settings.Exam = time.Now().Truncate(time.Hour), c.Query("exam") != ""
	if settings.Exam {
		settings.StartsAt = settings.StartsAt.AddDate(0, 0, 7)
		settings.EndsAt, settings.Feedback = settings.StartsAt.Add(2*time.Hour), contest.FeedbackVerdict
	} else {
		settings.DueAt = new(settings.StartsAt.AddDate(0, 0, 7))
	}
	return values{"Settings": &settings}, nil
}

func (p *pages) loadCourseMembers(c *route.Call) (values, error) {
	members, err := p.Courses.Members(c, c.Course.ID)
	return values{"Members": members, "Sections": course.Sections(members)}, err
}

func (p *pages) loadBook(c *route.Call) (values, error) {
	members, err := p.Courses.Members(c, c.Course.ID)
	if err != nil {
		return nil, err
	}
	book, err := p.Grading.Book(c, c.Course.Course, c.Query("group"))
	return values{"Book": book, "Sections": course.Sections(members)}, err
}

// deadlines is the reader's own due time and end in the page's contest. Either may be zero.
type deadlines struct {
	Due, End time.Time
	Late     bool
}

// Deadlines returns when the reader's work is due, and when nothing counts any more.
func (v *view) Deadlines() (own deadlines) {
	clock, now := v.Seat.Clock(v.Seat.Entrant), time.Now()
	if clock.Due < clock.End {
		own.Due, own.Late = time.UnixMicro(clock.Due), clock.Late(now) && clock.InTime(now)
	}
	if clock.End != score.Never {
		own.End = time.UnixMicro(clock.End)
	}
	return own
}

// LatePercent returns how much the reader would lose by submitting now.
func (v *view) LatePercent() int {
	return v.Seat.Clock(v.Seat.Entrant).LatePercent(&v.Seat.Options, time.Now())
}

// ExtraTime says how long an extension is, and Days, Hours and Minutes split it for a form.
func (v *view) ExtraTime(minutes int) values {
	return values{
		"Text": span(v.Language, time.Duration(minutes)*time.Minute),
		"Days": minutes / (24 * 60), "Hours": minutes / 60 % 24, "Minutes": minutes % 60,
	}
}
