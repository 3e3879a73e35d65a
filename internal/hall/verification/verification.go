// Package verification lets a contest hold its verdicts until a judge confirms them. It stands between the queue and the
// submissions, and simply does not pass a result on. The judgement is stored, but the submission's own row and the
// ledger know nothing of it, so no board, feed, socket or count can show it. Confirming passes it on late.
package verification

import (
	"context"
	"strconv"

	"podium/internal/core/contest"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/hall/claim"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/bus"
	"podium/internal/store/cache"
	"podium/internal/store/db"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Topic is the notice that the jury's pages get when a verdict is held or confirmed.
const Topic = "verification"

// Service holds the verdicts of a site's contests.
type Service struct {
	db          *db.DB
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	queue       *queue.Service
	submissions *submission.Service
	claims      *claim.Service
	// required spares each verdict of a contest that holds none a query.
	required *cache.Cache[bool]
}

// New returns the verification of a site.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, jobs *queue.Service,
	submissions *submission.Service, claims *claim.Service,
) *Service {
	return &Service{
		db: database, ledger: ledgers, boards: boards, audit: log, queue: jobs, submissions: submissions, claims: claims,
		required: cache.New[bool](messages, "verification", 2000),
	}
}

func key(contestID int64) string { return strconv.FormatInt(contestID, 10) }

// Required reports whether a contest holds its verdicts.
func (s *Service) Required(ctx context.Context, contestID int64) (bool, error) {
	return s.required.Get(ctx, key(contestID), func(ctx context.Context) (bool, error) {
		return s.db.Find(ctx, new(int64), "SELECT contest_id FROM verifying_contests WHERE contest_id = ?", contestID)
	})
}

// BuildJob implements queue.Requester. It also fills the cache for Judged, which cannot from within its transaction.
func (s *Service) BuildJob(ctx context.Context, queued queue.Job) (job.Job, error) {
	if queued.CountsAtOnce() {
		if _, err := s.Required(ctx, queued.ContestID); err != nil {
			return job.Job{}, err
		}
	}
	return s.submissions.BuildJob(ctx, queued)
}

// Judged implements queue.Requester. SE is never held: it is no verdict, and a board takes it for pending.
func (s *Service) Judged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	// Only the database may say that a verdict is held, since one that is held after verification has stopped would stay so.
	mayHold, known := s.required.Peek(key(done.ContestID))
	if (mayHold || !known) && done.CountsAtOnce() && result.Verdict != spec.SystemError {
		if required, err := s.Required(ctx, done.ContestID); required || err != nil {
			s.tellJury(ctx, done.ContestID)
			return nil, err
		}
	}
	return s.submissions.Judged(ctx, done, result)
}

func (s *Service) tellJury(ctx context.Context, contestID int64) {
	db.AfterCommit(ctx, func() { s.boards.Notify(contestID, live.Jury, Topic) })
}

// Require turns verification on or off. Turning it on leaves what has been shown. Turning it off shows all that is held,
// so while anything is, that needs force.
func (s *Service) Require(ctx context.Context, seat *contest.Seat, required, force bool) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		if before, err := s.Required(ctx, seat.ID); before == required || err != nil {
			return nil, err
		}
		s.required.Forget(ctx, key(seat.ID))
		if !required {
			return s.stop(ctx, seat, force)
		}
		if err := s.db.Exec(ctx, "INSERT INTO verifying_contests (contest_id) VALUES (?)", seat.ID); err != nil {
			return nil, err
		}
		return nil, s.record(ctx, seat, "verification_started", locale.Say("Turned verification on."))
	})
}

func (s *Service) stop(ctx context.Context, seat *contest.Seat, force bool) (entries []event.Entry, _ error) {
	var ids []int64
	if err := s.db.Select(ctx, &ids, "SELECT s.id "+fromUnconfirmed+" ORDER BY s.id", seat.ID); err != nil {
		return nil, err
	}
	waiting, err := s.Count(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	if waiting > 0 && !force {
		return nil, fault.HeldUp(fault.Force, "unconfirmed_verdicts",
			"Turning verification off shows the verdicts that nobody has confirmed (%d).", waiting)
	}
	for _, id := range ids {
		held, err := s.submissions.ByID(ctx, id)
		if err != nil {
			return nil, err
		}
		passed, err := s.passOn(ctx, held)
		if err != nil {
			return nil, err
		}
		if err := s.claims.Drop(ctx, seat.ID, claim.Submission, id); err != nil {
			return nil, err
		}
		entries = append(entries, passed...)
	}
	if err := s.ForgetContest(ctx, seat.Contest); err != nil {
		return nil, err
	}
	return entries, s.record(ctx, seat, "verification_stopped",
		locale.Say("Turned verification off. Verdicts shown unconfirmed: %s.", waiting))
}

// Confirm makes a held verdict count. The generation, unless 0, is that of the judgement which the judge has seen.
func (s *Service) Confirm(ctx context.Context, seat *contest.Seat, id int64, generation int32) error {
	return s.ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
		held, err := s.submissions.OnBoardByID(ctx, seat.ID, id)
		switch {
		case err != nil:
			return nil, err
		case !held.Unconfirmed:
			return nil, fault.Conflict("nothing_to_confirm", "Submission %d has no verdict that waits. Another judge may have confirmed it.", id)
		case generation != 0 && generation != held.Generation:
			return nil, fault.Conflict("rejudged_since", "Submission %d has been rejudged since you opened it. Look at it again.", id)
		}
		if err := s.claims.Release(ctx, seat, claim.Submission, id); err != nil {
			return nil, err
		}
		entries, err := s.passOn(ctx, held)
		if err != nil {
			return nil, err
		}
		return entries, s.record(ctx, seat, "verdict_confirmed", locale.Say("Confirmed the verdict of submission %s.", id))
	})
}

// passOn gives a submission its stored judgement, as the queue would have.
func (s *Service) passOn(ctx context.Context, held *submission.Submission) ([]event.Entry, error) {
	judgement, err := s.queue.Judgement(ctx, held.ID, held.Generation)
	if err != nil {
		return nil, err
	}
	done := queue.Job{Order: held.Order(submission.Jobs, queue.LiveContest), RevisionID: judgement.RevisionID}
	return s.submissions.Judged(ctx, done, judgement.Result.V)
}

func (s *Service) record(ctx context.Context, seat *contest.Seat, code string, description locale.Phrase) error {
	s.tellJury(ctx, seat.ID)
	return s.audit.Record(ctx, seat.ID, seat.User, audit.Action{Code: code, Description: description})
}

// ForgetContest deletes the setting of a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.db.Exec(ctx, "DELETE FROM verifying_contests WHERE contest_id = ?", gone.ID)
}
