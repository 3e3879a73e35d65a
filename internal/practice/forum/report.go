package forum

import (
	"cmp"
	"context"

	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Report is a reader's complaint that no moderator has dealt with.
type Report struct {
	ID       int64  `json:"id" db:"report_id"`
	Reporter string `json:"reporter" db:"reporter"`
	Reason   string `json:"reason" db:"reason"`
	Title    string `json:"title" db:"title" doc:"That of the thread."`
	Post     `json:"post"`
}

// Report tells a board's moderators of a post. A user's second report of it replaces their first.
func (s *Service) Report(ctx context.Context, user *account.User, postID int64, reason string) error {
	_, open, err := s.post(ctx, user, postID)
	if err := cmp.Or(
		err,
		name.Required(locale.Say("The reason"), reason),
		name.Prose(locale.Say("The reason"), reason, MaxReason),
	); err != nil {
		return err
	}
	if err := s.takeTurn(open.Board); err != nil {
		return err
	}
	return s.change(ctx, open, func(ctx context.Context) error {
		if err := s.db.Exec(ctx, "DELETE FROM post_reports WHERE post_id = ? AND user_id = ?", postID, user.ID); err != nil {
			return err
		}
		return s.db.Exec(ctx, "INSERT INTO post_reports (post_id, user_id, reason) VALUES (?, ?, ?)", postID, user.ID, reason)
	})
}

// Dismiss drops a post's reports, and leaves the post as it is.
func (s *Service) Dismiss(ctx context.Context, user *account.User, postID int64) error {
	_, open, err := s.post(ctx, user, postID)
	if err != nil {
		return err
	}
	if !open.Board.Moderates {
		return errNotModerator
	}
	return s.db.Exec(ctx, "DELETE FROM post_reports WHERE post_id = ?", postID)
}

// Reports returns the reports on the boards that a user moderates, oldest first.
func (s *Service) Reports(ctx context.Context, user *account.User, page db.Page) (reports []Report, next int64, err error) {
	seats, err := s.courses.Of(ctx, user)
	if err != nil {
		return nil, 0, err
	}
	assisted := []int64{-1}
	for _, seat := range seats {
		if seat.Assists() {
			assisted = append(assisted, seat.ID)
		}
	}
	err = s.db.Select(ctx, &reports, "SELECT r.id AS report_id, r.reason, reporter.name AS reporter, t.title, "+postColumns+`
		FROM post_reports r JOIN `+account.UserRows+` reporter ON reporter.id = r.user_id JOIN posts p ON p.id = r.post_id
		JOIN `+account.UserRows+` u ON u.id = p.user_id
		JOIN threads t ON t.id = p.thread_id`+joinRoster+`LEFT JOIN `+problem.Rows+` about ON about.id = t.problem_id
		WHERE r.id > ? AND (? OR t.course_id IN (?) OR (? AND about.owner_id = ?)) ORDER BY r.id LIMIT ?`,
		page.After, user.IsAdmin(), assisted, user.IsStaff(), user.ID, page.Fetch())
	reports, next = db.Cut(page, reports, func(report Report) int64 { return report.ID })
	return reports, next, err
}
