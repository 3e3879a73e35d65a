package api

import (
	"podium/internal/core/contest"
	"podium/internal/http/route"
	"podium/internal/model/spec"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
)

func init() {
	const one = "/courses/{course}"
	subject(func(a *api) {
		handleBody(a, "POST /courses", route.Staff, "Create a course, with the caller as its teacher",
			func(c *route.Call, settings course.Settings) (courseReply, error) {
				return replyWithCourse(a.Courses.Create(c, c.User, settings))
			})
		handle(a, "GET /courses", route.SignedIn, "List the caller's courses, newest first",
			func(c *route.Call, page *db.Page) (courseList, error) {
				seats, next, err := a.Courses.List(c, c.User, *page)
				return courseList{each(seats, courseOf), moreAfter(next)}, err
			})
		handleBody(a, "POST /courses/join", route.SignedIn, "Join a course by its code",
			func(c *route.Call, body joinCourseBody) (courseReply, error) {
				return replyWithCourse(a.Courses.Join(c, c.User, body.Code))
			})
		handle(a, "GET /due", route.SignedIn|route.Always, "List the caller's homework that has not ended, the soonest first",
			func(c *route.Call, _ *nothing) (dueList, error) {
				due, err := a.Grading.Due(c, c.User)
				return dueList{orEmpty(due)}, err
			})
		handle(a, "GET "+one, route.CourseMember|route.HandIn, "Read a course",
			func(c *route.Call, _ *nothing) (courseReply, error) { return courseOf(c.Course), nil })
		handleBody(a, "PATCH "+one, route.CourseTeacher, "Change a course",
			func(c *route.Call, body patch[course.Settings]) (courseReply, error) {
				return replyWithCourse(
					a.Courses.Update(c, c.Course, func(settings *course.Settings) error { return merge(body, settings, course.Settings{}) }),
				)
			})
		handleBody(a, "POST "+one+"/copy", route.CourseTeacher, "Copy a course to another term", a.copyCourse)

		handle(a, "GET "+one+"/members", route.CourseMember, "List the members; a student gets the staff and themselves",
			func(c *route.Call, _ *nothing) (courseMemberList, error) {
				members, err := a.Courses.MembersFor(c, c.Course)
				return courseMemberList{orEmpty(members)}, err
			})
		handleBody(a, "PUT "+one+"/members/{user}", route.CourseTeacher, "Add a member, or change one",
			func(c *route.Call, body course.Membership) (nothing, error) {
				return nothing{}, a.Courses.SetMember(c, c.Course, c.Path("user"), body)
			})
		handle(a, "DELETE "+one+"/members/{user}", route.CourseTeacher, "Take a member out; their work is kept",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Courses.RemoveMember(c, c.Course, c.Path("user"))
			})
		handleBody(a, "POST "+one+"/members/{user}/password-link", route.CourseTeacher,
			"Issue a password link for an account that the roster made", func(c *route.Call, _ nothing) (course.PasswordLink, error) {
				return a.Courses.PasswordLink(c, c.Course, c.Path("user"))
			})
		handleBody(a, "POST "+one+"/password-links", route.CourseTeacher, "Issue links for all of the roster's accounts that have no password",
			func(c *route.Call, _ nothing) (passwordLinkList, error) {
				links, withheld, err := a.Courses.FirstPasswordLinks(c, c.Course)
				return passwordLinkList{links, withheld}, err
			})

		handleBody(a, "POST "+one+"/homework", route.CourseTeacher, "Set homework or an exam; it needs a title, and due_at or ends_at", a.assign,
			bodyLimit(2<<20), onlyOnce)
		handle(a, "DELETE "+one+"/homework/{slug}", route.CourseTeacher, "Take homework out of the course; its jury keeps it",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Courses.Unassign(c, c.Course, c.Path("slug"))
			})
		handle(a, "GET "+one+"/homework", route.CourseMember|route.HandIn, "List the homework, with the caller's own times and points",
			func(c *route.Call, _ *nothing) (homeworkList, error) {
				homework, total, err := a.Grading.Assignments(c, c.Course)
				return homeworkList{orEmpty(homework), total}, err
			})
	})
}

type courseReply struct {
	course.Settings
	Role     course.Role `json:"role,omitempty" doc:"The caller's."`
	JoinCode string      `json:"join_code,omitempty" doc:"Students do not see it."`
}

func courseOf(seat *course.Seat) courseReply {
	reply := courseReply{Settings: seat.Settings, Role: seat.Role}
	if seat.Assists() {
		reply.JoinCode = seat.JoinCode
	}
	return reply
}

func replyWithCourse(seat *course.Seat, err error) (courseReply, error) {
	if err != nil {
		return courseReply{}, err
	}
	return courseOf(seat), nil
}

type courseList struct {
	Courses []courseReply `json:"courses"`
	More
}

type joinCourseBody struct {
	Code string `json:"code"`
}

type courseMemberList struct {
	Members []course.Member `json:"members"`
}

type passwordLinkList struct {
	Links    []course.PasswordLink `json:"links"`
	Withheld []string              `json:"withheld,omitempty" doc:"Those who lack a password, and whose link only an administrator can issue."`
}

type dueList struct {
	Homework []grading.Assignment `json:"homework"`
}

type homeworkList struct {
	Homework []grading.Assignment `json:"homework"`
	Total    spec.Score           `json:"total" doc:"The caller's weighted percentage so far."`
}

func (a *api) copyCourse(c *route.Call, sequel course.Sequel) (courseReply, error) {
	if err := c.Check(route.Staff); err != nil {
		return courseReply{}, err
	}
	return replyWithCourse(a.Courses.Copy(c, c.Course, sequel))
}

func (a *api) assign(c *route.Call, body patch[contest.Settings]) (contestReply, error) {
	settings := contest.DefaultSettings()
	if err := merge(body, &settings, contest.DefaultSettings()); err != nil {
		return contestReply{}, err
	}
	return forJury(a.Courses.Assign(c, c.Course, settings))
}
