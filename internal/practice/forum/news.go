package forum

import (
	"cmp"
	"context"

	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/teaching/course"
)

// announce passes a thread that a course's staff have begun on to its students.
func (s *Service) announce(ctx context.Context, board *Board, title string, post Post) error {
	if board.CourseID == 0 || !board.Moderates {
		return nil
	}
	var students []int64
	err := s.db.Select(ctx, &students, "SELECT user_id FROM "+course.RosterRows+" m WHERE course_id = ? AND role = ?",
		board.CourseID, string(course.Student))
	if err != nil {
		return err
	}
	return s.inbox.PassOn(ctx, newsOf(inbox.StaffPosted, title, post), students)
}

// passOnAnswer passes a reply of a course's staff on to whoever began the thread.
func (s *Service) passOnAnswer(ctx context.Context, open *Open, post Post) error {
	if open.CourseID == 0 || !open.Board.Moderates || post.UserID == open.UserID {
		return nil
	}
	return s.inbox.PassOn(ctx, newsOf(inbox.StaffReplied, open.Title, post), []int64{open.UserID})
}

func newsOf(kind inbox.Kind, title string, post Post) inbox.Message {
	return inbox.Message{Kind: kind, SubjectID: post.ID, Title: title, Path: PostPath(post.ThreadID, post.ID)}
}

// QuotePost returns the text of a post that a user may read now.
func (s *Service) QuotePost(ctx context.Context, user *account.User, id int64) (string, error) {
	post, _, err := s.post(ctx, user, id)
	if err != nil || post.Hidden {
		return "", cmp.Or(err, errNoThread)
	}
	return post.Text, nil
}

// QuoteThread is QuotePost for the post that begins a thread.
func (s *Service) QuoteThread(ctx context.Context, user *account.User, id int64) (string, error) {
	open, err := s.Thread(ctx, user, id)
	if err != nil {
		return "", err
	}
	return s.QuotePost(ctx, user, open.FirstPostID)
}
