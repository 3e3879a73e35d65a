package course

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// MaxMembers bounds one course.
const MaxMembers = 10_000

// RosterRows is the view through which other packages' queries read each member's role and name in a course.
const RosterRows = "(SELECT course_id, user_id, role, display_name FROM course_members)"

// Member is a user in a course.
type Member struct {
	UserID      int64  `json:"-" db:"user_id"`
	Name        string `json:"name" db:"name"`
	DisplayName string `json:"display_name" db:"display_name" doc:"As on the roster."`
	Role        Role   `json:"role" db:"role" doc:"student, assistant or teacher."`
	Section     string `json:"section,omitempty" db:"section"`
	Email       string `json:"email,omitempty" db:"email" doc:"Only of an account that the course's roster made."`
	// Listed says that this course's roster made the account, and NoPassword that it has no way to sign in yet.
	Listed     bool `json:"listed,omitempty" db:"is_listed" doc:"The course's roster made the account."`
	NoPassword bool `json:"no_password,omitempty" db:"lacks_password" doc:"Only of an account that the course's roster made."`
	// Willing says that the member came by their own act, so that the course's exams bind them from the start.
	Willing bool `json:"-" db:"is_willing"`
}

func origin(courseID int64) account.Origin { return account.ListOf("course", courseID) }

// Members lists a course's teachers, then its assistants, then its students, each by user name.
func (s *Service) Members(ctx context.Context, courseID int64) (members []Member, err error) {
	err = s.db.Select(ctx, &members, `SELECT m.user_id, u.name, m.display_name, m.role, m.section, m.is_willing, u.email,
			u.origin = ? AS is_listed, u.lacks_password
		FROM course_members m JOIN `+account.AccountRows+` u ON u.id = m.user_id WHERE m.course_id = ?`, string(origin(courseID)), courseID)
	for i := range members {
		// A teacher can put anyone into a course, and must learn nothing private of their account by it.
		if !members[i].Listed {
			members[i].Email, members[i].NoPassword = "", false
		}
	}
	rank := map[Role]int{Teacher: 0, Assistant: 1, Student: 2}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Or(rank[a.Role]-rank[b.Role], cmp.Compare(a.Name, b.Name)) })
	return members, err
}

// MembersFor is Members as the caller may see them. A student gets the staff and themselves.
func (s *Service) MembersFor(ctx context.Context, seat *Seat) ([]Member, error) {
	members, err := s.Members(ctx, seat.ID)
	if seat.Assists() {
		return members, err
	}
	var shown []Member
	for _, m := range members {
		if m.Role != Student || seat.User.Is(m.UserID) {
			shown = append(shown, Member{Name: m.Name, DisplayName: m.DisplayName, Role: m.Role, Section: m.Section})
		}
	}
	return shown, err
}

// Sections lists the sections that these members are in, in order.
func Sections(members []Member) (sections []string) {
	for _, member := range members {
		if member.Section != "" {
			sections = append(sections, member.Section)
		}
	}
	slices.Sort(sections)
	return slices.Compact(sections)
}

// placement is what a user is to be in a course. With no role, they leave.
type placement struct {
	user *account.User
	Member
}

func (p placement) classmate() enrolment.Classmate {
	jury := map[Role]contest.JuryRole{Teacher: contest.Judge, Assistant: contest.Grader}
	return enrolment.Classmate{
		User: p.user, Student: p.Role == Student, Jury: jury[p.Role], Name: p.DisplayName, Section: p.Section, Willing: p.Willing,
	}
}

// place is the one way in which members change, in the course and in each of its contests.
func (s *Service) place(ctx context.Context, course *Course, by *account.User, placements []placement) error {
	if len(placements) == 0 {
		return nil
	}
	before, err := s.standings(ctx, course.ID, placements)
	if err != nil {
		return err
	}
	var rows [][]any
	var demoted []enrolment.Classmate
	class := make([]enrolment.Classmate, len(placements))
	for i, p := range placements {
		s.roles.Forget(ctx, key(p.user.ID))
		if err := s.db.Exec(ctx, "DELETE FROM course_members WHERE course_id = ? AND user_id = ?", course.ID, p.user.ID); err != nil {
			return err
		}
		p.Willing = p.Willing || before[p.user.ID].Willing
		class[i] = p.classmate()
		if was := before[p.user.ID].Role; (was == Teacher || was == Assistant) && p.Role != was && p.Role != Teacher {
			demoted = append(demoted, class[i])
		}
		if p.Role != "" {
			rows = append(rows, []any{course.ID, p.user.ID, string(p.Role), p.DisplayName, p.Section, p.Willing})
		}
	}
	if err := s.db.InsertRows(ctx, "course_members (course_id, user_id, role, display_name, section, is_willing)", rows); err != nil {
		return err
	}
	if err := s.checkMembers(ctx, course); err != nil {
		return err
	}
	for _, id := range course.ContestIDs {
		if _, err := s.enrolment.SeatClass(ctx, id, course.ID, by, class); err != nil {
			return err
		}
	}
	for _, mate := range demoted {
		if mate.Jury != "" {
			continue
		}
		if err := s.LeftStaff.Run(ctx, Departure{course.ID, mate.User.ID}); err != nil {
			return err
		}
	}
	return s.demoteInRemoved(ctx, course, by, demoted)
}

// standings returns, by user id, the present role and willingness of those who are about to be placed.
func (s *Service) standings(ctx context.Context, courseID int64, placements []placement) (map[int64]Member, error) {
	byUser := map[int64]Member{}
	for some := range slices.Chunk(placements, 500) {
		ids := make([]int64, len(some))
		for i, p := range some {
			ids[i] = p.user.ID
		}
		var members []Member
		err := s.db.Select(ctx, &members, "SELECT user_id, role, is_willing FROM course_members WHERE course_id = ? AND user_id IN (?)",
			courseID, ids)
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			byUser[member.UserID] = member
		}
	}
	return byUser, nil
}

