// Package results owns what comes after a contest: making its results final, the tables that were
// final at some time, checking a ledger against what is stored, exports, and contests that are known
// only from a record. It scores nothing itself, and knows nothing of HTTP.
package results

import (
	"context"
	"strconv"
	"sync"

	"podium/internal/board"
	"podium/internal/clarification"
	"podium/internal/event"
	"podium/internal/submission"
)

// Service holds the final results of a site's contests.
type Service struct {
	submission.Parts
	submissions    *submission.Service
	clarifications *clarification.Service

	mu sync.Mutex
	// stirred holds the contests that Run has yet to look at, and wake has a signal if there are any.
	stirred map[int64]bool
	wake    chan struct{}
	// exporting is full while an export is made for anyone but a jury.
	exporting chan struct{}
}

// New returns the results in a database. Contests finalize themselves once Run is called.
func New(submissions *submission.Service, clarifications *clarification.Service) *Service {
	s := &Service{
		Parts: submissions.Parts, submissions: submissions, clarifications: clarifications,
		stirred: map[int64]bool{}, wake: make(chan struct{}, 1), exporting: make(chan struct{}, 1),
	}
	s.Ledger.Watch(func(contestID, _ int64) { s.Review(contestID) })
	s.Bus.Subscribe(clarification.SentTopic, func(contestID string) {
		if id, err := strconv.ParseInt(contestID, 10, 64); err == nil {
			s.Review(id)
		}
	})
	return s
}

// fold is a private board. Unlike a live one, it can be read in a transaction and then changed.
type fold struct {
	*board.Board
	seq int64
}

func (s *Service) catchUp(ctx context.Context, contestID int64, f *fold) error {
	return s.Ledger.Read(ctx, contestID, f.seq, func(entry event.Entry) {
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
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		if err := s.Ledger.Append(ctx, contestID); err != nil {
			return err
		}
		if err := s.catchUp(ctx, contestID, f); err != nil {
			return err
		}
		return work(ctx, f)
	})
}
