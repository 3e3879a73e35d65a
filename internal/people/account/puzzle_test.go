package account_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"podium/internal/people/mail"
	"podium/internal/testing/sitetest"
)

func solve(prefix string) string {
	for number := 0; ; number++ {
		proof := fmt.Sprint(prefix, number)
		if sum := sha256.Sum256([]byte(proof)); binary.BigEndian.Uint32(sum[:])>>12 == 0 {
			return proof
		}
	}
}

func TestASignUpNeedsItsOwnProofOfWork(t *testing.T) {
	t.Parallel()
	s := sitetest.Start(t)
	s.Visitor.Post("/sign-up/puzzle", M{"for": "ada"}).Expect("bits", 0)
	s.Admin.Patch("/site/sign-up", M{"proof_of_work": true})
	signUp := func(name, proof string) sitetest.Reply {
		return s.Visitor.Try("POST", "/sign-up", M{"name": name, "password": "correct horse", "proof": proof})
	}
	prefix := s.Visitor.Post("/sign-up/puzzle", M{"for": "ada"}).Expect("bits", 20).Text("prefix")
	proof := solve(prefix)
	for _, wrong := range []string{"", prefix + "x", solve("9999999999.made-up:")} {
		signUp("ada", wrong).Refused(403, "proof_needed")
	}
	signUp("bob", proof).Refused(403, "proof_needed")
	s.Restart()
	signUp("ada", proof).OK()
	signUp("ADA", proof).Refused(409, "name_taken")

	// The refusal comes before any mail is sent, so the site stands in for the mail server.
	s.Config.PublicURL = s.URL
	s.Config.Mail = mail.Config{Server: "smtp+plain://" + strings.TrimPrefix(s.URL, "http://"), From: "a@example.org"}
	s.Restart()
	s.Visitor.Try("POST", "/sign-up/link", M{"email": "ada@example.org", "proof": proof}).Refused(403, "proof_needed")

	w := sitetest.OpenWindow(t, s.URL)
	w.Go("/sign-up")
	// A page on plain HTTP has no Web Crypto.
	w.Eval("delete Crypto.prototype.subtle")
	w.Fill("name", "cyd", "password", "correct horse")
	w.Click("button", "Sign up")
	w.Wait("document.body.dataset.user === 'cyd'")
}
