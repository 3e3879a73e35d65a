package lms

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/teaching/course"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

// homeworkParameter is the custom parameter of a link that holds a homework's slug.
const homeworkParameter = "homework"

// LoginPlatform returns the platform that a request for a login comes from.
func (s *Service) LoginPlatform(ctx context.Context, request url.Values) (Platform, error) {
	if request.Get("iss") == "" || request.Get("login_hint") == "" {
		return Platform{}, fault.Invalid("invalid_launch", "This address is for a learning platform. Click the link in your course there.")
	}
	candidates, err := s.registered(ctx, request.Get("iss"), request.Get("client_id"))
	if err != nil {
		return Platform{}, err
	}
	if at := deployed(candidates, request.Get("lti_deployment_id")); at >= 0 && request.Has("lti_deployment_id") {
		return candidates[at], nil
	}
	if slices.ContainsFunc(candidates, func(p Platform) bool { return p.ClientID != candidates[0].ClientID }) {
		return Platform{}, fault.Invalid("invalid_launch",
			"The platform is registered here several times, and did not say which client ID it means.")
	}
	return candidates[0], nil
}

func deployed(platforms []Platform, deploymentID string) int {
	return slices.IndexFunc(platforms, func(p Platform) bool { return p.DeploymentID == deploymentID })
}

// Arrival is where a launch leads.
type Arrival struct {
	// User is who is to be signed in. It is nil for a new teacher, who first chooses between an old account and a new one.
	User *account.User
	Path string
	// Ticket, unless empty, is the secret with which the browser goes on at ChoicePath.
	Ticket string
}

// Launch checks a platform's token, and gives its person an account and their place in the course.
func (s *Service) Launch(ctx context.Context, attempt lti.Attempt, state, idToken string) (arrival Arrival, err error) {
	platform, launch, err := s.verify(ctx, attempt, state, idToken)
	if err != nil {
		return arrival, err
	}
	// Two of a class may ask for one name at once, or one person may click twice.
	for range 3 {
		err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
			arrival, err = s.arrive(ctx, platform, launch)
			return err
		})
		if code := fault.Code(err); code != "name_taken" && code != "already_linked" {
			break
		}
	}
	return arrival, err
}

func (s *Service) verify(ctx context.Context, attempt lti.Attempt, state, idToken string) (platform Platform, _ *lti.Launch, _ error) {
	token, err := lti.ParseToken(idToken)
	if err != nil {
		return platform, nil, err
	}
	issuer, clientID, deploymentID := token.Sender()
	if clientID == "" || deploymentID == "" {
		return platform, nil, fault.Invalid("invalid_launch", "The launch does not say which tool and deployment it is meant for.")
	}
	candidates, err := s.registered(ctx, issuer, clientID)
	if err != nil {
		return platform, nil, err
	}
	at := deployed(candidates, deploymentID)
	if at < 0 {
		at = deployed(candidates, "")
	}
	if at < 0 {
		return platform, nil, fault.Forbidden("unknown_deployment",
			"The deployment %q of this platform is not registered here. Tell an administrator of this site.", name.ForeignLine(deploymentID))
	}
	platform = candidates[at]
	launch, err := s.Tool.Verify(ctx, platform.Registration, attempt, state, token)
	if err != nil {
		return platform, nil, err
	}
	if unused, err := s.keep(ctx, spentNonce, launch.Nonce, nil, launch.ValidUntil()); !unused {
		return platform, nil, cmp.Or(err, lti.ErrStrayLaunch)
	}
	if platform.DeploymentID == "" {
		platform.DeploymentID = deploymentID
		err = s.SavePlatform(ctx, nil, platform)
	}
	return platform, launch, err
}

// roleOf returns what somebody is in a course, or "" for a guest such as a parent. Canvas calls an assistant an instructor too.
// A platform may withhold all roles. One that names only roles in the school has sent somebody who is not in the course.
func roleOf(roles lti.Roles) course.Role {
	switch {
	case roles.Assists():
		return course.Assistant
	case roles.Has("Instructor"):
		return course.Teacher
	case roles.Has("Learner") || len(roles) == 0:
		return course.Student
	}
	return ""
}

// identityOf proposes the user name that the school knows a person by, so that exported grades find them.
func identityOf(platform Platform, person lti.Person) account.Identity {
	mailbox, _, _ := strings.Cut(person.Email, "@")
	names := []string{string(person.UserName), string(person.SchoolID), mailbox, "user-" + account.HashSecret(string(person.Subject))[:8]}
	return account.Identity{
		Provider: platform.provider(), Subject: string(person.Subject), DisplayName: name.ForeignLine(person.FullName()), Email: person.Email,
		Name: names[slices.IndexFunc(names, func(proposed string) bool { return name.CheckUser(proposed) == nil })],
	}
}

