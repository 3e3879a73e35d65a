// Package mailing mails users what their inbox is told, if they want that, through the outbox. It owns what each user wants,
// and the links that unsubscribe. It does not know what the messages are about.
package mailing

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"

	"podium/internal/people/account"
	"podium/internal/people/inbox"
	"podium/internal/people/mail"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/store/setting"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// News is the outbox's kind for the inbox's messages.
const News outbox.Kind = "mail"

// Quoter returns the text, if any, that a mail about a subject has for a user. It refuses if they may not read of it now.
type Quoter func(ctx context.Context, user *account.User, subjectID int64) (string, error)

// Service mails the users of a site.
type Service struct {
	db       *db.DB
	outbox   *outbox.Outbox
	accounts *account.Service
	// mailer is nil where the site has none.
	mailer  *mail.Mailer
	secret  setting.Secret
	quoters map[inbox.Kind]Quoter
}

// New returns the mailing of a site. The mailer may be nil.
func New(database *db.DB, messages *bus.Bus, out *outbox.Outbox, accounts *account.Service, mailer *mail.Mailer) *Service {
	return &Service{
		db: database, outbox: out, accounts: accounts, mailer: mailer,
		secret:  setting.NewSecret(database, messages, "unsubscribe-key", func() ([]byte, error) { return []byte(rand.Text()), nil }),
		quoters: map[inbox.Kind]Quoter{},
	}
}

// QuoteWith names who is asked about messages of some kinds just before they are mailed. Call it before serving.
func (s *Service) QuoteWith(quote Quoter, kinds ...inbox.Kind) {
	for _, kind := range kinds {
		s.quoters[kind] = quote
	}
}

// news is what the outbox keeps of a message until it is mailed.
type news struct {
	Kind      inbox.Kind `json:"kind"`
	SubjectID int64      `json:"subject"`
	Title     string     `json:"title"`
	Path      string     `json:"path"`
}

// Follow puts a mail for each reader of a message into the outbox.
func (s *Service) Follow(ctx context.Context, delivery inbox.Delivery) error {
	if s.mailer == nil {
		return nil
	}
	document, err := json.Marshal(news{delivery.Kind, delivery.SubjectID, delivery.Title, delivery.Path})
	if err != nil {
		return err
	}
	batch, mails := batchOf(delivery.Message), make([]outbox.Message, len(delivery.UserIDs))
	for i, userID := range delivery.UserIDs {
		mails[i] = outbox.Message{Key: fmt.Sprint(batch, "/", userID), Batch: batch, UserID: userID, Document: string(document)}
	}
	return s.outbox.Put(ctx, News, mails...)
}

func batchOf(message inbox.Message) string { return fmt.Sprint(message.Kind, "/", message.SubjectID) }

// Retract takes the mails about a message out of the outbox.
func (s *Service) Retract(ctx context.Context, message inbox.Message) error {
	return s.outbox.Forget(ctx, batchOf(message))
}

// SendNews is the outbox's sender of News.
func (s *Service) SendNews(ctx context.Context, message outbox.Message) error {
	var told news
	if err := json.Unmarshal([]byte(message.Document), &told); err != nil {
		return err
	}
	user, err := s.accounts.ByID(ctx, message.UserID)
	if err != nil {
		return err
	}
	choices, err := s.Choices(ctx, user)
	if err != nil {
		return err
	}
	if user.Email == "" || user.Suspended || !choices.wants(told.Kind) {
		return outbox.ErrObsolete
	}
	sentence := choices.Language.Phrase(inbox.Message{Kind: told.Kind, Title: told.Title}.Says())
	text := sentence
	if quote := s.quoters[told.Kind]; quote != nil {
		quoted, err := quote(ctx, user, told.SubjectID)
		if fault.As(err) != nil {
			return outbox.ErrObsolete
		} else if err != nil {
			return err
		}
		if quoted != "" {
			text += "\n\n" + quoted
		}
	}
	return s.Mail(ctx, user, choices.Language, Mail{Subject: sentence, Text: text, Path: told.Path})
}

// Mail is a text with a link to a page of the site.
type Mail struct{ Subject, Text, Path string }

// Mail sends a user a mail that ends with the way to unsubscribe. It is for the outbox's senders, which ask first whether the
// user wants it.
func (s *Service) Mail(ctx context.Context, user *account.User, language locale.Language, content Mail) error {
	if s.mailer == nil {
		return account.ErrNoMail
	}
	token, err := s.token(ctx, user.ID)
	if err != nil {
		return err
	}
	unsubscribe := s.mailer.SiteURL + UnsubscribePath + "?token=" + token
	return s.mailer.Deliver(ctx, mail.Letter{
		To: user.Email, Subject: content.Subject, Unsubscribe: unsubscribe,
		Text: fmt.Sprintf("%s\n\n%s%s\n\n-- \n%s\n%s\n", content.Text, s.mailer.SiteURL, content.Path,
			language.Text("To get no more mail like this, go here:"), unsubscribe),
	})
}
