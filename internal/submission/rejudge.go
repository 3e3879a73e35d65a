package submission

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/locale"
	"podium/internal/name"
	"podium/internal/problem"
	"podium/internal/spec"
)

// MaxRejudged bounds one rejudge, whose results become a single ledger entry for each contest.
const MaxRejudged = 50_000

// RejudgeState says where a rejudge stands.
type RejudgeState string

// The states. Until a rejudge is applied, nobody but the jury learns anything of it.
const (
	RejudgeOpen      RejudgeState = "open"
	RejudgeApplied   RejudgeState = "applied"
	RejudgeDiscarded RejudgeState = "discarded"
)

// RejudgeRequest chooses submissions. Its zero fields narrow nothing.
type RejudgeRequest struct {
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
	ContestID int64                   `db:"contest_id"`
	ProblemID int64                   `db:"problem_id"`
	UserID    int64                   `db:"user_id"`
	Author    string                  `db:"author"`
	Request   db.JSON[RejudgeRequest] `db:"request"`
	State     RejudgeState            `db:"state"`
	CreatedAt db.Time                 `db:"created_at"`
}

const selectRejudges = `SELECT r.id, r.contest_id, r.problem_id, r.user_id, u.name AS author, r.request, r.state, r.created_at
	FROM rejudges r JOIN users u ON u.id = r.user_id `

// RejudgeContest starts judging some of a contest's programs again, behind all other work.
func (s *Service) RejudgeContest(ctx context.Context, seat *contest.Seat, request RejudgeRequest) (*Rejudge, error) {
	where, args := "s.contest_id = ?", []any{seat.ID}
	if request.Task != "" {
		task, err := seat.OpenTask(request.Task)
		if err != nil {
			return nil, err
		}
		where, args, request.Task = where+" AND s.task_id = ?", append(args, task.ID), task.Label
	}
	return s.startRejudge(ctx, seat.User, &Rejudge{ContestID: seat.ID, Request: db.AsJSON(request)}, []int64{seat.ID}, where, args)
}

// RejudgeProblem is RejudgeContest for a problem's submissions: those outside contests, and those in
// the contests that the user judges.
func (s *Service) RejudgeProblem(ctx context.Context, by *account.User, target *problem.Problem, request RejudgeRequest) (*Rejudge, error) {
	if request.Task != "" {
		return nil, fault.Invalid("invalid_rejudge", "A task can be chosen only in a contest's rejudge.")
	}
	var hosts, judged []int64
	if err := s.DB.Select(ctx, &hosts, "SELECT DISTINCT contest_id FROM tasks WHERE problem_id = ? ORDER BY contest_id", target.ID); err != nil {
		return nil, err
	}
	for _, id := range hosts {
		seat, err := s.Contests.SeatByID(ctx, id, by)
		if err != nil {
			return nil, err
		}
		if seat.Judges() {
			judged = append(judged, id)
		}
	}
	return s.startRejudge(ctx, by, &Rejudge{ProblemID: target.ID, Request: db.AsJSON(request)}, judged,
		`s.id IN (SELECT id FROM (SELECT id FROM submissions WHERE `+offBoard+` AND problem_id = ? AND contest_id + 0 = 0
			UNION ALL SELECT id FROM submissions WHERE contest_id IN (?) AND problem_id = ?) chosen)`,
		[]any{target.ID, append([]int64{-1}, judged...), target.ID})
}

// narrow adds the request's conditions, and leaves out what has no program to run.
func (r RejudgeRequest) narrow(where string, args []any) (string, []any, error) {
	and := func(condition string, values ...any) { where, args = where+" AND "+condition, append(args, values...) }
	and("s.purpose IN (?, ?) AND EXISTS (SELECT 1 FROM submission_files f WHERE f.submission_id = s.id)", string(ForContest), string(ForPractice))
	// One that still waits will meet the present tests anyway. One that is being judged may not have.
	and("(s.judged_verdict <> 0 OR EXISTS (SELECT 1 FROM jobs j WHERE j.submission_id = s.id AND j.lease <> ''))")
	if r.Submission != 0 {
		and("s.id = ?", r.Submission)
	}
	if r.Entrant != 0 {
		and("s.entrant_id = ?", r.Entrant)
	}
	if r.Language != "" {
		and("s.language = ?", r.Language)
	}
	var verdict spec.Verdict
	err := verdict.UnmarshalText([]byte(r.Verdict))
	if verdict != spec.Unjudged {
		and("s.judged_verdict = ?", int64(verdict))
	}
	return where, args, cmp.Or(err, name.Prose(locale.Say("The reason"), r.Reason, 2000))
}

