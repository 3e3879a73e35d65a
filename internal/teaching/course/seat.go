package course

import (
	"context"
	"maps"
	"slices"

	"podium/internal/people/account"
	"podium/internal/store/db"
)

// Seat is a course as one caller stands in it.
type Seat struct {
	*Course
	User *account.User
	// Role is empty for one who is not a member, as an administrator need not be.
	Role Role
}

// Reads reports whether the caller may know of the course.
func (s *Seat) Reads() bool { return s.Role != "" || s.User.IsAdmin() }

// Assists reports whether the caller may see every student's work, and grade it.
func (s *Seat) Assists() bool { return s.Role == Assistant || s.Teaches() }

// Teaches reports whether the caller may change the course.
func (s *Seat) Teaches() bool { return s.Role == Teacher || s.User.IsAdmin() }

// Roles returns a user's roles by course id, usually without a query. The map is shared, and must
// not be changed. A visitor has none.
func (s *Service) Roles(ctx context.Context, user *account.User) (map[int64]Role, error) {
	if user == nil {
		return nil, nil
	}
	return s.roles.Get(ctx, key(user.ID), func(ctx context.Context) (map[int64]Role, error) {
		var rows []struct {
			CourseID int64 `db:"course_id"`
			Role     Role  `db:"role"`
		}
		err := s.db.Select(ctx, &rows, "SELECT course_id, role FROM course_members WHERE user_id = ?", user.ID)
		roles := make(map[int64]Role, len(rows))
		for _, row := range rows {
			roles[row.CourseID] = row.Role
		}
		return roles, err
	})
}

// SeatByID returns a user's seat in a course, usually without a query. The user may be nil.
func (s *Service) SeatByID(ctx context.Context, courseID int64, user *account.User) (*Seat, error) {
	course, err := s.ByID(ctx, courseID)
	if err != nil {
		return nil, err
	}
	roles, err := s.Roles(ctx, user)
	return &Seat{Course: course, User: user, Role: roles[courseID]}, err
}

// Open returns the seat of a user who may know of the course.
func (s *Service) Open(ctx context.Context, user *account.User, slug string) (*Seat, error) {
	course, err := s.BySlug(ctx, slug)
	if err != nil {
		return nil, err
	}
	seat, err := s.SeatByID(ctx, course.ID, user)
	if err == nil && !seat.Reads() {
		return nil, NotFound(slug)
	}
	return seat, err
}

// Of returns the courses that a user is a member of, newest first and usually without a query.
func (s *Service) Of(ctx context.Context, user *account.User) ([]*Seat, error) {
	roles, err := s.Roles(ctx, user)
	if err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(roles))
	slices.Reverse(ids)
	return s.seats(ctx, ids, user)
}

// List returns the courses that a user may read, newest first: their own, or for an administrator all.
func (s *Service) List(ctx context.Context, user *account.User, page db.Page) (seats []*Seat, next int64, err error) {
	var ids []int64
	err = s.db.Select(ctx, &ids, `SELECT id FROM courses c WHERE id < ?
		AND (? OR EXISTS (SELECT 1 FROM course_members m WHERE m.course_id = c.id AND m.user_id = ?)) ORDER BY id DESC LIMIT ?`,
		page.Below(), user.IsAdmin(), user.Ref(), page.Fetch())
	if err != nil {
		return nil, 0, err
	}
	ids, next = db.Cut(page, ids, func(id int64) int64 { return id })
	seats, err = s.seats(ctx, ids, user)
	return seats, next, err
}

func (s *Service) seats(ctx context.Context, ids []int64, user *account.User) (seats []*Seat, err error) {
	seats = make([]*Seat, len(ids))
	for i, id := range ids {
		if seats[i], err = s.SeatByID(ctx, id, user); err != nil {
			return nil, err
		}
	}
	return seats, nil
}
