package queue

import (
	"cmp"
	"context"
	"reflect"

	"podium/internal/model/job"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Session is the queue as one worker sees it.
type Session struct {
	service  *Service
	workerID int64
}

// SessionOf returns the session of the worker that a token belongs to, usually without a query.
func (s *Service) SessionOf(ctx context.Context, token string) (*Session, error) {
	hash := account.HashSecret(token)
	id, err := s.workerIDs.Get(ctx, hash, func(ctx context.Context) (id int64, err error) {
		if found, err := s.db.Find(ctx, &id, "SELECT id FROM workers WHERE token_hash = ? AND NOT is_revoked", hash); !found {
			return 0, cmp.Or(err, fault.SignedOut("invalid_token", "This is not a worker's token, or it was revoked. Add the worker again."))
		}
		return id, nil
	})
	return &Session{service: s, workerID: id}, err
}

// BuiltInSession returns the session of the worker inside a server. The identity must stay the same
// across restarts and differ between nodes: the jobs that it held before are taken back at once,
// instead of when their leases end.
func (s *Service) BuiltInSession(ctx context.Context, workerName, identity string) (*Session, error) {
	session := &Session{service: s}
	// No token hashes to this, since a hash has no space in it.
	hash := "built-in " + account.HashSecret(identity)
	return session, s.db.Tx(ctx, func(ctx context.Context) error {
		found, err := s.db.Find(ctx, &session.workerID, "SELECT id FROM workers WHERE token_hash = ?", hash)
		if err != nil {
			return err
		}
		if !found {
			session.workerID, err = s.db.Insert(ctx,
				"INSERT INTO workers (name, token_hash, is_revoked, report, seen_at) VALUES (?, ?, FALSE, '{}', 0)", workerName, hash)
			return err
		}
		if err := s.db.Exec(ctx, "UPDATE workers SET is_revoked = FALSE WHERE id = ?", session.workerID); err != nil {
			return err
		}
		return s.releaseJobsOf(ctx, session.workerID)
	})
}

// Report stores what the worker says of itself, and that it is alive.
func (q *Session) Report(ctx context.Context, report job.Report) error {
	s := q.service
	return s.db.Tx(ctx, func(ctx context.Context) error {
		var before db.JSON[job.Report]
		if err := s.db.Get(ctx, &before, "SELECT report FROM workers WHERE id = ?", q.workerID); err != nil {
			return err
		}
		if !reflect.DeepEqual(before.V.Languages, report.Languages) {
			s.languages.Forget(ctx, "")
		}
		return s.db.Exec(ctx, "UPDATE workers SET report = ?, seen_at = ? WHERE id = ?", db.AsJSON(report), db.Now(), q.workerID)
	})
}
