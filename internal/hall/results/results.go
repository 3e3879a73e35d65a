// Package results owns what comes after a contest: making its results final, the tables that were
// final at some time, checking a ledger against what is stored, exports, and contests that are known
// only from a record. It scores nothing itself, and knows nothing of HTTP.
package results

import (
	"context"
	"sync"

	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/core/rejudge"
	"podium/internal/core/submission"
	"podium/internal/hall/clarification"
	"podium/internal/hall/verification"
	"podium/internal/model/event"
	"podium/internal/people/audit"
	"podium/internal/standings/board"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
)

// Service holds the final results of a site's contests.
type Service struct {
	db             *db.DB
	ledger         *ledger.Ledger
	boards         *live.Boards
	audit          *audit.Log
	problems       *problem.Service
	contests       *contest.Service
	enrolment      *enrolment.Service
	submissions    *submission.Service
	rejudges       *rejudge.Service
	clarifications *clarification.Service
	verification   *verification.Service

	mu sync.Mutex
	// stirred holds the contests that Run has yet to look at, and wake has a signal if there are any.
	stirred map[int64]bool
	wake    chan struct{}
	// exporting is full while an export is made for anyone but a jury.
	exporting chan struct{}
}

// New returns the results in a database. Contests finalize themselves once Run is called, and Review is told of their changes.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service, contests *contest.Service,
	entrants *enrolment.Service, submissions *submission.Service, rejudges *rejudge.Service, clarifications *clarification.Service,
	verdicts *verification.Service,
) *Service {
	return &Service{
		db:             database,
		ledger:         ledgers,
		boards:         boards,
		audit:          log,
		problems:       problems,
		contests:       contests,
		enrolment:      entrants,
		submissions:    submissions,
		rejudges:       rejudges,
		clarifications: clarifications,
		verification:   verdicts,
		stirred:        map[int64]bool{},
		wake:           make(chan struct{}, 1),
		exporting:      make(chan struct{}, 1),
	}
}

// fold is a private board. Unlike a live one, it can be read in a transaction and then changed.
type fold struct {
	*board.Board
	seq int64
}

func (s *Service) catchUp(ctx context.Context, contestID int64, f *fold) error {
	return s.ledger.Read(ctx, contestID, f.seq, func(entry event.Entry) {
		f.Apply(entry)
		f.seq = entry.Seq
	})
}

// underLock runs work on the board of the whole ledger, which cannot grow meanwhile. Most of the
// folding comes before the lock. The transaction is its own, since a group's entries are stored
// only at its end and could not be read.
func (s *Service) underLock(ctx context.Context, contestID int64, work func(context.Context, *fold) error) error {
	f := &fold{Board: board.New()}
	if err := s.catchUp(ctx, contestID, f); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.ledger.Append(ctx, contestID); err != nil {
			return err
		}
		if err := s.catchUp(ctx, contestID, f); err != nil {
			return err
		}
		return work(ctx, f)
	})
}
