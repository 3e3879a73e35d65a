package account_test

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"podium/internal/people/mail"
	"podium/internal/site"
	"podium/internal/store/db"
	"podium/internal/store/db/dbtest"
	"podium/internal/testing/sitetest"
	"podium/internal/text/locale"
)

type letter struct {
	header        netmail.Header
	subject, text string
}

// postOffice is an SMTP server that keeps each mailbox's letters, or answers for it with a code.
type postOffice struct {
	inbox
	site    *sitetest.Site
	mu      sync.Mutex
	codes   map[string]int
	letters map[string][]letter
}

func mailboxOf(address string) string { return strings.TrimPrefix(strings.Split(address, "@")[0], "<") }

func (o *postOffice) Rcpt(to string, _ *smtp.RcptOptions) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if code := o.codes[mailboxOf(to)]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "No luck with " + to}
	}
	return nil
}

func (o *postOffice) Data(data io.Reader) error {
	message, err := netmail.ReadMessage(data)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	o.mu.Lock()
	defer o.mu.Unlock()
	to := mailboxOf(message.Header.Get("To"))
	o.letters[to] = append(o.letters[to], letter{message.Header, subject, string(text)})
	return err
}

func (o *postOffice) answer(mailbox string, code int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.codes[mailbox] = code
}

// take waits until nothing waits in the outbox, and fails unless a mailbox has just one letter with each subject.
func (o *postOffice) take(mailbox string, subjects ...string) (last letter) {
	o.site.T.Helper()
	sitetest.Eventually(o.site.T, "an empty outbox", func() bool {
		waits, err := o.site.DB.Find(o.site.T.Context(), new(int64), "SELECT id FROM outbox WHERE state = 'waiting' LIMIT 1")
		return !waits && err == nil
	})
	o.mu.Lock()
	defer o.mu.Unlock()
	var got []string
	for _, last = range o.letters[mailbox] {
		got = append(got, last.subject)
	}
	delete(o.letters, mailbox)
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(subjects))) {
		o.site.T.Fatalf("%s has got %q, want %q", mailbox, got, subjects)
	}
	return last
}

func classWithMail(t *testing.T, database string) (*sitetest.Class, *postOffice) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	office := &postOffice{codes: map[string]int{}, letters: map[string][]letter{}}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return office, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { server.Close() })
	office.site = sitetest.Start(t, func(config *site.Config) {
		config.DatabaseURL, config.PublicURL = database, "https://podium.example"
		config.Mail = mail.Config{Server: "smtp+plain://" + listener.Addr().String(), From: "podium@example.edu"}
	})
	c := office.site.Class("cs")
	c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\nada,ada@example.edu\nbob,bob@example.edu\ncy,cy@example.edu\ndi,\n"))
	return c, office
}

func TestInvitationsLastTwoWeeksAndThePageShowsWhoHasNotComeIn(t *testing.T) {
	t.Parallel()
	for _, kind := range dbtest.Kinds {
		t.Run(kind, func(t *testing.T) {
			c, office := classWithMail(t, dbtest.URL(t, kind))
			const subject = "Invitation to Course cs"
			office.answer("bob", 451)
			office.answer("cy", 550)
			c.Teacher.Post(c.Path+"/invitations", M{}).Expect("invited", 3)
			sitetest.Eventually(t, "three tries", func() bool {
				list := c.Assistant.Get(c.Path + "/invitations")
				return list.Text("students.0.invitation.state") == "sent" && strings.Contains(list.Text("students.1.invitation.failure"), "451") &&
					list.Text("students.2.invitation.state") == "refused"
			})
			c.Restart()
			office.answer("bob", 0)
			office.take("bob", subject)
			link := regexp.MustCompile(`https://podium.example/password\?next=%2Fcourses%2Fcs#(\S+)`)
			code := link.FindStringSubmatch(office.take("ada", subject).text)[1]

			var ends []db.Time
			c.Must(c.DB.Select(t.Context(), &ends, "SELECT expires_at FROM credentials WHERE kind = 'password'"))
			if len(ends) != 2 || time.Until(ends[0].Time).Round(time.Hour) != 14*24*time.Hour {
				t.Errorf("the links end at %v", ends)
			}
			kept, err := c.DB.Find(t.Context(), new(int64), "SELECT id FROM outbox WHERE document <> '' OR failure LIKE '%example.edu%'")
			if kept || err != nil {
				t.Errorf("the outbox keeps something personal: %v", err)
			}
			c.Visitor.Post("/password/reset", M{"code": code, "password": password}).Expect("name", "ada")
			c.Teacher.Get(c.Path+"/invitations").Expect("students.*.name", "[bob cy di]")
			if page := c.Teacher.Page(c.Path + "/members"); !strings.Contains(page, "Not come in yet: 3") || !strings.Contains(page, "code 550") {
				t.Errorf("the page does not say who has not come in: %s", page)
			}

			c.Teacher.Post(c.Path+"/roster", sitetest.CSV("username,email\ncy,cyril@example.edu\n"))
			c.Teacher.Post(c.Path+"/invitations", M{"user": "cy"}).Expect("invited", 1)
			office.take("cyril", subject)
			office.take("bob")
			c.Teacher.Try("POST", c.Path+"/invitations", M{"user": "ada"}).Refused(409, "nobody_to_invite")
		})
	}
}

