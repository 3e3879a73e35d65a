package mail_test

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"podium/internal/people/mail"
)

// session takes mail only from one who has signed in.
type session struct {
	signedIn  bool
	delivered chan string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == "podium@example.edu" && password == "p/ss word"; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}
func (*session) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }
func (s *session) Data(data io.Reader) error {
	text, err := io.ReadAll(data)
	s.delivered <- string(text)
	return err
}

func TestAPasswordGoesOnlyOverTLSToTheNamedHost(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux reads its authorities from SSL_CERT_FILE")
	}
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	authority := filepath.Join(t.TempDir(), "authority.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}),
		0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", authority)

	const right = "podium%40example.edu:p%2Fss%20word@"
	for _, one := range []struct {
		address string
		arrives bool
	}{
		{"smtp://" + right + "127.0.0.1", true},
		{"smtps://" + right + "127.0.0.1", true},
		{"smtp://podium%40example.edu:guess@127.0.0.1", false},
		{"smtp://" + right + "localhost", false}, // The certificate does not name it.
		{"smtp+plain://" + right + "127.0.0.1", false},
	} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		delivered := make(chan string, 1)
		server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{delivered: delivered}, nil }))
		server.TLSConfig, server.AllowInsecureAuth = &tls.Config{Certificates: lender.TLS.Certificates}, true
		if one.address[:6] == "smtps:" {
			listener = tls.NewListener(listener, server.TLSConfig)
		}
		go func() { _ = server.Serve(listener) }()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		mailer := mail.Mailer{Config: mail.Config{Server: one.address + ":" + port, From: "podium@example.edu"}}
		err = errors.Join(mailer.Check(), mailer.Send(t.Context(), "ada@example.edu", "Hello", "Text"))
		if (err == nil) != one.arrives || (len(delivered) > 0) != one.arrives {
			t.Errorf("%s: %d delivered, with %v", one.address, len(delivered), err)
		}
		server.Close()
	}
}
