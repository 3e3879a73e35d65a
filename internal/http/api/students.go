package api

import (
	"podium/internal/core/enrolment"
	"podium/internal/core/submission"
	"podium/internal/format/sheet"
	"podium/internal/http/route"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
)

func init() {
	const host, student = "/contests/{contest}", "/contests/{contest}/students/{user}"
	subject(func(a *api) {
		handle(a, "GET "+host+"/students", route.Observer, "List a homework's students with their groups",
			func(c *route.Call, _ *nothing) (studentList, error) {
				students, err := a.Enrolment.Students(c, c.Seat.Contest)
				return studentList{orEmpty(students)}, err
			})
		handleCode(a, "POST "+student+"/submissions", route.Judge, "Hand in for a student", a.handInFor,
			parameter("header", "Idempotency-Key", "Makes a repeat of the request return the first submission."), zipCharset)
		handlePatch(a, "PATCH "+student+"/adjustment", route.Grader, "Change what one student gets on top of their group's mark",
			func(c *route.Call) (grading.PersonalAdjustment, error) {
				return a.Grading.AdjustmentOf(c, c.Seat.Contest, c.Path("user"))
			},
			func(c *route.Call, adjustment grading.PersonalAdjustment) error {
				return a.Grading.Adjust(c, c.Seat, c.Path("user"), adjustment)
			})

		handleBody(a, "POST "+host+"/work-groups", route.Judge, "Put students into a group, or take them out of theirs",
			func(c *route.Call, body workGroupBody) (regrouped, error) {
				wanted := each(body.Members, func(user string) enrolment.Grouping { return enrolment.Grouping{User: user, Group: body.Name} })
				return movedCount(a.Enrolment.SetGroups(c, c.Seat, wanted))
			})
		handle(a, "POST "+host+"/work-groups/import", route.Judge, "Set groups from a table of user names and groups, all or none",
			a.importWorkGroups, takes("text/csv", xlsxType))
		handleBody(a, "POST "+host+"/work-groups/copy", route.Judge, "Take over the groups of other homework of the course",
			func(c *route.Call, body groupSource) (regrouped, error) {
				return movedCount(a.Enrolment.CopyGroups(c, c.Seat, body.From))
			})

		handle(a, "GET "+host+"/work-group", route.Participant, "Read one's own group",
			func(c *route.Call, _ *nothing) (enrolment.OwnGroup, error) { return a.Enrolment.OwnGroup(c, c.Seat) })
		handleBody(a, "POST "+host+"/work-group", route.Participant, "Found a group, or join one with its code",
			func(c *route.Call, wish enrolment.GroupWish) (nothing, error) {
				return nothing{}, a.Enrolment.JoinGroup(c, c.Seat, wish)
			})
		handle(a, "DELETE "+host+"/work-group", route.Participant, "Leave one's group",
			func(c *route.Call, _ *nothing) (nothing, error) { return nothing{}, a.Enrolment.LeaveGroup(c, c.Seat) })
	})
}

type studentList struct {
	Students []*enrolment.Student `json:"students"`
}

type workGroupBody struct {
	Name    string   `json:"name,omitempty" doc:"Of a new group or of one that exists. Without it, the students work alone."`
	Members []string `json:"members" minItems:"1" maxItems:"10000" doc:"User names."`
}

type groupSource struct {
	From string `json:"from" doc:"The homework's slug."`
}

type regrouped struct {
	Moved int `json:"moved" doc:"How many students have changed their group."`
}

func movedCount(moved int, err error) (regrouped, error) { return regrouped{moved}, err }

func (a *api) importWorkGroups(c *route.Call, options *sheet.Options) (regrouped, error) {
	upload, err := uploadedTable(c, sheet.MaxBytes, options)
	if err != nil {
		return regrouped{}, err
	}
	wanted, err := course.ReadGroups(upload, *options)
	if err != nil {
		return regrouped{}, err
	}
	return movedCount(a.Enrolment.SetGroups(c, c.Seat, wanted))
}

type handInBody struct {
	Task string `json:"task"`
	Code
	Sheet
	OnTime bool `json:"on_time,omitempty" doc:"Counts it as received by the student's due time, and not now."`
}

func (a *api) handInFor(c *route.Call, body handInBody) (submission.View, error) {
	request, err := body.request(c)
	if err != nil {
		return submission.View{}, err
	}
	body.addTo(&request)
	request.Task = body.Task
	stored, err := a.Submissions.HandInFor(c, c.Seat, c.Path("user"), request, body.OnTime)
	if err != nil {
		return submission.View{}, err
	}
	return a.Submissions.View(c, c.User, stored)
}
