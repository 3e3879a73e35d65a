// Package submission receives what people send, keeps it, and says how much of its result each caller
// sees. A submission, its job and its ledger entry commit together. It never runs a program, and does
// not know what makes a flag right.
//
// A submission comes in through submit.go, which has its content checked (content.go) and hands it to
// store.go, or a flag to batch.go. Both admit it under the contest's lock (admit.go). Its result comes
// back through job.go into settle.go.
package submission

import (
	"cmp"
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/tasklist"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/standings/ledger"
	"podium/internal/standings/live"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/store/localcache"
	"podium/internal/text/fault"
)

// Purpose says why something was submitted.
type Purpose string

// The purposes. Only ForContest reaches a ledger.
const (
	ForContest Purpose = "contest"
	// ForPractice is a try that counts on no board: a jury's test, one after the contest, or one
	// in the archive.
	ForPractice Purpose = "practice"
	// ForReference runs one of a problem's own solutions.
	ForReference Purpose = "reference"
	// OnSamples and OnInput are runs, which try a program on the samples or on the submission's Text.
	OnSamples Purpose = "samples"
	OnInput   Purpose = "input"
)

// Submission is a stored submission with the whole truth about it. A caller is shown a View.
type Submission struct {
	ID        int64   `db:"id"`
	Purpose   Purpose `db:"purpose"`
	UserID    int64   `db:"user_id"`
	ProblemID int64   `db:"problem_id"`
	// ContestID, TaskID and EntrantID are 0 where there is none.
	ContestID int64  `db:"contest_id"`
	TaskID    int64  `db:"task_id"`
	EntrantID int64  `db:"entrant_id"`
	Language  string `db:"language"`
	// Text is the flag that was sent, the path of a reference solution, or the input of a run.
	Text       string  `db:"text"`
	Address    string  `db:"address"`
	ReceivedAt db.Time `db:"received_at"`

	// HandedInBy is the teacher who sent it for its user, or 0.
	HandedInBy int64 `db:"handed_in_by"`
	// Repeats is set on coursework that its entrant had sent before, and names the first such submission.
	Repeats int64 `db:"repeats"`
	// Part marks one of the flags of a challenge that needs them all. Only that which completes them is accepted.
	Part bool `db:"is_part"`

	// Generation names the judgement that counts, or that is awaited. The next four repeat it.
	Generation    int32        `db:"generation"`
	JudgedVerdict spec.Verdict `db:"judged_verdict"`
	JudgedScore   spec.Score   `db:"score"`
	TimeMS        int64        `db:"time_ms"`
	MemoryKB      int64        `db:"memory_kb"`

	Ruling db.JSON[event.Ruling] `db:"ruling"`
	// Veil holds nil unless the result has hidden tests.
	Veil db.JSON[*event.Veil] `db:"veil"`
	// Leased says that a worker has the job.
	Leased bool `db:"is_leased"`
	// Unconfirmed says that it has been judged, and that the result waits for a judge. No field above tells of that result.
	Unconfirmed bool `db:"is_unconfirmed"`
}

const selectSubmissions = `SELECT s.id, s.purpose, s.user_id, s.problem_id, s.contest_id, s.task_id, s.entrant_id, s.language, s.text,
		s.address, s.received_at, s.generation, s.judged_verdict, s.score, s.time_ms, s.memory_kb, s.ruling, s.repeats, s.is_part,
		s.veil, s.handed_in_by, COALESCE(j.is_leased, FALSE) AS is_leased, ` + IsUnconfirmed + ` AS is_unconfirmed
	FROM submissions s LEFT JOIN ` + queue.JobRows + ` j ON j.submission_id = s.id AND j.generation = s.generation `

// Verdict returns the verdict that counts: the jury's if it has ruled, otherwise the judge's.
func (s *Submission) Verdict() spec.Verdict { return cmp.Or(s.Ruling.V.Verdict, s.JudgedVerdict) }

// Score returns the score that counts, on the problem's own scale.
func (s *Submission) Score() spec.Score { return s.Ruling.V.Applied(s.JudgedScore) }

// Status returns how far the submission has come.
func (s *Submission) Status() Status {
	switch {
	case s.Verdict() != spec.Unjudged:
		return Done
	case s.Leased, s.Unconfirmed:
		return Judging
	}
	return Pending
}

func (s *Submission) isRun() bool { return s.Purpose == OnSamples || s.Purpose == OnInput }

// Service holds the submissions of a site.
type Service struct {
	// Archived runs in the transaction that stores a submission outside any contest.
	Archived db.Hook[*Submission]
	// VerdictChanged runs in each transaction that changes a submission's verdict, or whether it is
	// ignored. It gets the ids of the submission, its user and its problem, the verdict and the ruling.
	VerdictChanged db.Hook[*Submission]
	// BeforeRuling runs before the jury's ruling is stored, and may amend or refuse it.
	BeforeRuling db.Hook[*Submission]
	// Deciding runs before a judge's ruling changes anything, and may refuse that judge.
	Deciding db.Hook[contest.Act]
	// Deleting runs before submissions go with their contest or problem. It gets a few hundred ids at a time.
	Deleting db.Hook[[]int64]

	db       *db.DB
	blobs    *blob.Dir
	ledger   *ledger.Ledger
	boards   *live.Boards
	audit    *audit.Log
	accounts *account.Service
	problems *problem.Service
	contests *contest.Service
	tasks    *tasklist.Service
	queue    *queue.Service

	deciders     map[spec.Kind]Decider
	waitingFlags waitingFlags
	// freshFiles keeps a small submission's files, by its id, until its job is built. That is usually on
	// the same node and within seconds. What is missing is read from the database.
	freshFiles *localcache.Cache[[]File]
}

// New returns the submissions in a database.
func New(
	database *db.DB, blobs *blob.Dir, ledgers *ledger.Ledger, boards *live.Boards, log *audit.Log, accounts *account.Service,
	problems *problem.Service, contests *contest.Service, tasks *tasklist.Service, jobs *queue.Service,
) *Service {
	return &Service{
		db: database, blobs: blobs, ledger: ledgers, boards: boards, audit: log, accounts: accounts, problems: problems, contests: contests,
		tasks: tasks, queue: jobs,
		deciders:   map[spec.Kind]Decider{},
		freshFiles: localcache.New[[]File](localcache.Limits{Size: 1000, Idle: 10 * time.Minute}),
	}
}

// ByID returns a submission, but never a run. Who may see it is the caller's business.
func (s *Service) ByID(ctx context.Context, id int64) (*Submission, error) {
	submission := new(Submission)
	if found, err := s.db.Find(ctx, submission, selectSubmissions+"WHERE s.id = ?", id); !found || submission.isRun() {
		return nil, cmp.Or(err, notFound(id))
	}
	return submission, nil
}

// RunByID returns a run, or nil. Who may see it is the caller's business.
func (s *Service) RunByID(ctx context.Context, id int64) (*Submission, error) {
	run := new(Submission)
	if found, err := s.db.Find(ctx, run, selectSubmissions+"WHERE s.id = ?", id); !found || !run.isRun() {
		return nil, err
	}
	return run, nil
}

func notFound(id int64) error {
	return fault.NotFound("submission_not_found", "There is no submission %d, or it is not yours.", id)
}
