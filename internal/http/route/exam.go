package route

import (
	"podium/internal/core/contest"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
)

// A route that declares only a level is closed: one who sits an exam may call it only if it leads to that
// exam, and only from the exam's addresses. These waivers open it further. None lifts the addresses of
// the contest that the route itself leads to.
const (
	// InExams opens a route to one who sits an exam. It must show nothing that they could have written before.
	InExams Access = 1 << (8 + iota)
	asStudent
	fromAnywhere

	// HandIn opens a route of another contest or of a course, from anywhere, to those who have work to hand in there.
	HandIn = asStudent | fromAnywhere
	// Always is InExams from any address.
	Always = InExams | fromAnywhere

	waivers = InExams | asStudent | fromAnywhere
)

// ExamRule says whether one who sits an exam may call the route.
func (r Route) ExamRule() string {
	switch {
	case r.waivers&InExams != 0:
		return "open"
	case r.waivers&asStudent != 0:
		return "hand-in"
	case r.Access.leadsToContest():
		return "own exam"
	}
	return "closed"
}

// NetworkRule says whose allowed addresses apply to the route.
func (r Route) NetworkRule() string {
	switch contests, exams := r.Access.leadsToContest(), r.waivers&fromAnywhere == 0; {
	case contests && exams:
		return "contest, exam"
	case contests:
		return "contest"
	case exams:
		return "exam"
	}
	return "none"
}

func (a Access) leadsToContest() bool { return a.level() >= Submitter }

// Sitting returns the exam that the caller is sitting, or nil.
func (c *Call) Sitting() (_ *contest.Sitting, err error) {
	if !c.sittingKnown {
		c.sitting, err = c.site.Contests.Sitting(c, c.User)
		c.sittingKnown = err == nil
	}
	return c.sitting, err
}

// Offers reports whether the caller would be let into a route with that access, whose contest, course or
// problem is this route's. It is for menus and parts of pages.
func (c *Call) Offers(access Access) bool {
	return c.Check(access) == nil && c.checkConditions(access) == nil
}

// checkConditions applies the exam rule and the network rule to a caller who has the level.
func (c *Call) checkConditions(access Access) error {
	var seat *contest.Seat
	if access.leadsToContest() {
		seat = c.Seat
	}
	if err := c.checkAddress(seat); err != nil || access&Always == Always {
		return err
	}
	sitting, err := c.Sitting()
	if sitting == nil {
		return err
	}
	isOwnExam := seat != nil && seat.ID == sitting.ID
	if !isOwnExam && access&InExams == 0 && (access&asStudent == 0 || !c.hasWorkToHandIn(seat)) {
		return fault.Forbidden("sitting_exam", "This is closed to you while you sit %s.", sitting.Title)
	}
	if access&fromAnywhere != 0 {
		return nil
	}
	return c.checkAddress(sitting.Seat)
}

// hasWorkToHandIn is false for a jury and for a course's staff, who could have put notes into what they run.
func (c *Call) hasWorkToHandIn(seat *contest.Seat) bool {
	if seat != nil {
		return seat.Entrant != nil && !seat.Observes()
	}
	return c.Course != nil && c.Course.Role == course.Student
}

func (c *Call) checkAddress(seat *contest.Seat) error {
	if seat == nil || len(seat.Networks) == 0 {
		return nil
	}
	return seat.CheckAddress(c.Address())
}
