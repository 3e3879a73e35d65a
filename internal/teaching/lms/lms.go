// Package lms joins courses to a school's learning platform: it owns the registered platforms, the links between their
// courses and Podium's, and the grades that go back. The protocol is package lti's, and what a mark is, package grading's.
package lms

import (
	"context"
	"sync/atomic"
	"time"

	"podium/internal/core/contest"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/store/outbox"
	"podium/internal/store/setting"
	"podium/internal/teaching/course"
	"podium/internal/teaching/grading"
	"podium/internal/teaching/lti"
)

// Service holds the learning platforms of a site.
type Service struct {
	Tool *lti.Tool

	db       *db.DB
	bus      *bus.Bus
	outbox   *outbox.Outbox
	ledger   *ledger.Ledger
	audit    *audit.Log
	accounts *account.Service
	contests *contest.Service
	courses  *course.Service
	grading  *grading.Service

	// watched holds the homework whose ledgers matter. It is nil until Run has looked.
	watched atomic.Pointer[map[int64]bool]
	grown   chan struct{}
}

// New returns the platforms in a database.
func New(
	database *db.DB, messages *bus.Bus, out *outbox.Outbox, ledgers *ledger.Ledger, log *audit.Log, accounts *account.Service,
	contests *contest.Service, courses *course.Service, grades *grading.Service,
) *Service {
	return &Service{
		Tool: lti.NewTool(setting.NewSecret(database, messages, "lti-key", lti.NewKey).Get),
		db:   database, bus: messages, outbox: out, ledger: ledgers, audit: log,
		accounts: accounts, contests: contests, courses: courses, grading: grades, grown: make(chan struct{}, 1),
	}
}

// purpose keeps a secret that was handed out for one thing from being taken for another.
type purpose string

const (
	spentNonce       purpose = "nonce"
	registrationLink purpose = "registration"
	waitingLaunch    purpose = "launch"
)

func (p purpose) hash(secret string) string { return account.HashSecret(string(p) + " " + secret) }

// keep stores a document under a secret until a time, and reports whether the secret was new.
func (s *Service) keep(ctx context.Context, what purpose, secret string, document any, until time.Time) (bool, error) {
	added, err := s.db.InsertNewRows(ctx, "lti_tickets (secret_hash, document, expires_at)",
		[][]any{{what.hash(secret), db.AsJSON(document), db.At(until)}})
	return added > 0, err
}

// ExpireTickets deletes the nonces, registration links and waiting launches whose time is over.
func (s *Service) ExpireTickets(ctx context.Context) error {
	// A node whose clock is behind must still find a nonce spent.
	return s.db.Exec(ctx, "DELETE FROM lti_tickets WHERE expires_at < ?", db.At(time.Now().Add(-time.Hour)))
}
