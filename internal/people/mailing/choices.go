package mailing

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// UnsubscribePath is the page that each mail links to.
const UnsubscribePath = "/unsubscribe"

// Choices says which mail a user wants.
type Choices struct {
	Announcements bool            `json:"announcements" required:"false" doc:"Also a course's invitations."`
	Grades        bool            `json:"grades" required:"false"`
	Answers       bool            `json:"answers" required:"false"`
	Questions     bool            `json:"questions" required:"false" doc:"Of students, to a course's staff."`
	Language      locale.Language `json:"language" required:"false"`
}

func (c Choices) wants(kind inbox.Kind) bool {
	switch kind {
	case inbox.GradesReleased:
		return c.Grades
	case inbox.RegradeAnswered, inbox.QuestionAnswered, inbox.StaffReplied:
		return c.Answers
	case inbox.QuestionAsked:
		return c.Questions
	}
	return c.Announcements
}

// Choices returns what a user wants, which is everything until they say otherwise.
func (s *Service) Choices(ctx context.Context, user *account.User) (Choices, error) {
	stored := db.AsJSON(Choices{Announcements: true, Grades: true, Answers: true, Questions: true, Language: locale.English})
	_, err := s.db.Find(ctx, &stored, "SELECT choices FROM mail_choices WHERE user_id = ?", user.ID)
	return stored.V, err
}

// Choose replaces what a user wants.
func (s *Service) Choose(ctx context.Context, user *account.User, choices Choices) error {
	if !slices.Contains(locale.Languages(), choices.Language) {
		return fault.Invalid("unknown_language", "This site does not speak %q.", choices.Language)
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if _, err := s.db.InsertNewRows(ctx, "mail_choices (user_id, choices)", [][]any{{user.ID, db.AsJSON(choices)}}); err != nil {
			return err
		}
		return s.db.Exec(ctx, "UPDATE mail_choices SET choices = ? WHERE user_id = ?", db.AsJSON(choices), user.ID)
	})
}

// token returns what lets its holder stop a user's mail, and do nothing else. It never expires, as old mail stays in mailboxes.
func (s *Service) token(ctx context.Context, userID int64) (string, error) {
	key, err := s.secret.Get(ctx)
	signature := hmac.New(sha256.New, key)
	fmt.Fprint(signature, userID)
	return fmt.Sprintf("%d.%x", userID, signature.Sum(nil)[:16]), err
}

// Unsubscribe stops all mail but that which the user of a mailed token asks for, such as a password link.
func (s *Service) Unsubscribe(ctx context.Context, token string) error {
	number, _, _ := strings.Cut(token, ".")
	userID, _ := strconv.ParseInt(number, 10, 64)
	right, err := s.token(ctx, userID)
	if err != nil {
		return err
	}
	if !hmac.Equal([]byte(token), []byte(right)) {
		return fault.Forbidden("invalid_link",
			"This link is not whole. Copy all of it from the mail, or sign in and choose your mail under Settings.")
	}
	user, err := s.accounts.ByID(ctx, userID)
	if err != nil || user.IsErased() {
		return err
	}
	choices, err := s.Choices(ctx, user)
	if err != nil {
		return err
	}
	return s.Choose(ctx, user, Choices{Language: choices.Language})
}