func errTooManyMembers() error {
	return fault.TooLarge("too_many_members", "A course can have at most %d members.", MaxMembers)
}

func (s *Service) checkMembers(ctx context.Context, course *Course) error {
	var count struct {
		Members  int `db:"members"`
		Teachers int `db:"teachers"`
	}
	err := s.db.Get(ctx, &count,
		"SELECT COUNT(*) AS members, COUNT(CASE WHEN role = 'teacher' THEN 1 END) AS teachers FROM course_members WHERE course_id = ?",
		course.ID)
	switch {
	case err != nil:
		return err
	case count.Members > MaxMembers:
		return errTooManyMembers()
	case count.Teachers == 0:
		return fault.Conflict("last_teacher", "A course needs a teacher. Appoint another first.")
	}
	return nil
}

// Membership is what a teacher decides about one member.
type Membership struct {
	Role        Role    `json:"role,omitempty" enum:"student,assistant,teacher" doc:"student by default."`
	DisplayName string  `json:"display_name,omitempty" doc:"The present one by default, or the account's."`
	Section     *string `json:"section,omitempty" doc:"The present one by default. Empty for none."`
}

// SetMember adds a user who has an account, or changes their role, name or section.
func (s *Service) SetMember(ctx context.Context, seat *Seat, userName string, wanted Membership) error {
	if err := cmp.Or(
		name.Line(locale.Say("The name"), &wanted.DisplayName),
		name.Line(locale.Say("The section"), cmp.Or(wanted.Section, new(""))),
	); err != nil {
		return err
	}
	return s.changeMember(ctx, seat, userName, func(user *account.User, present Member) (Member, locale.Phrase) {
		role, section := cmp.Or(wanted.Role, Student), *cmp.Or(wanted.Section, &present.Section)
		return Member{Role: role, DisplayName: cmp.Or(wanted.DisplayName, present.DisplayName, user.Shown()), Section: section},
			locale.Say("Put %s into the course %s as %s.", user.Name, seat.Slug, role)
	})
}

// RemoveMember takes a user out of a course. Their work is kept, and counts again if they return.
func (s *Service) RemoveMember(ctx context.Context, seat *Seat, userName string) error {
	return s.changeMember(ctx, seat, userName, func(user *account.User, _ Member) (Member, locale.Phrase) {
		return Member{}, locale.Say("Took %s out of the course %s.", user.Name, seat.Slug)
	})
}

func (s *Service) changeMember(
	ctx context.Context, seat *Seat, userName string, decide func(*account.User, Member) (Member, locale.Phrase),
) error {
	return s.change(ctx, seat.ID, func(ctx context.Context, course *Course) error {
		user, err := s.accounts.ByName(ctx, userName)
		if err != nil {
			return err
		}
		var present Member
		if _, err := s.db.Find(ctx, &present, "SELECT role, display_name, section FROM course_members WHERE course_id = ? AND user_id = ?",
			course.ID, user.ID); err != nil {
			return err
		}
		member, description := decide(user, present)
		if present.Role != "" && present.Role != member.Role {
			description = audit.WithOld(description, present.Role)
		}
		if err := s.place(ctx, course, seat.User, []placement{{user, member}}); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{Code: "course_member_changed", Description: description})
	})
}

// Join makes the caller a student of the course that has the code. A member stays what they are.
func (s *Service) Join(ctx context.Context, user *account.User, code string) (*Seat, error) {
	if wait := s.guesses.Take(key(user.ID)); wait > 0 {
		return nil, fault.TooFast(wait, "too_many_codes", "Too many wrong codes. Try again in %d s.", fault.Seconds(wait))
	}
	var id int64
	if found, err := s.db.Find(ctx, &id, "SELECT id FROM courses WHERE join_code = ?", name.Key(code)); !found {
		return nil, cmp.Or(err, fault.Forbidden("wrong_join_code", "No course has that code. Ask your teacher for the present one."))
	}
	s.guesses.Refund(key(user.ID))
	err := s.change(ctx, id, func(ctx context.Context, course *Course) error {
		if roles, err := s.Roles(ctx, user); err != nil || roles[id] != "" {
			return err
		}
		return s.place(ctx, course, user, []placement{{user, Member{Role: Student, DisplayName: user.Shown(), Willing: true}}})
	})
	if err != nil {
		return nil, err
	}
	return s.SeatByID(ctx, id, user)
}

// Admit gives a user a role on the word of a system that the course trusts, such as its learning platform. They have come by
// their own act. A member keeps their name and section, and the last teacher stays one.
func (s *Service) Admit(ctx context.Context, courseID int64, user *account.User, role Role) error {
	return s.change(ctx, courseID, func(ctx context.Context, course *Course) error {
		present := Member{DisplayName: user.Shown()}
		_, err := s.db.Find(ctx, &present, "SELECT role, display_name, section FROM course_members WHERE course_id = ? AND user_id = ?",
			courseID, user.ID)
		if err != nil || present.Role == role {
			return err
		}
		if othersTeach, err := s.othersTeach(ctx, courseID, user.ID); !othersTeach {
			return err
		}
		present.Role, present.Willing = role, true
		if err := s.place(ctx, course, user, []placement{{user, present}}); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, user, audit.Action{
			Code: "course_member_changed", Description: locale.Say("Put %s into the course %s as %s.", user.Name, course.Slug, role),
		})
	})
}

func (s *Service) othersTeach(ctx context.Context, courseID, userID int64) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT user_id FROM course_members WHERE course_id = ? AND role = 'teacher' AND user_id <> ? LIMIT 1",
		courseID, userID)
}
