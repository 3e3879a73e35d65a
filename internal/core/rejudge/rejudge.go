// Package rejudge judges stored submissions again. It keeps the new results aside until the jury has
// seen what they would change, and then makes them count all at once or never. It owns the rejudges and
// those results, and does not know how anything is judged or scored.
package rejudge

import (
	"cmp"
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Service rejudges the submissions of a site.
type Service struct {
	// Closed runs in the transaction that applies or discards a rejudge, with the ids of its contests.
	Closed db.Hook[[]int64]

	db          *db.DB
	ledger      *ledger.Ledger
	boards      *live.Boards
	audit       *audit.Log
	problems    *problem.Service
	contests    *contest.Service
	queue       *queue.Service
	submissions *submission.Service
	// verifies reports whether a contest holds its verdicts until a judge confirms them.
	verifies func(ctx context.Context, contestID int64) (bool, error)
}

// New returns the rejudges in a database.
func New(
	database *db.DB, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, problems *problem.Service, contests *contest.Service,
	jobs *queue.Service, submissions *submission.Service, verifies func(ctx context.Context, contestID int64) (bool, error),
) *Service {
	return &Service{
		db: database, ledger: ledgers, boards: boards, audit: log, problems: problems, contests: contests, queue: jobs, submissions: submissions,
		verifies: verifies,
	}
}

// MaxSubmissions bounds one rejudge, whose results become a single ledger entry for each contest.
const MaxSubmissions = 50_000

// State says where a rejudge stands.
type State string

// The states. Until a rejudge is applied, nobody but the jury learns anything of it.
const (
	Open      State = "open"
	Applied   State = "applied"
	Discarded State = "discarded"
)

// Request chooses submissions. Its zero fields narrow nothing.
type Request struct {
	Submission int64  `json:"submission,omitempty"`
	Task       string `json:"task,omitempty" doc:"A label. Only within a contest."`
	Entrant    int64  `json:"entrant,omitempty"`
	Language   string `json:"language,omitempty" maxLength:"64"`
	Verdict    string `json:"verdict,omitempty" doc:"The judge's verdict, whatever the jury has ruled."`
	Reason     string `json:"reason,omitempty"`
}

// Rejudge is a set of submissions that are judged again, and whose new results count all at once
// or never.
type Rejudge struct {
	ID int64 `db:"id"`
	// One of ContestID and ProblemID is 0.
	ContestID int64            `db:"contest_id"`
	ProblemID int64            `db:"problem_id"`
	UserID    int64            `db:"user_id"`
	Author    string           `db:"author"`
	Request   db.JSON[Request] `db:"request"`
	State     State            `db:"state"`
	CreatedAt db.Time          `db:"created_at"`
}

const selectRejudges = `SELECT r.id, r.contest_id, r.problem_id, r.user_id, u.name AS author, r.request, r.state, r.created_at
	FROM rejudges r JOIN ` + account.UserRows + " u ON u.id = r.user_id "

// OfContest lists the rejudges that were started in a contest, newest first.
func (s *Service) OfContest(ctx context.Context, contestID int64, page db.Page) ([]*Rejudge, int64, error) {
	return s.rejudges(ctx, page, "r.contest_id = ? AND r.problem_id = 0", contestID)
}

// OfProblem lists the rejudges of a problem that the user started, or for an administrator all.
func (s *Service) OfProblem(ctx context.Context, user *account.User, problemID int64, page db.Page) ([]*Rejudge, int64, error) {
	return s.rejudges(ctx, page, "r.contest_id = 0 AND r.problem_id = ? AND (? OR r.user_id = ?)", problemID, user.IsAdmin(), user.ID)
}

func (s *Service) rejudges(ctx context.Context, page db.Page, where string, args ...any) (found []*Rejudge, next int64, err error) {
	err = s.db.Select(
		ctx,
		&found,
		selectRejudges+"WHERE "+where+" AND r.id < ? ORDER BY r.id DESC LIMIT ?",
		append(args, page.Below(), page.Fetch())...)
	found, next = db.Cut(page, found, func(r *Rejudge) int64 { return r.ID })
	return found, next, err
}

// openedRejudge is a rejudge with the caller's place in each contest that it touches.
type openedRejudge struct {
	*Rejudge
	// seats is in the order of the contests' ids.
	seats     []*contest.Seat
	mayDecide bool
}

// open returns a rejudge to one who is on the jury of all that it touches.
func (s *Service) open(ctx context.Context, user *account.User, id int64) (*openedRejudge, error) {
	absent := fault.NotFound("rejudge_not_found", "There is no rejudge %d, or it is not yours to see.", id)
	opened := &openedRejudge{Rejudge: new(Rejudge), mayDecide: true}
	if found, err := s.db.Find(ctx, opened.Rejudge, selectRejudges+"WHERE r.id = ?", id); !found {
		return nil, cmp.Or(err, absent)
	}
	contestIDs := []int64{opened.ContestID}
	if opened.ContestID == 0 {
		if !user.IsAdmin() && (!user.IsStaff() || !user.Is(opened.UserID)) {
			return nil, absent
		}
		contestIDs = nil
		err := s.db.Select(ctx, &contestIDs,
			`SELECT DISTINCT s.contest_id FROM rejudge_items i JOIN `+submission.Rows+` s ON s.id = i.submission_id
			WHERE i.rejudge_id = ? AND s.contest_id <> 0 ORDER BY s.contest_id`, id)
		if err != nil {
			return nil, err
		}
	}
	for _, contestID := range contestIDs {
		seat, err := s.contests.SeatByID(ctx, contestID, user)
		if err != nil || !seat.Observes() {
			return nil, cmp.Or(err, absent)
		}
		opened.seats, opened.mayDecide = append(opened.seats, seat), opened.mayDecide && seat.Judges()
	}
	return opened, nil
}
