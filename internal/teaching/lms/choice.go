package lms

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

const (
	// ChoicePath is the page where a teacher who has launched chooses a course, and then homework to link to.
	ChoicePath = "/lti/choose"
	// TicketCookie holds the Ticket. In an address, a stranger could get a signed-in teacher to take up the stranger's launch.
	TicketCookie = "podium_launch"
	// TicketLifetime is how long a teacher may take to choose.
	TicketLifetime = time.Hour
)

type waiting struct {
	PlatformID int64       `json:"platform"`
	Launch     *lti.Launch `json:"launch"`
}

// await keeps a launch until its teacher has chosen.
func (s *Service) await(ctx context.Context, user *account.User, platform Platform, launch *lti.Launch) (Arrival, error) {
	arrival := Arrival{User: user, Path: ChoicePath, Ticket: rand.Text()}
	_, err := s.keep(ctx, waitingLaunch, arrival.Ticket, waiting{platform.ID, launch}, time.Now().Add(TicketLifetime))
	return arrival, err
}

// Choice is a teacher's launch that waits for them.
type Choice struct {
	Platform Platform
	Launch   *lti.Launch
	// Title is that of the platform's course.
	Title string
	// User is nil if the teacher has no account that is tied to the platform, and Link if their course has none.
	User *account.User
	Link *Link
}

// ErrNoChoice refuses a ticket that is unknown or too old.
var ErrNoChoice = fault.Forbidden("launch_expired", "Nothing waits for your choice. Click the link in your learning platform again.")

// Choice returns the launch of a ticket.
func (s *Service) Choice(ctx context.Context, ticket string) (*Choice, error) {
	var stored db.JSON[waiting]
	found, err := s.db.Find(ctx, &stored, "SELECT document FROM lti_tickets WHERE secret_hash = ? AND expires_at > ?",
		waitingLaunch.hash(ticket), db.Now())
	if !found {
		return nil, cmp.Or(err, ErrNoChoice)
	}
	launch := stored.V.Launch
	title := cmp.Or(name.ForeignLine(string(launch.Context["title"])), name.ForeignLine(string(launch.Context["label"])), launch.ContextID())
	choice := &Choice{Launch: launch, Title: name.ForeignLine(title)}
	if choice.Platform, err = s.Platform(ctx, stored.V.PlatformID); err != nil {
		return nil, err
	}
	if choice.User, err = s.accounts.LinkedTo(ctx, identityOf(choice.Platform, launch.Person())); err != nil {
		return nil, err
	}
	choice.Link, err = s.linkTo(ctx, choice.Platform.ID, launch.ContextID())
	return choice, err
}

// ChooseCourse links the course of a waiting launch to one that the caller teaches, or for "" to a new one. A teacher who is
// new to the site becomes the caller, or gets an account if that is nil.
func (s *Service) ChooseCourse(ctx context.Context, ticket string, caller *account.User, slug string) (arrival Arrival, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		choice, err := s.Choice(ctx, ticket)
		if err != nil {
			return err
		} else if choice.Link != nil {
			return fault.Conflict("context_taken", "This course has just been set up. Click the link in your learning platform again.")
		}
		if arrival.User, err = s.teacherOf(ctx, choice, caller); err != nil {
			return err
		}
		seat, err := s.chosenCourse(ctx, choice, arrival.User, caller, slug)
		if err != nil {
			return err
		}
		if err := s.Link(ctx, seat, choice.Platform.ID, choice.Launch.ContextID()); err != nil {
			return err
		}
		link, err := s.LinkOf(ctx, seat.ID)
		if err != nil {
			return err
		}
		if arrival.Path, err = s.enter(ctx, link, choice.Launch, arrival.User); err != nil {
			return err
		}
		if choice.Launch.AsksForLinks() {
			arrival.Path = ChoicePath
			return nil
		}
		return s.db.Exec(ctx, "DELETE FROM lti_tickets WHERE secret_hash = ?", waitingLaunch.hash(ticket))
	})
	return arrival, err
}

