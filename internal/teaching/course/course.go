// Package course owns courses, their members and their rosters. Homework is a contest: a course
// keeps its teachers and assistants on that contest's jury and its students among the entrants, in
// the transaction that changes them. It knows nothing of submissions or grades.
package course

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/store/limit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Role says what a user is in one course. It is empty for one who is not a member.
type Role string

// A teacher changes the course. An assistant sees all of it and grades, and changes nothing else.
const (
	Student   Role = "student"
	Assistant Role = "assistant"
	Teacher   Role = "teacher"
)

// Settings is what a teacher chooses. It is stored as it is, and is the API's form of a course.
type Settings struct {
	Slug        string `json:"slug"`
	Title       string `json:"title"`
	Term        string `json:"term,omitempty" doc:"Such as Spring 2027."`
	Description string `json:"description,omitempty" doc:"Markdown."`
	Joinable    bool   `json:"joinable,omitempty" doc:"Lets students join with a code. Turning it on makes a new one."`
}

// Course is a course. Those that a Service returns are shared, and must not be changed.
type Course struct {
	ID int64
	Settings
	// JoinCode is empty unless the course is Joinable. It is not for students to see.
	JoinCode string
	// ContestIDs names its homework and exams, in the order in which they were made.
	ContestIDs []int64
	// removedIDs names the homework that has been taken out of it.
	removedIDs []int64
}

// Departure names a course, and a user who has left its staff.
type Departure struct{ CourseID, UserID int64 }

// Service holds the courses of a site.
type Service struct {
	// Deleting runs under a course's lock, before it is deleted. Each owner of rows that belong to it deletes them.
	Deleting db.Hook[*Course]
	// LeftStaff runs for each user who ceases to be a teacher or an assistant.
	LeftStaff db.Hook[Departure]
	// TaskCopied runs for each task of a course that is being copied.
	TaskCopied db.Hook[CopiedTask]

	db        *db.DB
	audit     *audit.Log
	accounts  *account.Service
	contests  *contest.Service
	enrolment *enrolment.Service

	ids     *cache.Cache[int64]
	courses *cache.Cache[*Course]
	// roles holds each user's roles by course id.
	roles   *cache.Cache[map[int64]Role]
	guesses *limit.Limiter
}

// New returns the courses in a database.
func New(
	database *db.DB, messages *bus.Bus, log *audit.Log, accounts *account.Service, contests *contest.Service,
	entrants *enrolment.Service,
) *Service {
	return &Service{
		db:        database,
		audit:     log,
		accounts:  accounts,
		contests:  contests,
		enrolment: entrants,
		ids:       cache.New[int64](messages, "course-ids", 10_000),
		courses:   cache.New[*Course](messages, "courses", 2000),
		roles:     cache.New[map[int64]Role](messages, "course-roles", 50_000),
		guesses:   limit.New(30, 10*time.Second).Across(messages, "join-codes"),
	}
}

func key(id int64) string { return strconv.FormatInt(id, 10) }

// NotFound answers for a course that is absent, or that the caller is not in.
func NotFound(slug string) error {
	return fault.NotFound("course_not_found", "There is no course called %s, or you are not in it.", slug)
}

// BySlug returns a course, usually without a query. Who may see it is the caller's business.
func (s *Service) BySlug(ctx context.Context, slug string) (*Course, error) {
	id, err := s.ids.Get(ctx, name.Key(slug), func(ctx context.Context) (id int64, err error) {
		if found, err := s.db.Find(ctx, &id, "SELECT id FROM courses WHERE slug_key = ?", name.Key(slug)); !found {
			return 0, cmp.Or(err, NotFound(slug))
		}
		return id, nil
	})
	if err != nil {
		return nil, err
	}
	return s.ByID(ctx, id)
}

// ByID returns a course, usually without a query. In a transaction it returns a fresh copy.
func (s *Service) ByID(ctx context.Context, id int64) (*Course, error) {
	return s.courses.Get(ctx, key(id), func(ctx context.Context) (*Course, error) {
		var row struct {
			JoinCode sql.NullString    `db:"join_code"`
			Settings db.JSON[Settings] `db:"settings"`
		}
		if found, err := s.db.Find(ctx, &row, "SELECT join_code, settings FROM courses WHERE id = ?", id); !found {
			return nil, cmp.Or(err, fault.NotFound("course_not_found", "The course has been deleted."))
		}
		course := &Course{ID: id, Settings: row.Settings.V, JoinCode: row.JoinCode.String}
		const contests = "SELECT contest_id FROM course_contests WHERE course_id = ? AND is_removed = ? ORDER BY contest_id"
		if err := s.db.Select(ctx, &course.removedIDs, contests, id, true); err != nil {
			return nil, err
		}
		return course, s.db.Select(ctx, &course.ContestIDs, contests, id, false)
	})
}

