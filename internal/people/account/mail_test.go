package account_test

import (
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"regexp"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"podium/internal/people/mail"
	"podium/internal/site"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
	"podium/internal/text/fault"
)

// inbox is an SMTP session that passes on each message's recipient and text.
type inbox chan string

func (inbox) Mail(string, *smtp.MailOptions) error { return nil }
func (inbox) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (inbox) Reset()                               {}
func (inbox) Logout() error                        { return nil }
func (i inbox) Data(data io.Reader) error {
	message, err := netmail.ReadMessage(data)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	i <- message.Header.Get("To") + string(text)
	return err
}

func (i inbox) code(t *testing.T, path string) string {
	t.Helper()
	sitetest.Eventually(t, "a mail", func() bool { return len(i) > 0 })
	text := <-i
	match := regexp.MustCompile(`(?s)^<ada@cs.example.edu>.*https://podium.example` + path + `#?(\S*)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("the mail has no link to %s: %s", path, text)
	}
	return match[1]
}

func siteWithMail(t *testing.T, scheme, database string) (*sitetest.Site, inbox) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	mails := make(inbox, 10)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mails, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	return sitetest.Start(t, func(config *site.Config) {
		config.DatabaseURL, config.PublicURL = database, "https://podium.example/"
		config.Mail = mail.Config{Server: scheme + "://" + listener.Addr().String(), From: "Podium <podium@example.edu>"}
	}), mails
}

func TestAConfirmedAddressMakesOneAccountAndResetsItsPassword(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			s, mails := siteWithMail(t, "smtp+plain", dbtest.URL(t, kind))
			s.Admin.Patch("/site/sign-up", M{"confirm_email": true, "domains": []string{"@Example.edu"}})
			s.Visitor.Try("POST", "/sign-up", M{"name": "ada", "email": "ada@example.edu", "password": password}).Refused(403, "email_unconfirmed")
			s.Visitor.Try("POST", "/sign-up/link", M{"email": "ada@notexample.edu"}).Refused(422, "domain_not_allowed")
			s.Visitor.Post("/sign-up/link", M{"email": "Ada@cs.example.edu"})
			code := mails.code(t, "/sign-up/confirmed")
			s.Visitor.Try("POST", "/sign-up", M{"code": code, "name": "admin", "password": password}).Refused(409, "name_taken")
			ada := browser(s, s.Visitor.Post("/sign-up",
				M{"code": code, "name": "ada", "email": "other@example.edu", "password": password}).Expect("email", "ada@cs.example.edu"))
			s.Visitor.Try("POST", "/sign-up", M{"code": code, "name": "twin", "password": password}).Refused(403, "invalid_link")
			s.Visitor.Post("/sign-up/link", M{"email": "ada@cs.example.edu"})
			mails.code(t, "/password/forgotten")
			ada.Try("PATCH", "/users/ada", M{"email": "dean@example.edu"}).Refused(403, "email_fixed")
			ada.Patch("/users/ada", M{"email": "ada@cs.example.edu", "display_name": "Ada"})

			s.Visitor.Post("/password/link", M{"name": "nobody"})
			s.Visitor.Post("/password/link", M{"name": "ADA@cs.example.edu"})
			reset := M{"code": mails.code(t, "/password"), "password": "battery staple"}
			s.Visitor.Post("/password/reset", reset)
			s.Visitor.Try("POST", "/password/reset", reset).Refused(403, "invalid_link")
			ada.Try("GET", "/session", nil).Refused(401, "signed_out")
			signIn(s, "ada", "battery staple").OK()
			s.Visitor.Try("POST", "/sign-up/link", M{"email": "ada@cs.example.edu"}).Refused(429, "too_many_mails")
		})
	}
}

func TestAListsAddressOpensNoAccountThatHasGotAHigherRole(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			s, mails := siteWithMail(t, "smtp+plain", dbtest.URL(t, kind))
			c := s.Class("cs")
			c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\nada,ada@cs.example.edu\n"))
			ask := func() { s.Visitor.Post("/password/link", M{"name": "ada"}) }
			ask()
			early := mails.code(t, "/password")
			s.Admin.Patch("/users/ada", M{"role": "admin"})
			s.Visitor.Try("POST", "/password/reset", M{"code": early, "password": password}).Refused(403, "invalid_link")
			ask()
			if text := <-mails; strings.Contains(text, "/password") {
				t.Errorf("the list's address got a link: %s", text)
			}
			s.Admin.Patch("/users/"+c.Teacher.Name, M{"role": "admin"})
			ask()
			s.Visitor.Post("/password/reset", M{"code": mails.code(t, "/password"), "password": password})
		})
	}
}

func TestMailNeverFallsBackToAnOpenConnection(t *testing.T) {
	t.Parallel()
	s, mails := siteWithMail(t, "smtp", "")
	// A mail that has failed is not counted against its address.
	for range 5 {
		s.Visitor.Try("POST", "/sign-up/link", M{"email": "ada@example.edu"}).Refused(503, "mail_failed")
	}
	if len(mails) > 0 {
		t.Error(<-mails)
	}
}

func TestAnAddressFromBeforeConfirmationMakesNoSecondAccount(t *testing.T) {
	t.Parallel()
	s, mails := siteWithMail(t, "smtp+plain", "")
	s.Visitor.Post("/sign-up", M{"name": "ada", "email": "Ada@cs.example.edu", "password": password})
	s.Admin.Patch("/site/sign-up", M{"confirm_email": true})
	s.Visitor.Post("/sign-up/link", M{"email": "ada@cs.example.edu"})
	mails.code(t, "/password/forgotten")
}

func TestSignUpCanBeClosed(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Try("PATCH", "/site/sign-up", M{"confirm_email": true}).Refused(409, "no_mail")
	s.Admin.Patch("/site/sign-up", M{"closed": true})
	s.Visitor.Try("POST", "/sign-up", M{"name": "ada", "password": password}).Refused(403, "sign_up_closed")
	if page := s.Visitor.Page("/sign-up"); !strings.Contains(page, "Sign-up is closed.") {
		t.Error(page)
	}
}

func TestAnAddressStaysWithinTheAllowedDomains(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Admin.Patch("/site/sign-up", M{"domains": []string{"example.edu"}, "closed": true})
	ada := s.User("ada")
	ada.Try("PATCH", "/users/ada", M{"email": "ada@example.com"}).Refused(422, "domain_not_allowed")
	ada.Patch("/users/ada", M{"email": "ada@example.edu"})
	s.Admin.Patch("/users/ada", M{"email": "ada@example.com"})
	s.Admin.Get("/audit").Expect("entries.0.description", `Changed ada: email = "ada@example.com" (was "ada@example.edu").`)
}

func TestGuessesFromOneIPv6NetworkCountTogether(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	var err error
	for i := 0; i < 30 && fault.Code(err) != "too_many_sign_ins"; i++ {
		_, err = s.Accounts.CheckPassword(t.Context(), "admin", "guess", fmt.Sprintf("2001:db8::%x", i+1))
	}
	if fault.Code(err) != "too_many_sign_ins" {
		t.Fatal(err)
	}
}
