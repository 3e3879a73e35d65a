// Package claim owns which judge is dealing with a submission or a question, so that two do not take one. A claim keeps
// other judges from deciding its subject, and ends when its own judge does. It does not know what is decided.
package claim

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/hall/clarification"
	"podium/internal/model/event"
	"podium/internal/people/account"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Topic is the notice that the jury's pages get when a claim is made or ends.
const Topic = "claims"

// Subject says what is claimed. It is stored.
type Subject string

// The subjects.
const (
	Submission Subject = "submission"
	Question   Subject = "question"
)

// Claim is one judge's hold on one thing.
type Claim struct {
	Subject Subject   `json:"subject" doc:"submission or question."`
	ID      int64     `json:"id"`
	By      string    `json:"by"`
	At      time.Time `json:"at"`
	Mine    bool      `json:"mine,omitempty"`
}

// Service holds the claims of a site.
type Service struct {
	db             *db.DB
	ledger         *ledger.Ledger
	boards         *live.Boards
	submissions    *submission.Service
	clarifications *clarification.Service
}

// New returns the claims in a database.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, submissions *submission.Service, clarifications *clarification.Service,
) *Service {
	return &Service{db: database, ledger: ledgers, boards: boards, submissions: submissions, clarifications: clarifications}
}

// List returns a contest's claims for its jury, oldest first.
func (s *Service) List(ctx context.Context, seat *contest.Seat) ([]*Claim, error) {
	var rows []struct {
		Subject Subject `db:"subject"`
		ID      int64   `db:"subject_id"`
		UserID  int64   `db:"user_id"`
		Name    string  `db:"name"`
		At      db.Time `db:"claimed_at"`
	}
	err := s.db.Select(ctx, &rows, "SELECT c.subject, c.subject_id, c.user_id, u.name, c.claimed_at FROM claims c JOIN "+account.UserRows+
		" u ON u.id = c.user_id WHERE c.contest_id = ? ORDER BY c.claimed_at", seat.ID)
	claims := make([]*Claim, len(rows))
	for i, row := range rows {
		claims[i] = &Claim{row.Subject, row.ID, row.Name, row.At.Time, seat.User.Is(row.UserID)}
	}
	return claims, err
}

// On returns a contest's claims on one kind of subject, by its id.
func (s *Service) On(ctx context.Context, seat *contest.Seat, subject Subject) (map[int64]*Claim, error) {
	all, err := s.List(ctx, seat)
	byID := map[int64]*Claim{}
	for _, claim := range all {
		if claim.Subject == subject {
			byID[claim.ID] = claim
		}
	}
	return byID, err
}

// Take claims something for a judge. Another's claim is taken over only by force.
func (s *Service) Take(ctx context.Context, seat *contest.Seat, subject Subject, id int64, force bool) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if err := s.checkSubject(ctx, seat, subject, id); err != nil {
			return nil, err
		}
		claims, err := s.On(ctx, seat, subject)
		if err != nil {
			return nil, err
		}
		if held := claims[id]; held != nil && !held.Mine && !force {
			return nil, fault.HeldUp(fault.Force, "claimed", "%s has claimed this. Going on takes it away from them.", held.By)
		}
		if err := s.Drop(ctx, seat.ID, subject, id); err != nil {
			return nil, err
		}
		return nil, s.db.Exec(ctx, "INSERT INTO claims (contest_id, subject, subject_id, user_id, claimed_at) VALUES (?, ?, ?, ?, ?)",
			seat.ID, string(subject), id, seat.User.ID, db.Now())
	})
}

func (s *Service) checkSubject(ctx context.Context, seat *contest.Seat, subject Subject, id int64) error {
	if subject == Question {
		_, err := s.clarifications.Question(ctx, seat, id)
		return err
	}
	_, err := s.submissions.OnBoardByID(ctx, seat.ID, id)
	return err
}

// Release ends a judge's own claim, if there is one, and refuses if the claim is another's.
func (s *Service) Release(ctx context.Context, seat *contest.Seat, subject Subject, id int64) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		claims, err := s.On(ctx, seat, subject)
		switch held := claims[id]; {
		case err != nil || held == nil:
			return nil, err
		case !held.Mine:
			return nil, fault.Conflict("claimed", "%s has claimed this. Leave it to them, or take it over first.", held.By)
		}
		return nil, s.Drop(ctx, seat.ID, subject, id)
	})
}

// DecideSubmission is Release for a judge who rules on a submission or confirms its verdict.
func (s *Service) DecideSubmission(ctx context.Context, act contest.Act) error {
	return s.Release(ctx, act.Seat, Submission, act.On)
}

// DecideQuestion is Release for a judge who answers a question.
func (s *Service) DecideQuestion(ctx context.Context, act contest.Act) error {
	return s.Release(ctx, act.Seat, Question, act.On)
}

// Drop ends anyone's claim on something. The caller holds the contest's lock.
func (s *Service) Drop(ctx context.Context, contestID int64, subject Subject, id int64) error {
	db.AfterCommit(ctx, func() { s.boards.Notify(contestID, live.Jury, Topic) })
	return s.db.Exec(ctx, "DELETE FROM claims WHERE contest_id = ? AND subject = ? AND subject_id = ?", contestID, string(subject), id)
}

// ForgetContest deletes the claims of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM claims WHERE contest_id = ?", gone.ID)
}