// Create adds a course, with its creator as the teacher.
func (s *Service) Create(ctx context.Context, by *account.User, settings Settings) (*Seat, error) {
	seat := &Seat{Course: &Course{Settings: settings}, User: by, Role: Teacher}
	if err := seat.normalize(); err != nil {
		return nil, err
	}
	return seat, s.db.Tx(ctx, func(ctx context.Context) (err error) {
		seat.ID, err = s.db.Insert(ctx, "INSERT INTO courses (slug_key, settings, created_at) VALUES (?, '{}', ?)", name.Key(seat.Slug), db.Now())
		if err != nil {
			return s.explainDuplicate(err, seat.Slug)
		}
		if err := s.save(ctx, seat.Course); err != nil {
			return err
		}
		return s.place(ctx, seat.Course, by, []placement{{by, Member{Role: Teacher, DisplayName: by.Shown()}}})
	})
}

// Update stores what apply does to a course's settings.
func (s *Service) Update(ctx context.Context, seat *Seat, apply func(*Settings) error) (*Seat, error) {
	updated := *seat
	return &updated, s.change(ctx, seat.ID, func(ctx context.Context, course *Course) error {
		s.ids.Forget(ctx, name.Key(course.Slug))
		before := audit.Snapshot(course.Settings)
		if err := cmp.Or(apply(&course.Settings), course.normalize()); err != nil {
			return err
		}
		if changes := audit.Changes(before, audit.Snapshot(course.Settings)); len(changes) > 0 {
			description := locale.Say("Changed the course %s: %s.", course.Slug, strings.Join(changes, ", "))
			if err := s.audit.Record(ctx, 0, seat.User, audit.Action{Code: "course_changed", Description: description}); err != nil {
				return err
			}
		}
		updated.Course = course
		return s.save(ctx, course)
	})
}

// change runs work on a fresh copy of a course, holding its row and then its contests' ledgers.
func (s *Service) change(ctx context.Context, id int64, work func(context.Context, *Course) error) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.db.Get(ctx, new(int64), "SELECT id FROM courses WHERE id = ?"+s.db.ForUpdate(), id); err != nil {
			return err
		}
		course, err := s.ByID(ctx, id)
		if err != nil {
			return err
		}
		if err := s.contests.Lock(ctx, slices.Concat(course.ContestIDs, course.removedIDs)); err != nil {
			return err
		}
		return work(ctx, course)
	})
}

// Lock keeps others from changing a course and its contests until the transaction in ctx ends.
func (s *Service) Lock(ctx context.Context, id int64) error {
	return s.change(ctx, id, func(context.Context, *Course) error { return nil })
}

func (c *Course) normalize() error {
	if !c.Joinable {
		c.JoinCode = ""
	} else if c.JoinCode == "" {
		c.JoinCode = name.Code(10)
	}
	return cmp.Or(
		name.CheckSlug(locale.Say("The slug"), c.Slug),
		name.RequiredLine(locale.Say("The title"), &c.Title),
		name.Line(locale.Say("The term"), &c.Term),
		name.Prose(locale.Say("The description"), c.Description, name.MaxProse),
	)
}

func (s *Service) save(ctx context.Context, course *Course) error {
	s.courses.Forget(ctx, key(course.ID))
	err := s.db.Exec(ctx, "UPDATE courses SET slug_key = ?, join_code = ?, settings = ? WHERE id = ?",
		name.Key(course.Slug), sql.NullString{String: course.JoinCode, Valid: course.Joinable}, db.AsJSON(course.Settings), course.ID)
	return s.explainDuplicate(err, course.Slug)
}

func (s *Service) explainDuplicate(err error, slug string) error {
	if s.db.IsDuplicate(err) {
		return fault.Conflict("slug_taken", "There is already a course called %s. Choose another slug.", slug)
	}
	return err
}
