package pages

import (
	"net/url"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/standings/score"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/text/locale"
)

func init() {
	const one = "/courses/{course}"
	subject(func(p *pages) {
		addPage(p, "/courses", route.SignedIn|route.Always, "courses", p.loadCourses).in(siteMenu, 15, locale.Say("Courses"))
		addPage(p, one, route.CourseMember|route.HandIn, "course", p.loadCourse).in(courseMenu, 10, locale.Say("Homework"))
		addPage(p, one+"/new", route.CourseTeacher, "course-assign", p.loadNewHomework)
		addPage(p, one+"/members", route.CourseAssistant, "course-members", p.loadCourseMembers).in(courseMenu, 50, locale.Say("Members"))
		addPage(p, one+"/grades", route.CourseAssistant, "course-grades", p.loadBook).in(courseMenu, 60, locale.Say("Grade book"))
		addPage(p, one+"/settings", route.CourseTeacher, "course-settings", func(c *route.Call) (*courseSettingsData, error) {
			homework, err := p.Courses.Homework(c, c.Course.Course)
			return &courseSettingsData{Homework: homework}, err
		}).in(courseMenu, 90, locale.Say("Settings"))

		addPanel(p, "home", 5, route.SignedIn|route.Always, "due", func(c *route.Call) (*dueData, error) {
			due, err := p.Grading.Due(c, c.User)
			if len(due) == 0 {
				return nil, err
			}
			return &dueData{Due: due}, err
		})
		addPanel(p, "contest-header", 5, route.Reader|route.HandIn, "coursework", func(c *route.Call) (*courseworkData, error) {
			if c.Seat.CourseID == 0 {
				return nil, nil
			}
			taught, err := p.Courses.SeatByID(c, c.Seat.CourseID, c.User)
			if err != nil || !taught.Reads() {
				return nil, err
			}
			return &courseworkData{Course: taught}, nil
		})
		addPanel(p, "contest-overview", 5, route.Participant|route.HandIn, "exam-start",
			onlyIf(func(c *route.Call) bool { return c.Seat.MayStartTimer() }))
		for _, place := range []string{"contest-overview", "task-tools"} {
			addPanel(p, place, 6, route.Participant|route.HandIn, "exam-finish",
				onlyIf(func(c *route.Call) bool { return enrolment.MayFinish(c.Seat, time.Now()) }))
		}
		addPanel(p, "contest-overview", 5, route.Participant|route.HandIn, "exam-opening", func(c *route.Call) (*noData, error) {
			if binds, err := p.Contests.BindsOnOpening(c, c.Seat); !binds {
				return nil, err
			}
			return nothing(c)
		})
	})
}

type courseSettingsData struct{ Homework []*contest.Contest }

type dueData struct{ Due []grading.Assignment }

type courseworkData struct{ Course *course.Seat }

// outsideCourse keeps what only a competition needs out of homework.
func outsideCourse(c *route.Call) bool { return c.Seat.CourseID == 0 }

// CoursePath returns the path of the page's course. Its API is at the same path under /api/v1.
func (v *view) CoursePath() string { return "/courses/" + url.PathEscape(v.Course.Slug) }

type coursesData struct {
	Courses []*course.Seat
	Due     []grading.Assignment
	Next    int64
}

func (p *pages) loadCourses(c *route.Call) (*coursesData, error) {
	page, err := listPage(c)
	if err != nil {
		return nil, err
	}
	seats, next, err := p.Courses.List(c, c.User, page)
	if err != nil {
		return nil, err
	}
	due, err := p.Grading.Due(c, c.User)
	return &coursesData{Courses: seats, Next: next, Due: due}, err
}

type courseData struct {
	Homework []grading.Assignment
	Total    spec.Score
	Staff    []course.Member
	Students int
}

func (p *pages) loadCourse(c *route.Call) (*courseData, error) {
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
	return &courseData{Homework: homework, Total: total, Staff: staff, Students: len(members) - len(staff)}, err
}

func (p *pages) loadNewHomework(c *route.Call) (*newContestData, error) {
	settings := contest.DefaultSettings()
	settings.StartsAt, settings.Exam = time.Now().Truncate(time.Hour), c.Query("exam") != ""
	if settings.Exam {
		settings.StartsAt = settings.StartsAt.AddDate(0, 0, 7)
		settings.EndsAt, settings.Feedback = settings.StartsAt.Add(2*time.Hour), contest.FeedbackVerdict
	} else {
		settings.DueAt = new(settings.StartsAt.AddDate(0, 0, 7))
	}
	return &newContestData{Settings: &settings}, nil
}

type membersData struct {
	Members  []course.Member
	Sections []string
}

func (p *pages) loadCourseMembers(c *route.Call) (*membersData, error) {
	members, err := p.Courses.Members(c, c.Course.ID)
	return &membersData{Members: members, Sections: course.Sections(members)}, err
}

type bookData struct {
	Book     *grading.Book
	Sections []string
}

func (p *pages) loadBook(c *route.Call) (*bookData, error) {
	members, err := p.Courses.Members(c, c.Course.ID)
	if err != nil {
		return nil, err
	}
	book, err := p.Grading.Book(c, c.Course.Course, c.Query("group"))
	return &bookData{Book: book, Sections: course.Sections(members)}, err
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

// extraTime is an extension in words, and split for a form.
type extraTime struct {
	Text string
	enrolment.Extension
}

// ExtraTime says how long an extension is.
func (v *view) ExtraTime(minutes int) extraTime {
	return extraTime{span(v.Language, time.Duration(minutes)*time.Minute), enrolment.ExtensionOf(minutes)}
}
