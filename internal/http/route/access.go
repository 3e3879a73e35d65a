package route

import (
	"context"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// Access says who may call a route: one level, and any of the waivers in exam.go, as in Reader|HandIn.
// An administrator may call all but a Worker's.
type Access uint16

// The levels of access.
const (
	// Anyone needs no account.
	Anyone Access = iota + 1
	SignedIn
	// Self is the {user} in the path.
	Self
	Staff
	Admin
	// Worker holds a worker's token.
	Worker
	// ProblemReader may read the {problem} outside any contest.
	// ProblemSolver is one who has signed in, and ProblemEditor may change it.
	ProblemReader
	ProblemSolver
	ProblemEditor
	// CourseMember is in the {course}. CourseAssistant may see every student's work, and CourseTeacher change it.
	CourseMember
	CourseAssistant
	CourseTeacher
	// Submitter may see the submission {id}. The route counts as one of that submission's contest.
	Submitter
	// KnowsContest may know that the {contest} exists, and Applicant is one who has signed in.
	KnowsContest
	Applicant
	// Reader may read the {contest}, and Participant is one who has signed in.
	Reader
	Participant
	// Spectator is a Reader who may see how others are doing, which homework keeps private and a
	// personal timer keeps back.
	Spectator
	// Observer sees all that the jury of the {contest} sees, Grader may also grade, and Judge change it.
	Observer
	Grader
	Judge
)

var levelNames = map[Access]string{
	Anyone: "Anyone", SignedIn: "SignedIn", Self: "Self", Staff: "Staff", Admin: "Admin", Worker: "Worker",
	ProblemReader: "ProblemReader", ProblemSolver: "ProblemSolver", ProblemEditor: "ProblemEditor",
	CourseMember: "CourseMember", CourseAssistant: "CourseAssistant", CourseTeacher: "CourseTeacher", Submitter: "Submitter",
	KnowsContest: "KnowsContest", Applicant: "Applicant", Reader: "Reader", Participant: "Participant", Spectator: "Spectator",
	Observer: "Observer", Grader: "Grader", Judge: "Judge",
}

// String names the level.
func (a Access) String() string { return levelNames[a.level()] }

func (a Access) level() Access { return a &^ waivers }

// OpenToVisitors reports whether the level can be met without signing in.
func (a Access) OpenToVisitors() bool {
	a = a.level()
	return a == Anyone || a == ProblemReader || a == KnowsContest || a == Reader || a == Spectator
}

// ErrSignedOut refuses a visitor.
var ErrSignedOut = fault.SignedOut("signed_out", "Sign in first, or send an API token.")

// admit finds out who is calling and what the path names, and refuses a caller without access.
func (c *Call) admit(access Access) error {
	c.access = access
	if err := c.admitLevel(access.level()); err != nil {
		return err
	}
	if err := c.checkConditions(access); err != nil {
		return err
	}
	return c.checkDevice()
}

func (c *Call) admitLevel(access Access) (err error) {
	if access == Worker {
		c.Worker, err = c.site.Queue.SessionOf(c, c.bearer())
		return err
	}
	if err := c.authenticate(); err != nil {
		return err
	}
	if c.User == nil && !access.OpenToVisitors() {
		return c.signedOut()
	}
	switch {
	case access == Self:
		return c.admitSelf()
	case access >= ProblemReader && access <= ProblemEditor:
		c.Problem, err = c.site.Problems.Open(c, c.User, c.Path("problem"))
	case access >= CourseMember && access <= CourseTeacher:
		c.Course, err = c.site.Courses.Open(c, c.User, c.Path("course"))
	case access == Submitter:
		c.Seat, err = c.site.Submissions.SeatAt(c, c.User, c.ID("id"))
	case access >= KnowsContest:
		err = c.takeSeat()
	}
	if err != nil {
		return err
	}
	return c.Check(access)
}

// Check refuses a caller who lacks a level of access to what the route has already looked up. It is
// for routes that offer more to some.
func (c *Call) Check(access Access) error {
	switch access = access.level(); {
	case c.User == nil && !access.OpenToVisitors():
		return c.signedOut()
	case access == Staff && !c.User.IsStaff():
		return fault.Forbidden("not_staff", "Only staff and administrators can do that.")
	case access == Admin && !c.User.IsAdmin():
		return fault.Forbidden("not_admin", "Only an administrator can do that.")
	case access == ProblemEditor && !c.Problem.EditableBy(c.User):
		return fault.Forbidden("not_editor", "Only the problem's owner or an administrator can do that.")
	case access == CourseAssistant && !c.Course.Assists():
		return fault.Forbidden("not_assistant", "Only the course's teachers and assistants can do that.")
	case access == CourseTeacher && !c.Course.Teaches():
		return fault.Forbidden("not_teacher", "Only the course's teachers can do that.")
	case access >= Reader && !c.Seat.Reads():
		return contest.NotFound(c.Path("contest"))
	case access == Spectator && !c.Seat.Spectates() && !c.Seat.BoardIsPrivate():
		return fault.Forbidden("board_private", "The tasks and the board appear when you start your timer, and for everyone at the end.")
	case access == Spectator && !c.Seat.Spectates():
		return fault.Forbidden("board_private", "The results of others are private here.")
	case access == Observer && !c.Seat.Observes(), access == Grader && !c.Seat.Grades(), access == Judge && !c.Seat.Judges():
		return fault.Forbidden("not_jury", "Only the contest's jury can do that.")
	}
	return nil
}

func (c *Call) admitSelf() (err error) {
	if !c.User.IsAdmin() && name.Key(c.Path("user")) != name.Key(c.User.Name) {
		return fault.Forbidden("not_self", "Only that user or an administrator can do that.")
	}
	c.Subject, err = c.site.Accounts.ByName(c, c.Path("user"))
	return err
}

func (c *Call) takeSeat() error {
	found, err := c.site.Contests.BySlug(c, c.Path("contest"))
	if err != nil {
		return err
	}
	if c.Seat, err = c.site.Contests.Seat(c, found, c.User); err != nil {
		return err
	} else if !c.Seat.Knows() {
		return contest.NotFound(c.Path("contest"))
	}
	// Anyone can put a picture with any address of this site into a post.
	c.Seat.Unwitting = strings.HasPrefix(c.Request.Header.Get("Accept"), "image/")
	return nil
}

// Unchanged returns a check, for a connection that stays open, of whether its caller still has the
// access, the account and the entrant that it opened with. It answers from memory. While the
// database is away it says yes, so that boards stay up.
func (c *Call) Unchanged() func(context.Context) bool {
	// The check keeps no more of the call than it needs.
	access := c.access
	request, site, user, entrant, observes := c.Request, c.site, c.User.Ref(), c.Seat.EntrantID(), c.Seat.Observes()
	return func(ctx context.Context) bool {
		again := &Call{Context: ctx, Request: request, site: site}
		if err := again.admit(access); err != nil {
			return fault.As(err) == nil
		}
		return again.User.Ref() == user && again.Seat.EntrantID() == entrant && again.Seat.Observes() == observes
	}
}
