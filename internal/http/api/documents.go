package api

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/enrolment"
	"podium/internal/hall/printing"
	"podium/internal/http/route"
	"podium/internal/model/event"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/text/name"
)

// handlePatch registers the PATCH of a small document that its service reads and writes as a whole. The
// two happen under the lock of the route's problem, course, contest or site, so no other change falls between.
func handlePatch[T any](
	a *api, pattern string, access route.Access, summary string, read func(*route.Call) (T, error), write func(*route.Call, T) error,
	options ...option,
) {
	handleBody(a, pattern, access, summary, func(c *route.Call, body patch[T]) (nothing, error) {
		return nothing{}, a.DB.Tx(c, func(ctx context.Context) error {
			locked, err := a.lock(ctx, c)
			if err != nil {
				return err
			}
			document, err := read(locked)
			if err != nil {
				return err
			}
			if err := merge(body, &document, *new(T)); err != nil {
				return err
			}
			return write(locked, document)
		})
	}, options...)
}

// lock returns a call as it stands in the transaction of ctx, once that holds the lock of its subject.
func (a *api) lock(ctx context.Context, c *route.Call) (_ *route.Call, err error) {
	locked := *c
	locked.Context = ctx
	switch {
	case c.Problem != nil:
		if _, err = a.Contests.LockProblem(ctx, c.Problem.ID); err == nil {
			locked.Problem, err = a.Problems.ByID(ctx, c.Problem.ID)
		}
	case c.Course != nil:
		err = a.Courses.Lock(ctx, c.Course.ID)
	case c.Seat != nil:
		err = a.Contests.Lock(ctx, []int64{c.Seat.ID})
	default:
		// What belongs to the site may have no row yet, and only administrators change it.
		_, err = a.Accounts.LockAdmins(ctx)
	}
	return &locked, err
}

func init() {
	const host = "PATCH /contests/{contest}"
	subject(func(a *api) {
		handlePatch(a, host+"/submissions/{id}/grade", route.Grader, "Grade a submission, or change its grade", a.readGrade, a.writeGrade)
		handlePatch(a, host+"/submissions/{id}/ruling", route.Judge, "Change a part of the jury's word on a submission", a.readRuling,
			func(c *route.Call, body rulingBody) error {
				_, err := a.Submissions.Rule(c, c.Seat, c.ID("id"), event.Ruling{Ignored: body.Ignored, Verdict: body.Verdict, Score: body.Score},
					body.Reason)
				return err
			})
		handlePatch(a, host+"/extensions/{user}", route.Judge, "Change a student's extra time", a.readExtension,
			func(c *route.Call, extension enrolment.Extension) error {
				_, err := a.Enrolment.Extend(c, c.Seat, c.Path("user"), extension)
				return err
			})
		handlePatch(a, host+"/printing", route.Judge, "Change whether or how much entrants may print",
			func(c *route.Call) (printing.Rules, error) { return a.Printing.Rules(c, c.Seat.ID) },
			func(c *route.Call, rules printing.Rules) error { return a.Printing.SetRules(c, c.Seat, rules) })
		handlePatch(a, "PATCH /courses/{course}/members/{user}", route.CourseTeacher, "Change a part of a membership, or add the member",
			a.readMembership,
			func(c *route.Call, wanted course.Membership) error {
				// In a PATCH, a section that is missing has been cleared.
				wanted.Section = cmp.Or(wanted.Section, new(""))
				return a.Courses.SetMember(c, c.Course, c.Path("user"), wanted)
			})
		handlePatch(a, "PATCH /languages/{language}/time-factor", route.Admin, "Change a language's time factor", a.readTimeFactor,
			func(c *route.Call, body timeFactorBody) error {
				return a.Queue.SetTimeFactor(c, c.User, c.Path("language"), body.TimeFactor)
			})
	})
}

// presentGrade is a grade as it was given, which is empty until one has been.
type presentGrade grading.Given

func (a *api) readGrade(c *route.Call) (presentGrade, error) {
	if _, err := a.Grading.Gradable(c, c.Seat, c.ID("id")); err != nil {
		return presentGrade{}, err
	}
	grade, err := a.Grading.GradeOf(c, c.ID("id"))
	return presentGrade(grade.Given()), err
}

func (a *api) writeGrade(c *route.Call, wanted presentGrade) error {
	return a.Grading.Amend(c, c.Seat, c.ID("id"), grading.Given(wanted))
}

func (a *api) readRuling(c *route.Call) (rulingBody, error) {
	ruled, err := a.Grading.Gradable(c, c.Seat, c.ID("id"))
	if err != nil {
		return rulingBody{}, err
	}
	return rulingBody{Ignored: ruled.Ruling.V.Ignored, Verdict: ruled.Ruling.V.Verdict, Score: ruled.Ruling.V.Score}, nil
}

func (a *api) readExtension(c *route.Call) (enrolment.Extension, error) {
	entrant, err := a.Enrolment.EntrantOfUser(c, c.Seat.Contest, c.Path("user"))
	if err != nil {
		return enrolment.Extension{}, err
	}
	extension := enrolment.ExtensionOf(entrant.GivenMinutes())
	extension.TimerMinutes = entrant.ExtraTimerMinutes
	return extension, nil
}

func (a *api) readMembership(c *route.Call) (course.Membership, error) {
	members, err := a.Courses.Members(c, c.Course.ID)
	at := slices.IndexFunc(members, func(member course.Member) bool { return name.Key(member.Name) == name.Key(c.Path("user")) })
	if at < 0 {
		return course.Membership{Role: course.Student}, err
	}
	present := course.Membership{Role: members[at].Role, DisplayName: members[at].DisplayName}
	if members[at].Section != "" {
		present.Section = &members[at].Section
	}
	return present, err
}

func (a *api) readTimeFactor(c *route.Call) (timeFactorBody, error) {
	factor, err := a.Queue.TimeFactor(c, c.Path("language"))
	return timeFactorBody{factor}, err
}
