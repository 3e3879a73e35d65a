// Package mail sends plain text through the operator's SMTP server. It does not know what the
// messages are for.
package mail

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"

	"podium/internal/text/fault"
)

const patience = 20 * time.Second

// Config names the server. Its tags make the flags.
type Config struct {
	Server string `name:"smtp" help:"smtp://user:password@host:587 (STARTTLS), smtps://… (TLS) or smtp+plain://host (neither)." placeholder:"URL"`
	From   string `name:"smtp-from" help:"The sender, such as \"Podium <podium@example.edu>\"." placeholder:"ADDRESS"`
}

// Check refuses settings that cannot work. No server is no fault.
func (c Config) Check() error {
	if c.Server == "" {
		return nil
	}
	if gomail.NewMsg().From(c.From) != nil {
		return fault.Invalid("invalid_smtp", "--smtp-from must be an email address.")
	}
	_, err := c.client()
	return err
}

var schemes = map[string][]gomail.Option{
	"smtp":       {gomail.WithTLSPolicy(gomail.TLSMandatory), gomail.WithPort(587)},
	"smtps":      {gomail.WithSSL(), gomail.WithPort(465)},
	"smtp+plain": {gomail.WithTLSPolicy(gomail.NoTLS), gomail.WithPort(25)},
}

func (c Config) client() (*gomail.Client, error) {
	// The parser's own error would show the password.
	server, err := url.Parse(c.Server)
	if err != nil || schemes[server.Scheme] == nil || server.Hostname() == "" {
		return nil, fault.Invalid("invalid_smtp",
			"--smtp must be written like smtp://user:password@host:587, or begin with smtps:// or smtp+plain://.")
	}
	options := append([]gomail.Option{gomail.WithTimeout(patience)}, schemes[server.Scheme]...)
	if port, err := strconv.Atoi(server.Port()); err == nil {
		options = append(options, gomail.WithPort(port))
	}
	if password, set := server.User.Password(); set {
		options = append(options, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover), gomail.WithUsername(server.User.Username()),
			gomail.WithPassword(password))
	}
	return gomail.NewClient(server.Hostname(), options...)
}

// Mailer sends a site's mail.
type Mailer struct {
	Config
	// SiteURL is what links begin with. It has no slash at its end.
	SiteURL string
}

// Letter is one message.
type Letter struct {
	To, Subject, Text string
	// Unsubscribe, if set, is an address that stops such mail when it is posted to, as RFC 8058 has it.
	Unsubscribe string
}

// Send hands one message to the server for somebody who waits. Why it failed goes to the log, and not to the caller.
func (m *Mailer) Send(ctx context.Context, to, subject, text string) error {
	if m.Deliver(ctx, Letter{To: to, Subject: subject, Text: text}) != nil {
		return fault.Unavailable("mail_failed", "The mail could not be sent. Check the address, or try again later.")
	}
	return nil
}

// Deliver hands a letter to the server. Its refusal is of the kind Unavailable if another try may succeed. It has only the
// server's code, since the server's words may repeat the address.
func (m *Mailer) Deliver(ctx context.Context, letter Letter) error {
	err := m.deliver(ctx, letter)
	if err == nil {
		return nil
	}
	slog.Error("sending mail failed", "error", err)
	answer, _ := errors.AsType[*gomail.SendError](err)
	switch {
	case answer == nil || answer.ErrorCode() == 0:
		return fault.Unavailable("mail_failed", "The mail server cannot be reached, or does not let this site in. The site's log has the cause.")
	case answer.ErrorCode() >= 500:
		return fault.Conflict("mail_refused", "The mail server refused it with the code %d. Check the address.", answer.ErrorCode())
	}
	return fault.Unavailable("mail_failed", "The mail server put it off with the code %d.", answer.ErrorCode())
}

func (m *Mailer) deliver(ctx context.Context, letter Letter) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	message := gomail.NewMsg()
	message.Subject(letter.Subject)
	message.SetBodyString(gomail.TypeTextPlain, letter.Text)
	// RFC 3834: this keeps out-of-office replies away.
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if letter.Unsubscribe != "" {
		message.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+letter.Unsubscribe+">")
		message.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	client, err := m.client()
	if err := errors.Join(err, message.From(m.From), message.To(letter.To)); err != nil {
		return err
	}
	err = client.DialAndSendWithContext(ctx, message)
	if message.IsDelivered() {
		// A failure to say goodbye must not have it sent again.
		return nil
	}
	return err
}