func (s *Service) startRejudge(ctx context.Context, by *account.User, rejudge *Rejudge, contestIDs []int64, where string, args []any) (*Rejudge, error) {
	where, args, err := rejudge.Request.V.narrow(where, args)
	if err != nil {
		return nil, err
	}
	rejudge.UserID, rejudge.Author, rejudge.State, rejudge.CreatedAt = by.ID, by.Name, RejudgeOpen, db.Now()
	err = s.underLedgers(ctx, contestIDs, func(ctx context.Context) (err error) {
		if err := s.checkChosen(ctx, where, args); err != nil {
			return err
		}
		rejudge.ID, err = s.DB.Insert(ctx, "INSERT INTO rejudges (contest_id, problem_id, user_id, request, state, created_at) VALUES (?, ?, ?, ?, ?, ?)",
			rejudge.ContestID, rejudge.ProblemID, by.ID, rejudge.Request, string(rejudge.State), rejudge.CreatedAt)
		if err != nil {
			return err
		}
		// A discarded rejudge leaves judgements above the one that counts.
		err = s.DB.Exec(ctx, `INSERT INTO rejudge_items (rejudge_id, submission_id, generation)
			SELECT ?, s.id, 1 + COALESCE((SELECT MAX(g.generation) FROM judgements g WHERE g.submission_id = s.id AND g.generation > s.generation), s.generation)
			FROM submissions s WHERE `+where, slices.Concat([]any{rejudge.ID}, args)...)
		if err != nil {
			return err
		}
		s.wakeWorkers(ctx)
		err = s.DB.Exec(ctx, `INSERT INTO jobs (submission_id, generation, rejudge_id, priority, turn, created_at, owner, lease, held_until, worker_id, revision_id, leases, failures)
			SELECT submission_id, generation, rejudge_id, ?, ?, ?, 0, '', 0, 0, 0, 0, 0 FROM rejudge_items WHERE rejudge_id = ? ORDER BY submission_id`,
			int64(background), rejudge.CreatedAt, rejudge.CreatedAt, rejudge.ID)
		if s.DB.IsDuplicate(err) {
			return fault.Conflict("rejudge_overlaps", "Someone has just started to rejudge the same submissions.")
		} else if err != nil {
			return err
		}
		return s.Audit.Record(ctx, rejudge.ContestID, by, audit.Action{
			Code: "rejudge_started", Reason: rejudge.Request.V.Reason, Description: locale.Say("Started rejudge %s.", rejudge.ID),
		})
	})
	return rejudge, err
}

// checkChosen refuses a choice that is empty, too large, or shares a submission with an open rejudge.
func (s *Service) checkChosen(ctx context.Context, where string, args []any) error {
	var count int
	switch err := s.DB.Get(ctx, &count, "SELECT COUNT(*) FROM submissions s WHERE "+where, args...); {
	case err != nil:
		return err
	case count == 0:
		return fault.Invalid("nothing_to_rejudge", "No judged program matches, so there is nothing to rejudge.")
	case count > MaxRejudged:
		return fault.TooLarge("too_many_rejudged", "%d submissions match, and one rejudge takes at most %d. Narrow it by task or language.", count, MaxRejudged)
	}
	var other int64
	overlaps, err := s.DB.Find(ctx, &other, `SELECT r.id FROM rejudges r JOIN rejudge_items i ON i.rejudge_id = r.id JOIN submissions s ON s.id = i.submission_id
		WHERE r.state = 'open' AND `+where+" LIMIT 1", args...)
	if overlaps {
		return fault.Conflict("rejudge_overlaps", "Some of these submissions are in rejudge %d. Apply or discard that first.", other)
	}
	return err
}

