package lms

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
	"podium/internal/teaching/lti"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Context is a course of a platform. All but its id is learned from launches.
type Context struct {
	ID         string           `json:"id"`
	Title      string           `json:"title,omitempty"`
	MembersURL string           `json:"members_url,omitempty"`
	Grades     lti.GradeService `json:"grades,omitzero"`
}

// Link ties a course to one of a platform.
type Link struct {
	CourseID int64
	Platform Platform
	Context  Context
}

func (s *Service) findLink(ctx context.Context, where string, args ...any) (*Link, error) {
	var row struct {
		CourseID   int64            `db:"course_id"`
		PlatformID int64            `db:"platform_id"`
		Context    db.JSON[Context] `db:"context"`
	}
	if found, err := s.db.Find(ctx, &row, "SELECT course_id, platform_id, context FROM lms_links WHERE "+where, args...); !found {
		return nil, err
	}
	platform, err := s.Platform(ctx, row.PlatformID)
	if err != nil {
		return nil, err
	}
	return &Link{row.CourseID, platform, row.Context.V}, nil
}

// LinkOf returns a course's link, or nil.
func (s *Service) LinkOf(ctx context.Context, courseID int64) (*Link, error) {
	return s.findLink(ctx, "course_id = ?", courseID)
}

func (s *Service) linkTo(ctx context.Context, platformID int64, contextID string) (*Link, error) {
	return s.findLink(ctx, "platform_id = ? AND context_key = ?", platformID, account.HashSecret(contextID))
}

// ErrNotLinked refuses what only a linked course can do.
var ErrNotLinked = fault.NotFound("not_linked", "This course is not linked to a learning platform.")

// Link ties a course to one of a platform, in place of any other. A repeat does nothing.
func (s *Service) Link(ctx context.Context, seat *course.Seat, platformID int64, contextID string) error {
	contextID = strings.TrimSpace(contextID)
	if contextID == "" {
		return fault.Invalid("missing_field", "%s cannot be empty.", locale.Say("The course's ID in the platform"))
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.courses.Lock(ctx, seat.ID); err != nil {
			return err
		}
		platform, err := s.Platform(ctx, platformID)
		if err != nil {
			return err
		}
		if present, err := s.linkTo(ctx, platformID, contextID); err != nil || present != nil && present.CourseID == seat.ID {
			return err
		}
		if err := s.forgetLink(ctx, seat.ID); err != nil {
			return err
		}
		err = s.db.Exec(ctx, "INSERT INTO lms_links (course_id, platform_id, context_key, context) VALUES (?, ?, ?, ?)",
			seat.ID, platformID, account.HashSecret(contextID), db.AsJSON(Context{ID: contextID}))
		if s.db.IsDuplicate(err) {
			return fault.Conflict("context_taken", "That course of %s is linked to another course here. Its teacher can unlink it.", platform.Name)
		} else if err != nil {
			return err
		}
		if err := s.reviewCourse(ctx, seat.ID); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{
			Code: "course_linked", Description: locale.Say("Linked the course %s to %s at %s.", seat.Slug, contextID, platform.Name),
		})
	})
}

// Unlink ends a course's link. Its members stay, and so do the grades that the platform has.
func (s *Service) Unlink(ctx context.Context, seat *course.Seat) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.courses.Lock(ctx, seat.ID); err != nil {
			return err
		}
		link, err := s.LinkOf(ctx, seat.ID)
		if link == nil {
			return cmp.Or(err, ErrNotLinked)
		}
		if err := s.forgetLink(ctx, seat.ID); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, seat.User, audit.Action{
			Code: "course_unlinked", Description: locale.Say("Unlinked the course %s from %s.", seat.Slug, link.Platform.Name),
		})
	})
}

// ForgetCourse deletes the link of a course that is being deleted.
func (s *Service) ForgetCourse(ctx context.Context, gone *course.Course) error {
	return s.forgetLink(ctx, gone.ID)
}

func (s *Service) forgetLink(ctx context.Context, courseID int64) error {
	var contestIDs []int64
	if err := s.db.Select(ctx, &contestIDs, "SELECT contest_id FROM lms_columns WHERE course_id = ?", courseID); err != nil {
		return err
	}
	for _, id := range contestIDs {
		if err := s.forgetColumn(ctx, id); err != nil {
			return err
		}
	}
	return s.db.ExecEach(ctx, []string{"DELETE FROM lms_roles WHERE course_id = ?", "DELETE FROM lms_links WHERE course_id = ?"}, courseID)
}

// learnContext keeps what a launch says of its course. A launch that leaves a service out does not take it away.
func (s *Service) learnContext(ctx context.Context, link *Link, launch *lti.Launch) error {
	known, said := link.Context, link.Context
	said.Title = cmp.Or(name.ForeignLine(string(launch.Context["title"])), known.Title)
	said.MembersURL = cmp.Or(launch.MembersURL(), known.MembersURL)
	if launch.Grades.LineItems != "" {
		said.Grades = lti.GradeService{Scopes: launch.Grades.Scopes, LineItems: launch.Grades.LineItems}
	}
	if reflect.DeepEqual(said, known) {
		return nil
	}
	if err := s.db.Exec(ctx, "UPDATE lms_links SET context = ? WHERE course_id = ?", db.AsJSON(said), link.CourseID); err != nil {
		return err
	}
	return s.reviewCourse(ctx, link.CourseID)
}
