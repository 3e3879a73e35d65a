// Package submission owns submissions, the queue and judgements. A submission, its job and its
// ledger entry commit together, and so do a judgement, the end of its job and its entry. It says
// how much of a result each caller sees. It never runs a program.
package submission

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"podium/internal/account"
	"podium/internal/audit"
	"podium/internal/blob"
	"podium/internal/bus"
	"podium/internal/cache"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/judge"
	"podium/internal/ledger"
	"podium/internal/limit"
	"podium/internal/live"
	"podium/internal/problem"
	"podium/internal/spec"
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
)

// offBoard is the condition of the indexes by user and by problem. A query needs it to use them.
const offBoard = "purpose <> 'contest'"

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

	// Generation names the judgement that counts, or that is awaited. The next four repeat it.
	Generation    int32        `db:"generation"`
	JudgedVerdict spec.Verdict `db:"judged_verdict"`
	JudgedScore   spec.Score   `db:"score"`
	TimeMS        int64        `db:"time_ms"`
	MemoryKB      int64        `db:"memory_kb"`

	Ruling db.JSON[event.Ruling] `db:"ruling"`
	// Leased says that a worker has the job.
	Leased bool `db:"is_leased"`
}

const selectSubmissions = `SELECT s.id, s.purpose, s.user_id, s.problem_id, s.contest_id, s.task_id, s.entrant_id, s.language, s.text,
		s.address, s.received_at, s.generation, s.judged_verdict, s.score, s.time_ms, s.memory_kb, s.ruling, COALESCE(j.lease, '') <> '' AS is_leased
	FROM submissions s LEFT JOIN jobs j ON j.submission_id = s.id AND j.generation = s.generation `

// Verdict returns the verdict that counts: the jury's if it has ruled, otherwise the judge's.
func (s *Submission) Verdict() spec.Verdict { return cmp.Or(s.Ruling.V.Verdict, s.JudgedVerdict) }

// Score returns the score that counts, on the problem's own scale.
func (s *Submission) Score() spec.Score {
	if s.Ruling.V.Score != nil {
		return *s.Ruling.V.Score
	}
	return s.JudgedScore
}

// Parts is what a Service is built from.
type Parts struct {
	DB       *db.DB
	Bus      *bus.Bus
	Blobs    *blob.Dir
	Ledger   *ledger.Ledger
	Boards   *live.Boards
	Audit    *audit.Log
	Accounts *account.Service
	Problems *problem.Service
	Contests *contest.Service
	// Catalog lists every language that is declared, whether or not a worker has it.
	Catalog []judge.Declared
}

// Service holds the submissions, the queue and the workers of a site.
type Service struct {
	Parts
	// OnArchived is called in the transaction that stores a submission outside any contest, and OnVerdict
	// in each that changes a stored one's verdict or whether it is ignored; it gets the ids of the
	// submission, its user and its problem, the verdict and the ruling. OnRuling is called before
	// the jury's ruling is stored, and may amend or refuse it. They are set before the site serves.
	OnArchived, OnVerdict, OnRuling func(context.Context, *Submission) error

	workerIDs *cache.Cache[int64]
	languages *cache.Cache[[]job.Language]
	flagLines flagLines
	atHand    atHand
	figures   figures
	finished  atomic.Int64
	// runs limits each user's runs, and leasingRuns keeps two slots from both taking the last place for one.
	runs        *limit.Limiter
	leasingRuns sync.Mutex
	// stopping is closed by StopLeasing.
	stopping chan struct{}
}

// New returns the submissions in a database.
func New(parts Parts) *Service {
	return &Service{
		Parts:     parts,
		runs:      limit.New(runBurst, runInterval).Across(parts.Bus, "runs"),
		atHand:    newAtHand(),
		stopping:  make(chan struct{}),
		workerIDs: cache.New[int64](parts.Bus, "worker-ids", 10_000),
		languages: cache.New[[]job.Language](parts.Bus, "languages", 10),
	}
}

// ByID returns a submission, but never a run. Who may see it is the caller's business.
func (s *Service) ByID(ctx context.Context, id int64) (*Submission, error) {
	submission := new(Submission)
	if found, err := s.DB.Find(ctx, submission, selectSubmissions+"WHERE s.id = ?", id); !found || submission.Purpose.isRun() {
		return nil, cmp.Or(err, notFound(id))
	}
	return submission, nil
}

func notFound(id int64) error {
	return fault.NotFound("submission_not_found", "There is no submission %d, or it is not yours.", id)
}

// Files returns what was submitted, the main file first.
func (s *Service) Files(ctx context.Context, id int64) (files []job.File, err error) {
	err = s.DB.Select(ctx, &files, "SELECT name, content FROM submission_files WHERE submission_id = ? ORDER BY position", id)
	return files, err
}

const submissionColumns = `submissions (purpose, user_id, problem_id, contest_id, task_id, entrant_id, language, text,
	address, received_at, retry_key, retry_digest, generation, judged_verdict, verdict, score, time_ms, memory_kb)`

// row returns the values of submissionColumns for a new submission.
func (s *Submission) row(retry retry) []any {
	return []any{
		string(s.Purpose), s.UserID, s.ProblemID, s.ContestID, s.TaskID, s.EntrantID, s.Language, s.Text,
		s.Address, s.ReceivedAt, retry.key, retry.digest, s.Generation, int64(s.JudgedVerdict), int64(s.JudgedVerdict), int64(s.JudgedScore), 0, 0,
	}
}

// insert stores a submission and its files, and gives it its id.
func (s *Service) insert(ctx context.Context, submission *Submission, files []job.File, retry retry) (err error) {
	submission.ID, err = s.DB.Insert(ctx, "INSERT INTO "+submissionColumns+" VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", submission.row(retry)...)
	if err != nil {
		return err
	}
	if submission.Purpose == ForPractice && submission.ContestID == 0 {
		if err := s.OnArchived(ctx, submission); err != nil {
			return err
		}
	}
	// One statement each, since together they could pass MySQL's packet limit.
	for position, file := range files {
		// A nil slice would be stored as NULL.
		content := append([]byte{}, file.Content...)
		err := s.DB.Exec(ctx, "INSERT INTO submission_files (submission_id, position, name, content) VALUES (?, ?, ?, ?)",
			submission.ID, position, file.Name, content)
		if err != nil {
			return err
		}
	}
	return nil
}
