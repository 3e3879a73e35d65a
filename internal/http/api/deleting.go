package api

import (
	"podium/internal/http/route"
)

func init() {
	subject(func(a *api) {
		handle(a, "DELETE /contests/{contest}", route.Judge, "Delete a contest with all that was sent to it; its problems stay",
			func(c *route.Call, _ *nothing) (nothing, error) { return nothing{}, a.Contests.Delete(c, c.Seat) })
		handle(a, "DELETE /courses/{course}", route.CourseTeacher, "Delete a course with its homework; its problems and accounts stay",
			func(c *route.Call, _ *nothing) (nothing, error) { return nothing{}, a.Courses.Delete(c, c.Course) })
		handle(a, "DELETE /problems/{problem}", route.ProblemEditor, "Delete a problem that no contest has",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.Contests.DeleteProblem(c, c.User, c.Problem)
			})
	})
}
