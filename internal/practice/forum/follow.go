package forum

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/store/db"
	"podium/internal/teaching/course"
)

// MaxNotifications bounds the list of threads with unread replies. Older ones appear as newer are read.
const MaxNotifications = 200

// Notification is a followed thread with replies that its follower has not read.
type Notification struct {
	ThreadID int64   `json:"thread" db:"id"`
	Title    string  `json:"title" db:"title"`
	Unread   int     `json:"unread" db:"unread"`
	PostID   int64   `json:"post" db:"post_id" doc:"The first that is unread."`
	At       db.Time `json:"at" db:"latest_at"`
	Board    *Board  `json:"board" db:"-"`
	Place
}

func key(userID int64) string { return strconv.FormatInt(userID, 10) }

// follow needs the thread's lock.
func (s *Service) follow(ctx context.Context, user *account.User, threadID, readPostID int64) error {
	if err := s.unfollow(ctx, user, threadID); err != nil {
		return err
	}
	return s.db.Exec(ctx, "INSERT INTO thread_followers (user_id, thread_id, read_post_id) VALUES (?, ?, ?)", user.ID, threadID, readPostID)
}

func (s *Service) unfollow(ctx context.Context, user *account.User, threadID int64) error {
	s.unread.Forget(ctx, key(user.ID))
	return s.db.Exec(ctx, "DELETE FROM thread_followers WHERE user_id = ? AND thread_id = ?", user.ID, threadID)
}

func (s *Service) tellFollowers(ctx context.Context, threadID int64) error {
	var followers []int64
	err := s.db.Select(ctx, &followers, "SELECT user_id FROM thread_followers WHERE thread_id = ?", threadID)
	for _, follower := range followers {
		s.unread.Forget(ctx, key(follower))
	}
	return err
}

// tellStaff tells a course's teachers and assistants of a thread that a student has begun.
func (s *Service) tellStaff(ctx context.Context, board *Board, threadID int64, title string) error {
	if board.CourseID == 0 || board.Moderates {
		return nil
	}
	var staff []int64
	err := s.db.Select(ctx, &staff, "SELECT user_id FROM "+course.RosterRows+" m WHERE course_id = ? AND role <> ?",
		board.CourseID, string(course.Student))
	if err != nil {
		return err
	}
	message := inbox.Message{Kind: inbox.QuestionAsked, SubjectID: threadID, Title: title, Path: fmt.Sprint("/threads/", threadID)}
	return s.inbox.Send(ctx, message, staff)
}

// WithdrawQuestions takes a course's questions out of the inbox of one who has left its staff.
func (s *Service) WithdrawQuestions(ctx context.Context, left course.Departure) error {
	var threads []int64
	err := s.db.Select(ctx, &threads, "SELECT id FROM threads WHERE course_id = ?", left.CourseID)
	for some := range slices.Chunk(threads, 400) {
		if err := s.inbox.WithdrawFrom(ctx, left.UserID, inbox.QuestionAsked, some...); err != nil {
			return err
		}
	}
	return err
}

// SetFollowing starts or stops telling the caller of a thread's further replies.
func (s *Service) SetFollowing(ctx context.Context, open *Open, following bool) error {
	return s.change(ctx, open, func(ctx context.Context) error {
		if following {
			return s.follow(ctx, open.Board.user, open.ID, open.LastPostID)
		}
		return s.unfollow(ctx, open.Board.user, open.ID)
	})
}

// ReadUpTo returns the last post that the caller has read, or 0 if they do not follow the thread.
func (s *Service) ReadUpTo(ctx context.Context, open *Open) (postID int64, err error) {
	if user := open.Board.user; user != nil {
		_, err = s.db.Find(ctx, &postID, "SELECT read_post_id FROM thread_followers WHERE user_id = ? AND thread_id = ?", user.ID, open.ID)
	}
	return postID, err
}

// MarkRead notes that a user has read a thread up to a post.
func (s *Service) MarkRead(ctx context.Context, user *account.User, postID int64) error {
	_, open, err := s.post(ctx, user, postID)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		s.unread.Forget(ctx, key(user.ID))
		return s.db.Exec(ctx, "UPDATE thread_followers SET read_post_id = ? WHERE user_id = ? AND thread_id = ? AND read_post_id < ?", postID,
			user.ID, open.ID, postID)
	})
}

// Notifications returns the threads with unread replies that a user may read now, the latest first.
func (s *Service) Notifications(ctx context.Context, user *account.User) (notifications []Notification, err error) {
	var unread []Notification
	err = s.db.Select(ctx, &unread, `SELECT t.id, t.title, t.course_id, t.problem_id, n.unread, n.post_id, n.latest_at
		FROM (SELECT p.thread_id, COUNT(*) AS unread, MIN(p.id) AS post_id, MAX(p.created_at) AS latest_at
			FROM thread_followers f JOIN posts p ON p.thread_id = f.thread_id AND p.id > f.read_post_id
			WHERE f.user_id = ? AND NOT p.is_hidden GROUP BY p.thread_id) n
		JOIN threads t ON t.id = n.thread_id WHERE NOT t.is_hidden ORDER BY n.latest_at DESC, t.id`, user.ID)
	boardOf := s.Boards(ctx, user)
	for i := 0; i < len(unread) && len(notifications) < MaxNotifications && err == nil; i++ {
		unread[i].Board, err = boardOf(unread[i].Place)
		if unread[i].Board != nil {
			notifications = append(notifications, unread[i])
		}
	}
	return notifications, err
}

// Unread counts a user's Notifications, usually without a query, since every page shows it. It may be
// some minutes behind a board that opens or closes.
func (s *Service) Unread(ctx context.Context, user *account.User) (int, error) {
	return s.unread.Get(ctx, key(user.ID), func(ctx context.Context) (int, error) {
		notifications, err := s.Notifications(ctx, user)
		return len(notifications), err
	})
}