func TestNewsIsMailedToThoseWhoWantIt(t *testing.T) {
	t.Parallel()
	c, office := classWithMail(t, "")
	ada, bob := c.As("ada"), c.As("bob")
	c.Teacher.Patch("/users/"+c.Teacher.Name, M{"email": "teacher@example.edu"})
	c.Homework("h", nil, "A")
	bob.Patch("/users/bob/mail", M{"announcements": false, "language": "zh-CN"})
	bob.Try("PATCH", "/users/bob/mail", M{"language": "xx"}).Refused(422, "unknown_language")

	c.Teacher.Post("/contests/h/announcements", M{"text": "Read the second paragraph."})
	told := office.take("ada", "Announcement: h")
	if !strings.Contains(told.text, "Read the second paragraph.") || !strings.Contains(told.text, "https://podium.example/contests/h/clar") {
		t.Errorf("the announcement is %s", told.text)
	}
	link := strings.Trim(office.take("cy", "Announcement: h").header.Get("List-Unsubscribe"), "<>")
	path := strings.TrimPrefix(link, "https://podium.example")
	c.Visitor.Page(path)
	c.Visitor.Try("POST", "/unsubscribe", M{"token": "1" + path[strings.Index(path, "."):]}).Refused(403, "invalid_link")
	c.Admin.Get("/users/cy/mail").Expect("grades", true)
	oneClick := sitetest.Upload{Type: "application/x-www-form-urlencoded", Content: []byte("List-Unsubscribe=One-Click")}
	c.Visitor.Fetch("POST", path, oneClick).OK()

	question := ada.Post("/contests/h/clarifications", M{"text": "Is it sorted?"}).Text("id")
	c.Teacher.Post("/contests/h/clarifications/"+question+"/answers", M{"text": "No."})
	if text := office.take("ada", "Your question has been answered: h").text; !strings.Contains(text, "> Is it sorted?\r\n\r\nNo.") {
		t.Errorf("the answer is %q", text)
	}
	thread := ada.Post(c.Path+"/forum/threads", M{"title": "Help", "text": "How?"}).Text("id")
	office.take("teacher", "A student asks: Help")
	bob.Post("/threads/"+thread+"/posts", M{"text": "No idea."})
	c.Assistant.Post("/threads/"+thread+"/posts", M{"text": "Like this."})
	c.Teacher.Post(c.Path+"/forum/threads", M{"title": "No lecture", "text": "Stay at home."})
	c.Teacher.Put("/contests/h/grades/release", M{})
	office.take("ada", "Your question has been answered: Help", "Announcement: No lecture", "The grades of h have been released.")
	office.take("bob", locale.Language("zh-CN").Text("The grades of %s have been released.", "h"))
	office.take("cy")

	// What a student may not read, or no longer, is not mailed.
	c.Homework("exam", M{"exam": true, "starts_at": time.Now().Add(time.Minute)})
	c.Teacher.Post("/contests/exam/announcements", M{"text": "Bring a pen."})
	c.Teacher.Patch("/contests/h/tasks/A", M{"held": true})
	c.Teacher.Post("/contests/h/announcements", M{"text": "A is about trees.", "task": "A"})
	c.Homework("i", nil)
	office.answer("ada", 451)
	c.Teacher.Put("/contests/i/grades/release", M{})
	c.Teacher.Delete("/contests/i/grades/release")
	sitetest.Eventually(t, "the end of the try", func() bool {
		leased, err := c.DB.Find(t.Context(), new(int64), "SELECT id FROM outbox WHERE is_leased LIMIT 1")
		return !leased && err == nil
	})
	office.answer("ada", 0)
	office.take("ada")
}

func TestOldMailOfAnAccountThatHasGoneLeavesNothingAndBreaksNothing(t *testing.T) {
	t.Parallel()
	c, office := classWithMail(t, "")
	c.Visitor.Post("/sign-up/link", M{"email": "later@example.edu"})
	c.Admin.Patch("/users/di", M{"email": "Later@example.edu"})
	c.Admin.Delete("/users/di")
	if kept, err := c.DB.Find(t.Context(), new(int64), "SELECT id FROM credentials WHERE label = 'later@example.edu'"); kept || err != nil {
		t.Errorf("a link for signing up keeps the address: %v", err)
	}

	c.Teacher.Post(c.Path+"/invitations", M{"user": "ada"})
	_, token, _ := strings.Cut(strings.Trim(office.take("ada", "Invitation to Course cs").header.Get("List-Unsubscribe"), "<>"), "=")
	c.Admin.Post("/users/ada/merge", M{"into": "bob"})
	c.Visitor.Try("POST", "/unsubscribe", M{"token": token}).Refused(404, "user_not_found")
}