// underLedgers runs work in a transaction that holds the locks of the contests, which are in order.
func (s *Service) underLedgers(ctx context.Context, contestIDs []int64, work func(context.Context) error) error {
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		for _, id := range contestIDs {
			if err := s.Ledger.Append(ctx, id); err != nil {
				return err
			}
		}
		return work(ctx)
	})
}

// holdResult keeps the result of a rejudge's job aside, where it counts for nothing yet.
func (s *Service) holdResult(ctx context.Context, held queued, result job.Result) error {
	current, err := s.ByID(ctx, held.SubmissionID)
	if err != nil {
		return err
	}
	return s.DB.Exec(ctx, `UPDATE rejudge_items SET verdict = ?, score = ?, subtasks = ?, time_ms = ?, memory_kb = ?, old_verdict = ?, old_score = ?
		WHERE rejudge_id = ? AND submission_id = ?`, int64(result.Verdict), int64(result.Score), db.AsJSON(result.Subtasks), result.TimeMS, result.MemoryKB,
		int64(current.JudgedVerdict), int64(current.JudgedScore), held.RejudgeID, held.SubmissionID)
}

// ContestRejudges lists the rejudges that were started in a contest, newest first.
func (s *Service) ContestRejudges(ctx context.Context, contestID int64, page db.Page) ([]*Rejudge, int64, error) {
	return s.rejudges(ctx, page, "r.contest_id = ? AND r.problem_id = 0", contestID)
}

// ProblemRejudges lists the rejudges of a problem that the user started, or for an administrator all.
func (s *Service) ProblemRejudges(ctx context.Context, user *account.User, problemID int64, page db.Page) ([]*Rejudge, int64, error) {
	return s.rejudges(ctx, page, "r.contest_id = 0 AND r.problem_id = ? AND (? OR r.user_id = ?)", problemID, user.IsAdmin(), user.ID)
}

func (s *Service) rejudges(ctx context.Context, page db.Page, where string, args ...any) (found []*Rejudge, next int64, err error) {
	err = s.DB.Select(ctx, &found, selectRejudges+"WHERE "+where+" AND r.id < ? ORDER BY r.id DESC LIMIT ?", append(args, page.Below(), page.Fetch())...)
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

// openRejudge returns a rejudge to one who is on the jury of all that it touches.
func (s *Service) openRejudge(ctx context.Context, user *account.User, id int64) (*openedRejudge, error) {
	absent := fault.NotFound("rejudge_not_found", "There is no rejudge %d, or it is not yours to see.", id)
	opened := &openedRejudge{Rejudge: new(Rejudge), mayDecide: true}
	if found, err := s.DB.Find(ctx, opened.Rejudge, selectRejudges+"WHERE r.id = ?", id); !found {
		return nil, cmp.Or(err, absent)
	}
	contestIDs := []int64{opened.ContestID}
	if opened.ContestID == 0 {
		if !user.IsAdmin() && (!user.IsStaff() || !user.Is(opened.UserID)) {
			return nil, absent
		}
		contestIDs = nil
		err := s.DB.Select(ctx, &contestIDs, `SELECT DISTINCT s.contest_id FROM rejudge_items i JOIN submissions s ON s.id = i.submission_id
			WHERE i.rejudge_id = ? AND s.contest_id <> 0 ORDER BY s.contest_id`, id)
		if err != nil {
			return nil, err
		}
	}
	for _, contestID := range contestIDs {
		seat, err := s.Contests.SeatByID(ctx, contestID, user)
		if err != nil || !seat.Observes() {
			return nil, cmp.Or(err, absent)
		}
		opened.seats, opened.mayDecide = append(opened.seats, seat), opened.mayDecide && seat.Judges()
	}
	return opened, nil
}
