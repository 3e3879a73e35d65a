package importing

import (
	"bytes"
	"context"
	"io"

	"podium/internal/format/sheet"
	"podium/internal/people/account"
	"podium/internal/teaching/course"
)

// CourseOptions are what a course needs besides its roster.
type CourseOptions struct {
	Title   string `query:"title" required:"true"`
	Slug    string `query:"slug" doc:"Made from the title by default."`
	Term    string `query:"term"`
	Charset string `query:"charset" doc:"The encoding of a file that is not Unicode. The content type may name it too."`
}

// StartedCourse is a new course.
type StartedCourse struct {
	Slug     string `json:"slug"`
	Students int    `json:"students"`
}

// StartCourse creates a course with the students of a roster, whole or not at all. The caller bounds
// the roster's size.
func (s *Service) StartCourse(
	ctx context.Context, by *account.User, roster io.Reader, options CourseOptions,
) (started StartedCourse, _ error) {
	// A slow upload must not hold the transaction open.
	table, err := io.ReadAll(roster)
	if err != nil {
		return started, err
	}
	started.Slug = options.Slug
	if started.Slug == "" {
		if started.Slug, err = freeSlug(ctx, options.Title, "course", s.courses.BySlug); err != nil {
			return started, err
		}
	}
	err = s.db.Tx(ctx, func(ctx context.Context) error {
		seat, err := s.courses.Create(ctx, by, course.Settings{Slug: started.Slug, Title: options.Title, Term: options.Term})
		if err != nil {
			return err
		}
		outcome, err := s.courses.ImportRoster(ctx, seat, bytes.NewReader(table),
			course.RosterOptions{Options: sheet.Options{Charset: options.Charset}})
		started.Students = outcome.Added
		return err
	})
	return started, err
}