func (s *Service) teacherOf(ctx context.Context, choice *Choice, caller *account.User) (*account.User, error) {
	identity := identityOf(choice.Platform, choice.Launch.Person())
	switch {
	case choice.User != nil && !caller.Is(choice.User.ID):
		// They have signed out since the launch, and the next at this browser may be anyone.
		return nil, ErrNoChoice
	case choice.User != nil:
		return choice.User, nil
	case caller == nil:
		return s.accounts.CreateLinked(ctx, identity)
	}
	if err := s.accounts.Link(ctx, caller, identity); err != nil {
		return nil, err
	}
	return caller, s.audit.Record(ctx, 0, caller, audit.Action{
		Code: "account_linked", Description: locale.Say("Tied the account %s to the learning platform %s.", caller.Name, choice.Platform.Name),
	})
}

func (s *Service) chosenCourse(ctx context.Context, choice *Choice, teacher, caller *account.User, slug string) (*course.Seat, error) {
	if slug == "" {
		return s.newCourse(ctx, choice, teacher)
	}
	seat, err := s.courses.Open(ctx, caller, slug)
	if err == nil && !seat.Teaches() {
		err = fault.Forbidden("not_teacher", "Only the course's teachers can do that.")
	}
	return seat, err
}

// newCourse makes its teacher one of the site's staff, who alone can write problems.
func (s *Service) newCourse(ctx context.Context, choice *Choice, teacher *account.User) (*course.Seat, error) {
	if !teacher.IsStaff() {
		_, err := s.accounts.Update(ctx, teacher.ID, func(user *account.User) error {
			user.Role = account.Staff
			return nil
		})
		if err != nil {
			return nil, err
		}
		err = s.audit.Record(ctx, 0, nil, audit.Action{
			Code:        "user_changed",
			Description: locale.Say("Made %s staff, as a teacher in the learning platform %s.", teacher.Name, choice.Platform.Name),
		})
		if err != nil {
			return nil, err
		}
	}
	stem := cmp.Or(name.Slug(string(choice.Launch.Context["label"])), name.Slug(choice.Title), "course")
	for slug, number := stem, 2; ; slug, number = fmt.Sprint(stem, "-", number), number+1 {
		if _, err := s.courses.BySlug(ctx, slug); fault.Is(err, fault.KindNotFound) {
			return s.courses.Create(ctx, teacher, course.Settings{Slug: slug, Title: choice.Title})
		} else if err != nil {
			return nil, err
		}
	}
}

// LinkAnswer is what a browser posts to a platform, as the field JWT, to give it links.
type LinkAnswer struct {
	URL string `json:"url"`
	JWT string `json:"jwt"`
}

// ChooseHomework answers a waiting launch of deep linking with links to some homework, or for none with one to the course.
func (s *Service) ChooseHomework(
	ctx context.Context, ticket string, caller *account.User, slugs []string, siteURL string,
) (LinkAnswer, error) {
	choice, err := s.Choice(ctx, ticket)
	if err != nil {
		return LinkAnswer{}, err
	}
	seat, err := s.SeatAt(ctx, choice, caller)
	if err != nil {
		return LinkAnswer{}, err
	}
	var links []lti.Link
	for _, slug := range slugs {
		homework, err := s.contests.BySlug(ctx, slug)
		if err != nil || homework.CourseID != seat.ID {
			return LinkAnswer{}, cmp.Or(err, contest.NotFound(slug))
		}
		column, err := s.lineItemOf(ctx, homework)
		if err != nil {
			return LinkAnswer{}, err
		}
		links = append(links, lti.Link{Title: homework.Title, Custom: map[string]string{homeworkParameter: homework.Slug}, Column: &column})
	}
	if links == nil {
		links = []lti.Link{{Title: seat.Title}}
	}
	signed, err := s.Tool.AnswerWithLinks(ctx, choice.Platform.Registration, choice.Launch, siteURL, links)
	return LinkAnswer{choice.Launch.DeepLinking.ReturnURL, signed}, err
}

// SeatAt returns the caller's seat in the course whose homework a launch asks for. They must teach it.
func (s *Service) SeatAt(ctx context.Context, choice *Choice, caller *account.User) (*course.Seat, error) {
	if choice.Link == nil || !choice.Launch.AsksForLinks() {
		return nil, ErrNoChoice
	}
	seat, err := s.courses.SeatByID(ctx, choice.Link.CourseID, caller)
	if err == nil && !seat.Teaches() {
		err = ErrNoChoice
	}
	return seat, err
}
