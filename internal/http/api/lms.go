package api

import (
	"cmp"

	"podium/internal/http/route"
	"podium/internal/teaching/course"
	"podium/internal/teaching/lms"
	"podium/internal/text/locale"
)

func init() {
	const link = "/courses/{course}/lms"
	subject(func(a *api) {
		handleBody(a, "POST /lti/platforms", route.Admin, "Register a learning platform",
			func(c *route.Call, settings lms.PlatformSettings) (lms.Platform, error) {
				return a.LMS.AddPlatform(c, c.User, settings)
			})
		handle(a, "GET /lti/platforms", route.Staff, "List the learning platforms", func(c *route.Call, _ *nothing) (platformList, error) {
			platforms, err := a.LMS.Platforms(c)
			return platformList{platforms}, err
		})
		handlePatch(a, "PATCH /lti/platforms/{id}", route.Admin, "Change a learning platform",
			func(c *route.Call) (lms.PlatformSettings, error) {
				platform, err := a.LMS.Platform(c, c.ID("id"))
				return platform.PlatformSettings, err
			},
			func(c *route.Call, settings lms.PlatformSettings) error {
				return a.LMS.SavePlatform(c, c.User, lms.Platform{ID: c.ID("id"), PlatformSettings: settings})
			})
		handle(a, "DELETE /lti/platforms/{id}", route.Admin, "Remove a learning platform, and unlink its courses",
			func(c *route.Call, _ *nothing) (nothing, error) {
				return nothing{}, a.LMS.RemovePlatform(c, c.User, c.ID("id"))
			})
		handleBody(a, "POST /lti/registration-links", route.Admin, "Issue a link with which one platform registers itself",
			func(c *route.Call, _ nothing) (registrationLink, error) {
				path, err := a.LMS.RegistrationLink(c, c.User)
				return registrationLink{c.SiteURL() + path}, err
			})

		handleBody(a, "POST /session/lti", route.Anyone, "Finish a teacher's first launch, with a new course or one of the caller's",
			a.chooseCourse)
		handleBody(a, "POST /lti/deep-links", route.SignedIn, "Answer a teacher's launch of deep linking",
			func(c *route.Call, body deepLinkBody) (lms.LinkAnswer, error) {
				return a.LMS.ChooseHomework(c, c.Cookie(lms.TicketCookie), c.User, body.Homework, c.SiteURL())
			})

		handleBody(a, "PUT "+link, route.CourseTeacher, "Link the course to one of a learning platform",
			func(c *route.Call, body PlatformLink) (nothing, error) {
				return nothing{}, a.LMS.Link(c, c.Course, body.Platform, body.ContextID)
			})
		handle(a, "GET "+link, route.CourseAssistant, "Read the course's link, and what has become of its grades", a.readLink)
		handle(a, "DELETE "+link, route.CourseTeacher, "Unlink the course",
			func(c *route.Call, _ *nothing) (nothing, error) { return nothing{}, a.LMS.Unlink(c, c.Course) })
		handle(a, "POST "+link+"/roster", route.CourseTeacher, "Import the platform's roster, all or none",
			func(c *route.Call, choices *course.RosterChoices) (course.RosterOutcome, error) {
				return a.LMS.ImportRoster(c, c.Course, *choices)
			})
		handleBody(a, "POST "+link+"/homework/{slug}/resend", route.CourseTeacher, "Send a homework's released grades again",
			func(c *route.Call, _ nothing) (nothing, error) {
				return nothing{}, a.LMS.SendAgain(c, c.Course, c.Path("slug"))
			})
	})
}

type platformList struct {
	Platforms []lms.Platform `json:"platforms"`
}

type registrationLink struct {
	URL string `json:"url" doc:"Works once, within a day."`
}

type courseChoice struct {
	Course string `json:"course,omitempty" doc:"The slug of a course that the caller teaches. Without it, one is made."`
}

type launchEnd struct {
	Path string `json:"path" doc:"The page to open."`
}

func (a *api) chooseCourse(c *route.Call, body courseChoice) (launchEnd, error) {
	arrival, err := a.LMS.ChooseCourse(c, c.Cookie(lms.TicketCookie), c.User, body.Course)
	// Being tied to the platform ends the sessions of an account that a list made.
	if err == nil {
		err = c.SignIn(arrival.User)
	}
	return launchEnd{arrival.Path}, err
}

type deepLinkBody struct {
	Homework []string `json:"homework,omitempty" maxItems:"500" doc:"Slugs. Without any, the link leads to the course."`
}

// PlatformLink names a course of a learning platform.
type PlatformLink struct {
	Platform  int64  `json:"platform"`
	ContextID string `json:"context_id" maxLength:"255" doc:"The id in the context claim of the course's launches."`
}

type lmsLinkReply struct {
	PlatformLink
	lms.Report
}

func (r *lmsLinkReply) Reword(language locale.Language) {
	for i := range r.Homework {
		homework := &r.Homework[i]
		homework.Failure = language.Reword(homework.Failure)
		for j := range homework.Grades {
			homework.Grades[j].Failure = language.Reword(homework.Grades[j].Failure)
		}
	}
}

func (a *api) readLink(c *route.Call, _ *nothing) (lmsLinkReply, error) {
	link, err := a.LMS.LinkOf(c, c.Course.ID)
	if link == nil {
		return lmsLinkReply{}, cmp.Or(err, lms.ErrNotLinked)
	}
	report, err := a.LMS.Report(c, link)
	if err != nil {
		return lmsLinkReply{}, err
	}
	return lmsLinkReply{PlatformLink{link.Platform.ID, link.Context.ID}, *report}, nil
}
