// Package inbox keeps what users have been told until they read it. It is the one way by which a feature tells somebody of
// something, and knows nothing of what the messages are about.
package inbox

import (
	"context"
	"strconv"

	"podium/internal/people/account"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/locale"
)

// MaxListed bounds the list of a user's messages. Older ones appear as newer are read.
const MaxListed = 200

// Kind says what has happened. The names are stored.
type Kind string

// The kinds. Their subjects are a contest, a submission, a thread and a course.
const (
	GradesReleased  Kind = "grades_released"
	RegradeAnswered Kind = "regrade_answered"
	QuestionAsked   Kind = "question_asked"
	WorkExpiring    Kind = "work_expiring"
)

// The kinds that are only passed on. The subject of the first two is a clarification, and of the others a post.
const (
	Announced        Kind = "announced"
	QuestionAnswered Kind = "question_answered"
	StaffPosted      Kind = "staff_posted"
	StaffReplied     Kind = "staff_replied"
)

// Message tells of one thing.
type Message struct {
	ID        int64   `json:"id" db:"id"`
	Kind      Kind    `json:"kind" db:"kind" doc:"grades_released, regrade_answered, question_asked or work_expiring."`
	SubjectID int64   `json:"-" db:"subject_id"`
	Title     string  `json:"title" db:"title" doc:"Of the homework, the thread or the course."`
	Path      string  `json:"url" db:"path" doc:"The page to open, from the site's root."`
	SentAt    db.Time `json:"at" db:"sent_at"`
}

// Says returns the message as a sentence.
func (m Message) Says() locale.Phrase {
	switch m.Kind {
	case GradesReleased:
		return locale.Say("The grades of %s have been released.", m.Title)
	case RegradeAnswered:
		return locale.Say("Your regrade request in %s has been answered.", m.Title)
	case WorkExpiring:
		return locale.Say("The work that was handed in to %s will soon be erased. Download what you want to keep.", m.Title)
	case Announced, StaffPosted:
		return locale.Say("Announcement: %s", m.Title)
	case QuestionAnswered, StaffReplied:
		return locale.Say("Your question has been answered: %s", m.Title)
	default:
		return locale.Say("A student asks: %s", m.Title)
	}
}

// Delivery is a message with those who get it.
type Delivery struct {
	Message
	UserIDs []int64
}

// Service holds the inboxes of a site.
type Service struct {
	// Sent runs in the transaction that stores a message, for whatever else carries it to its readers.
	Sent db.Hook[Delivery]
	// Retracted runs for each message that must not be carried any further. It gets the kind and the subject.
	Retracted db.Hook[Message]

	db *db.DB
	// unread holds each user's messages, since every page counts them.
	unread *cache.Cache[[]Message]
}

// New returns the inboxes in a database.
func New(database *db.DB, messages *bus.Bus) *Service {
	return &Service{db: database, unread: cache.New[[]Message](messages, "inboxes", 100_000)}
}

func key(userID int64) string { return strconv.FormatInt(userID, 10) }

// Send tells users of something, in the transaction that makes it happen.
func (s *Service) Send(ctx context.Context, message Message, userIDs []int64) error {
	message.SentAt = db.Now()
	rows := make([][]any, len(userIDs))
	for i, userID := range userIDs {
		s.unread.Forget(ctx, key(userID))
		rows[i] = []any{userID, string(message.Kind), message.SubjectID, message.Title, message.Path, message.SentAt}
	}
	if err := s.db.InsertRows(ctx, "inbox_messages (user_id, kind, subject_id, title, path, sent_at)", rows); err != nil {
		return err
	}
	return s.Sent.Run(ctx, Delivery{message, userIDs})
}

// PassOn is Send for a feature that shows its news in the site by itself. The message goes only to whatever else carries it.
func (s *Service) PassOn(ctx context.Context, message Message, userIDs []int64) error {
	return s.Sent.Run(ctx, Delivery{message, userIDs})
}

// Withdraw takes the messages about some subjects from all who have not read them.
func (s *Service) Withdraw(ctx context.Context, kind Kind, subjectIDs ...int64) error {
	return s.remove(ctx, "kind = ? AND subject_id IN (?)", string(kind), subjectIDs)
}

// Retract is Withdraw for a message that must not leave the site either.
func (s *Service) Retract(ctx context.Context, kind Kind, subjectID int64) error {
	if err := s.Withdraw(ctx, kind, subjectID); err != nil {
		return err
	}
	return s.Retracted.Run(ctx, Message{Kind: kind, SubjectID: subjectID})
}

// WithdrawFrom is Withdraw for one user.
func (s *Service) WithdrawFrom(ctx context.Context, userID int64, kind Kind, subjectIDs ...int64) error {
	return s.remove(ctx, "user_id = ? AND kind = ? AND subject_id IN (?)", userID, string(kind), subjectIDs)
}

// MarkRead removes one of a user's messages. A repeat does nothing.
func (s *Service) MarkRead(ctx context.Context, user *account.User, id int64) error {
	return s.remove(ctx, "user_id = ? AND id = ?", user.ID, id)
}

// MarkAllRead empties a user's inbox.
func (s *Service) MarkAllRead(ctx context.Context, user *account.User) error {
	return s.remove(ctx, "user_id = ?", user.ID)
}

func (s *Service) remove(ctx context.Context, where string, args ...any) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		var readers []int64
		if err := s.db.Select(ctx, &readers, "SELECT DISTINCT user_id FROM inbox_messages WHERE "+where, args...); len(readers) == 0 {
			return err
		}
		for _, reader := range readers {
			s.unread.Forget(ctx, key(reader))
		}
		return s.db.Exec(ctx, "DELETE FROM inbox_messages WHERE "+where, args...)
	})
}

// Unread returns a user's messages, the latest first and usually without a query. They are shared, and must not be changed.
func (s *Service) Unread(ctx context.Context, user *account.User) ([]Message, error) {
	return s.unread.Get(ctx, key(user.ID), func(ctx context.Context) (messages []Message, err error) {
		err = s.db.Select(ctx, &messages,
			"SELECT id, kind, subject_id, title, path, sent_at FROM inbox_messages WHERE user_id = ? ORDER BY id DESC LIMIT ?", user.ID, MaxListed)
		return messages, err
	})
}