func (s *Service) arrive(ctx context.Context, platform Platform, launch *lti.Launch) (arrival Arrival, err error) {
	role, identity := roleOf(launch.Roles), identityOf(platform, launch.Person())
	if launch.AsksForLinks() && (role != course.Teacher || launch.ContextID() == "") {
		return arrival, fault.Forbidden("not_teacher", "Only the course's teachers can do that.")
	}
	link, err := s.linkOfLaunch(ctx, platform, launch)
	if err != nil {
		return arrival, err
	}
	if link != nil {
		// Under the lock, a roster that is being fetched cannot make the same person's account.
		if err := s.courses.Lock(ctx, link.CourseID); err != nil {
			return arrival, err
		}
	}
	if arrival.User, err = s.accounts.LinkedTo(ctx, identity); err != nil {
		return arrival, err
	}
	switch {
	case link == nil && launch.ContextID() != "" && role == course.Teacher:
		return s.await(ctx, arrival.User, platform, launch)
	case link == nil && launch.ContextID() != "":
		return arrival, fault.Conflict("not_linked",
			"This course has not been set up here yet. Its teacher does that by clicking this link once.")
	case arrival.User == nil:
		if arrival.User, err = s.accounts.CreateLinked(ctx, identity); err != nil {
			return arrival, err
		}
	}
	if link == nil {
		arrival.Path = "/courses"
		return arrival, nil
	}
	if arrival.Path, err = s.enter(ctx, link, launch, arrival.User); err != nil || !launch.AsksForLinks() {
		return arrival, err
	}
	return s.await(ctx, arrival.User, platform, launch)
}

// linkOfLaunch returns the link of the launch's course, or nil. A launch need not name one, and then its homework does.
func (s *Service) linkOfLaunch(ctx context.Context, platform Platform, launch *lti.Launch) (*Link, error) {
	if launch.ContextID() != "" {
		return s.linkTo(ctx, platform.ID, launch.ContextID())
	}
	homework, err := s.homeworkOf(ctx, launch)
	if homework == nil {
		return nil, err
	}
	return s.findLink(ctx, "course_id = ? AND platform_id = ?", homework.CourseID, platform.ID)
}

func slugOf(launch *lti.Launch) string {
	return name.ForeignLine(string(launch.Custom[homeworkParameter]))
}

// homeworkOf returns the contest that a launch names, or nil.
func (s *Service) homeworkOf(ctx context.Context, launch *lti.Launch) (*contest.Contest, error) {
	homework, err := s.contests.BySlug(ctx, slugOf(launch))
	if fault.Is(err, fault.KindNotFound) {
		return nil, nil
	}
	return homework, err
}

// enter gives a user their place in a linked course, keeps what the launch says of it, and returns the page to open.
func (s *Service) enter(ctx context.Context, link *Link, launch *lti.Launch, user *account.User) (string, error) {
	seat, err := s.followRole(ctx, link, launch, user)
	if err != nil {
		return "", err
	}
	if err := s.learnContext(ctx, link, launch); err != nil {
		return "", err
	}
	homework, err := s.homeworkOf(ctx, launch)
	switch {
	case err != nil:
		return "", err
	case homework != nil && homework.CourseID == link.CourseID:
		return "/contests/" + url.PathEscape(homework.Slug), s.learnColumn(ctx, homework, launch, seat.Assists())
	case slugOf(launch) != "":
		// A platform's course that was copied from last term's has links to last term's homework.
		return "/courses/" + url.PathEscape(seat.Slug) + "?" + StrayParameter + "=true", nil
	}
	return "/courses/" + url.PathEscape(seat.Slug), nil
}

// StrayParameter is set for a course's page if a link has named homework that the course does not have.
const StrayParameter = "stray_link"

// followRole makes a newcomer what they are in the platform. A member's role follows only when it changes there, so that a
// teacher can make an assistant of somebody whom the platform calls a learner.
func (s *Service) followRole(ctx context.Context, link *Link, launch *lti.Launch, user *account.User) (*course.Seat, error) {
	seat, err := s.courses.SeatByID(ctx, link.CourseID, user)
	if err != nil {
		return nil, err
	}
	role, before := roleOf(launch.Roles), course.Role("")
	// Without a course, the launch's roles are not those in this one.
	if launch.ContextID() == "" || len(launch.Roles) == 0 {
		if seat.Role != "" {
			return seat, nil
		}
		role = course.Student
	}
	if role == "" {
		return nil, fault.Forbidden("not_in_course", "The platform says that you are no student, assistant or teacher of this course.")
	}
	const own = " FROM lms_roles WHERE course_id = ? AND user_id = ?"
	if _, err := s.db.Find(ctx, &before, "SELECT role"+own, link.CourseID, user.ID); err != nil || seat.Role != "" && role == before {
		return seat, err
	}
	if err := s.db.Exec(ctx, "DELETE"+own, link.CourseID, user.ID); err != nil {
		return nil, err
	}
	err = s.db.Exec(ctx, "INSERT INTO lms_roles (course_id, user_id, role) VALUES (?, ?, ?)", link.CourseID, user.ID, string(role))
	if err != nil || seat.Role != "" && before == "" && role == course.Student {
		return seat, err
	}
	if err := s.courses.Admit(ctx, link.CourseID, user, role); err != nil {
		return nil, err
	}
	return s.courses.SeatByID(ctx, link.CourseID, user)
}
