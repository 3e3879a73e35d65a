package api

import (
	"io"
	"time"

	"podium/internal/http/route"
	"podium/internal/teaching/retention"
)

func init() {
	subject(func(a *api) {
		stream(a, "GET /users/{user}/export", route.Self, "Download what the site holds of a user", "application/zip", a.exportUser)
		handle(a, "DELETE /users/{user}", route.Admin, "Erase a user, and keep their ranks under a placeholder", a.eraseUser)
		handle(a, "GET /courses/{course}/retention", route.CourseMember, "Read when a course erases its students' work",
			func(c *route.Call, _ *nothing) (retention.Plan, error) {
				return a.Retention.Plan(c, c.Course.Course, time.Now())
			})
		handleBody(a, "PATCH /courses/{course}/retention", route.CourseTeacher, "Change how long a course keeps its students' work",
			func(c *route.Call, body patch[retention.Rule]) (retention.Plan, error) {
				return a.Retention.Update(c, c.Course, func(rule *retention.Rule) error { return merge(body, rule, retention.Rule{}) })
			})
	})
}

func (a *api) exportUser(c *route.Call) error {
	return a.Privacy.Export(c, c.User, c.Subject, func(write func(io.Writer) error) {
		c.Download(c.Subject.Name+"-data.zip", "application/zip")
		c.Stream(write)
	})
}

type erasedReply struct {
	Placeholder string `json:"placeholder" doc:"The user name that stands wherever theirs did."`
}

func (a *api) eraseUser(c *route.Call, _ *nothing) (erased erasedReply, _ error) {
	user, err := a.Accounts.ByName(c, c.Path("user"))
	if err == nil {
		erased.Placeholder, err = a.Privacy.Erase(c, c.User, user)
	}
	return erased, err
}
