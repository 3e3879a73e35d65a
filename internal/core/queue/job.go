package queue

import (
	"context"
	"strings"
	"time"

	"podium/internal/model/job"
	"podium/internal/store/db"
)

// Priority orders jobs; the lowest goes first. The numbers are stored, with room between them.
type Priority int

// The priorities.
const (
	// Calibration derives a time limit, for which other jobs may be waiting.
	Calibration Priority = 10
	LiveContest Priority = 20
	// Homework waits behind contests and exams, where minutes count.
	Homework Priority = 30
	Practice Priority = 40
	// Trying is for runs, which wait for every submission.
	Trying Priority = 45
	// Setting is for a setter's own runs: reference solutions, and the trial of a checker.
	Setting    Priority = 50
	Background Priority = 60
)

const (
	readyTopic = "queue/ready"
	// turnSpacing is how far behind an owner's waiting job its next one is placed. Others' jobs come
	// in between, so a flood delays only its sender, and still nothing waits for ever.
	turnSpacing = 10 * time.Second
)

// Order asks for one generation of a submission's judgement.
type Order struct {
	Requester    RequesterName `db:"requester"`
	SubmissionID int64         `db:"submission_id"`
	Generation   int32         `db:"generation"`
	Priority     Priority      `db:"priority"`
	// Language is empty for a job that any worker can take. It may name an ability instead, which the job needs and its
	// problem does not.
	Language  string `db:"language"`
	UserID    int64  `db:"user_id"`
	ProblemID int64  `db:"problem_id"`

	// Each of the rest is 0 where there is none.
	ContestID int64 `db:"contest_id"`
	// BoardTaskID is the task of a submission that is on a board. The job waits while its judging is
	// stopped, unless it is a rejudge's, whose result counts for nothing yet.
	BoardTaskID int64 `db:"board_task_id"`
	// Owner is whose jobs take turns: an entrant's id, or a user's negated.
	Owner int64 `db:"owner"`
	// RejudgeID names the rejudge that waits for the job.
	RejudgeID int64 `db:"rejudge_id"`
	// PinnedTo names the only worker that may take the job.
	PinnedTo int64 `db:"pinned_to"`
}

// CountsAtOnce reports whether the job's result goes into a ledger as soon as it comes.
func (o Order) CountsAtOnce() bool { return o.BoardTaskID != 0 && o.RejudgeID == 0 }

const orderColumns = `requester, submission_id, generation, priority, language, user_id, problem_id, contest_id, board_task_id,
	owner, rejudge_id, pinned_to`

// newJobColumns are those of a new job. Its turn comes last.
const newJobColumns = "jobs (" + orderColumns + ", lease, held_until, worker_id, revision_id, leases, failures, created_at, turn)"

// row returns the values of newJobColumns but for the turn.
func (o Order) row(now db.Time) []any {
	return []any{
		string(o.Requester), o.SubmissionID, o.Generation, int64(o.Priority), o.Language, o.UserID, o.ProblemID, o.ContestID, o.BoardTaskID,
		o.Owner, o.RejudgeID, o.PinnedTo, "", 0, 0, 0, 0, 0, now,
	}
}

// Job is an order in the queue.
type Job struct {
	Order
	ID int64 `db:"id"`
	// RevisionID and WorkerID are those of the latest lease.
	RevisionID int64 `db:"revision_id"`
	WorkerID   int64 `db:"worker_id"`

	Turn      int64   `db:"turn"`
	HeldUntil db.Time `db:"held_until"`
	Leases    int     `db:"leases"`
	Failures  int     `db:"failures"`
}

const jobColumns = orderColumns + ", id, revision_id, worker_id, turn, held_until, leases, failures"

// Add queues a job behind its owner's others, in the transaction that stores its submission.
func (s *Service) Add(ctx context.Context, order Order) error {
	s.wakeWorkers(ctx)
	now := db.Now()
	row := order.row(now)
	return s.db.Exec(ctx, "INSERT INTO "+newJobColumns+" SELECT "+strings.Repeat("?, ", len(row))+
		"COALESCE(MAX(turn) + ?, ?) FROM jobs WHERE owner = ? AND priority = ? AND turn > ?",
		append(row, turnSpacing.Microseconds(), now, order.Owner, int64(order.Priority), db.At(now.Add(-turnSpacing)))...)
}

// AddAll queues many jobs that take no turns, and go in the order given.
func (s *Service) AddAll(ctx context.Context, orders []Order) error {
	s.wakeWorkers(ctx)
	now := db.Now()
	rows := make([][]any, len(orders))
	for i, order := range orders {
		rows[i] = append(order.row(now), now)
	}
	return s.db.InsertRows(ctx, newJobColumns, rows)
}

func (s *Service) wakeWorkers(ctx context.Context) { s.bus.Announce(ctx, readyTopic, "") }

// DropRejudge takes a rejudge's jobs out of the queue. A result that still comes for one is refused.
func (s *Service) DropRejudge(ctx context.Context, rejudgeID int64) error {
	return s.db.Exec(ctx, "DELETE FROM jobs WHERE rejudge_id = ?", rejudgeID)
}

// Forget deletes the jobs and the judgements of submissions that are being deleted.
func (s *Service) Forget(ctx context.Context, submissionIDs []int64) error {
	if err := s.db.Exec(ctx, "DELETE FROM jobs WHERE submission_id IN (?)", submissionIDs); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM judgements WHERE submission_id IN (?)", submissionIDs)
}

// BeingJudged reports whether a worker holds a job of any of the submissions.
func (s *Service) BeingJudged(ctx context.Context, submissionIDs []int64) (bool, error) {
	return s.db.Find(ctx, new(int64), "SELECT id FROM jobs WHERE submission_id IN (?) AND lease <> '' AND held_until > ? LIMIT 1",
		submissionIDs, db.Now())
}

// MoreLike reports whether another job of the same problem and priority is being judged, or waits in a
// language that the worker who judged this one has.
func (s *Service) MoreLike(ctx context.Context, done Job) (bool, error) {
	var report db.JSON[job.Report]
	if err := s.db.Get(ctx, &report, "SELECT report FROM workers WHERE id = ?", done.WorkerID); err != nil {
		return false, err
	}
	languages := []string{""}
	for _, language := range report.V.Languages {
		languages = append(languages, language.ID)
	}
	return s.db.Find(ctx, new(int64), "SELECT id FROM jobs WHERE priority = ? AND problem_id = ? AND (lease <> '' OR language IN (?)) LIMIT 1",
		int64(done.Priority), done.ProblemID, languages)
}
