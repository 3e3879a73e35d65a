// Package invitation mails the students of a course's roster a link with which they choose a password, and says who has not
// come in. A link is made when its mail leaves, so it is stored nowhere and no teacher sees it.
package invitation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"

	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/people/mailing"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/teaching/course"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Mails is the outbox's kind for invitations.
const Mails outbox.Kind = "invitation"

// Service invites the students of a site.
type Service struct {
	db       *db.DB
	outbox   *outbox.Outbox
	audit    *audit.Log
	accounts *account.Service
	mailing  *mailing.Service
	courses  *course.Service
}

// New returns the invitations of a site.
func New(
	database *db.DB, out *outbox.Outbox, log *audit.Log, accounts *account.Service, mails *mailing.Service, courses *course.Service,
) *Service {
	return &Service{db: database, outbox: out, audit: log, accounts: accounts, mailing: mails, courses: courses}
}

// Absentee is a student whose account the course's roster made, and who has no way to sign in yet.
type Absentee struct {
	course.Member
	Invitation *outbox.Status `json:"invitation,omitempty" doc:"What became of the latest, if there was one."`
}

func batchOf(courseID int64) string { return fmt.Sprint("invitations/", courseID) }

// Absentees lists who has not come in. Of an account that another list made, a teacher may not learn that.
func (s *Service) Absentees(ctx context.Context, courseID int64) (absentees []Absentee, err error) {
	members, err := s.courses.Members(ctx, courseID)
	if err != nil {
		return nil, err
	}
	invitations, err := s.outbox.Statuses(ctx, batchOf(courseID))
	for _, member := range members {
		if member.Role == course.Student && member.NoPassword {
			absentees = append(absentees, Absentee{member, invitations[member.UserID]})
		}
	}
	return absentees, err
}

// invitation is what the outbox keeps until the mail leaves.
type invitation struct {
	CourseID  int64           `json:"course"`
	TeacherID int64           `json:"teacher"`
	Language  locale.Language `json:"language"`
}

// Invite has the absentees who have an address mailed, or only the one of a user name, and counts them.
func (s *Service) Invite(ctx context.Context, seat *course.Seat, only string, language locale.Language) (int, error) {
	if !s.accounts.HasMail() {
		return 0, account.ErrNoMail
	}
	absentees, err := s.Absentees(ctx, seat.ID)
	if err != nil {
		return 0, err
	}
	document, err := json.Marshal(invitation{seat.ID, seat.User.ID, language})
	if err != nil {
		return 0, err
	}
	var mails []outbox.Message
	for _, student := range absentees {
		if student.Email != "" && (only == "" || name.Key(only) == name.Key(student.Name)) {
			mails = append(mails, outbox.Message{
				Key: fmt.Sprint(seat.ID, "/", student.UserID), Batch: batchOf(seat.ID), UserID: student.UserID, Document: string(document),
			})
		}
	}
	if len(mails) == 0 {
		return 0, fault.Conflict("nobody_to_invite", "Nobody is left who has not come in and has an email address on this course's roster.")
	}
	return len(mails), s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.outbox.Put(ctx, Mails, mails...); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{
			Code: "students_invited", Description: locale.Say("Invited students to the course %s: %s.", seat.Slug, len(mails)),
		})
	})
}

// Send is the outbox's sender of Mails.
func (s *Service) Send(ctx context.Context, message outbox.Message) error {
	var invited invitation
	if err := json.Unmarshal([]byte(message.Document), &invited); err != nil {
		return err
	}
	stillAbsent, err := s.db.Find(ctx, new(int64), "SELECT m.user_id FROM "+course.RosterRows+" m JOIN "+account.AccountRows+
		" a ON a.id = m.user_id WHERE m.course_id = ? AND m.user_id = ? AND m.role = 'student' AND a.lacks_password",
		invited.CourseID, message.UserID)
	if !stillAbsent {
		return cmp.Or(err, outbox.ErrObsolete)
	}
	student, err := s.accounts.ByID(ctx, message.UserID)
	if err != nil {
		return err
	}
	if choices, err := s.mailing.Choices(ctx, student); err != nil {
		return err
	} else if !choices.Announcements || student.Email == "" {
		return fault.Conflict("unsubscribed", "This student has asked for no more mail. Give them a password link instead.")
	}
	teacher, err := s.accounts.ByID(ctx, invited.TeacherID)
	if err != nil {
		return err
	}
	taught, err := s.courses.ByID(ctx, invited.CourseID)
	if err != nil {
		return err
	}
	language := invited.Language
	return s.accounts.Invite(ctx, student, "/courses/"+url.PathEscape(taught.Slug), func(path string) error {
		return s.mailing.Mail(ctx, student, language, mailing.Mail{
			Subject: language.Text("Invitation to %s", taught.Title), Path: path,
			Text: language.Text("%s invites you to the course %s. Your user name is %s. Open this link within two weeks to choose a password:",
				teacher.Shown(), taught.Title, student.Name),
		})
	})
}

// ForgetCourse deletes the invitations of a course that is being deleted.
func (s *Service) ForgetCourse(ctx context.Context, gone *course.Course) error {
	return s.outbox.Forget(ctx, batchOf(gone.ID))
}
