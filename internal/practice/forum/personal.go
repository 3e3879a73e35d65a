package forum

import (
	"context"

	"podium/internal/people/inbox"
	"podium/internal/store/personal"
)

// Personal says what the forum holds of people. An erased post keeps its place, so the replies of others stay.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "threads", User: "user_id", Export: "id, course_id, title", Erase: personal.Replace("title")},
			{Table: "posts", User: "user_id", Export: "id, thread_id, text, created_at, edited_at", Erase: personal.Replace("text")},
			{Table: "post_reports", User: "user_id", Unique: "post_id, user_id", Export: "post_id, reason", Erase: personal.Delete},
			{Table: "thread_followers", User: "user_id", Unique: "user_id, thread_id", Export: "thread_id", Erase: personal.Delete},
		},
		Erase: s.retractPosts,
		Merge: func(ctx context.Context, pair personal.Pair) error {
			s.unread.Forget(ctx, key(pair.Into.UserID))
			return nil
		},
	}
}

// retractPosts takes a person's texts out of the search, and their titles out of what others are being told.
func (s *Service) retractPosts(ctx context.Context, person *personal.Person) error {
	var posts []struct {
		ID       int64 `db:"id"`
		ThreadID int64 `db:"thread_id"`
		UserID   int64 `db:"user_id"`
		FirstID  int64 `db:"first_post_id"`
	}
	err := s.db.Select(ctx, &posts, `SELECT p.id, p.thread_id, p.user_id, t.first_post_id FROM posts p JOIN threads t ON t.id = p.thread_id
		WHERE p.user_id = ? OR t.user_id = ?`, person.UserID, person.UserID)
	for _, post := range posts {
		if post.UserID == person.UserID {
			if err := s.Written.Run(ctx, Writing{ID: post.ID}); err != nil {
				return err
			}
		}
		told := map[inbox.Kind]int64{inbox.StaffReplied: post.ID}
		if post.ID == post.FirstID {
			told = map[inbox.Kind]int64{inbox.StaffPosted: post.ID, inbox.QuestionAsked: post.ThreadID}
		}
		for kind, subjectID := range told {
			if err := s.inbox.Retract(ctx, kind, subjectID); err != nil {
				return err
			}
		}
	}
	return err
}
