package queue

import (
	"context"
	"strings"

	"github.com/jmoiron/sqlx"

	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/store/db"
)

// Judgement is one result for a submission.
type Judgement struct {
	Generation int32 `db:"generation"`
	RevisionID int64 `db:"revision_id"`
	// Worker is the name of the worker that judged.
	Worker string              `db:"worker"`
	Result db.JSON[job.Result] `db:"result"`
	// Failure says why the verdict is SE.
	Failure  string  `db:"failure"`
	JudgedAt db.Time `db:"judged_at"`
}

// Explanation says in a line or two why the verdict is not AC.
func (j *Judgement) Explanation() string {
	for _, test := range j.Result.V.Tests {
		if test.Verdict != spec.Accepted {
			return strings.TrimSuffix(test.Name+": "+test.JuryMessage, ": ")
		}
	}
	if j.Result.V.Verdict == spec.CompileError {
		message, _, _ := strings.Cut(j.Result.V.CompilerMessage, "\n")
		return message
	}
	return j.Failure
}

// Judgement returns one generation of a submission's judgement, or nil if there is none yet.
func (s *Service) Judgement(ctx context.Context, submissionID int64, generation int32) (*Judgement, error) {
	judgement := new(Judgement)
	found, err := s.db.Find(ctx, judgement,
		`SELECT j.generation, j.revision_id, COALESCE(w.name, '') AS worker, j.result, j.failure, j.judged_at
		FROM judgements j LEFT JOIN workers w ON w.id = j.worker_id WHERE j.submission_id = ? AND j.generation = ?`, submissionID, generation)
	if !found {
		return nil, err
	}
	return judgement, nil
}

const judgementColumns = "judgements (submission_id, generation, revision_id, worker_id, verdict, score, result, failure, judged_at)"

// Reissue repeats one generation of a submission's judgement under a new one, which it returns. That is
// above the given one, and above all that are stored or awaited.
func (s *Service) Reissue(ctx context.Context, submissionID int64, generation, above int32) (int32, error) {
	var highest int32
	err := s.db.Get(ctx, &highest, `SELECT COALESCE(MAX(generation), 0) FROM (SELECT generation FROM judgements WHERE submission_id = ?
		UNION ALL SELECT generation FROM jobs WHERE submission_id = ?) known`, submissionID, submissionID)
	if err != nil {
		return 0, err
	}
	raised := max(above, generation, highest) + 1
	return raised, s.db.Exec(ctx, "INSERT INTO "+judgementColumns+`
		SELECT submission_id, generation + ?, revision_id, worker_id, verdict, score, result, failure, judged_at
		FROM judgements WHERE submission_id = ? AND generation = ?`, raised-generation, submissionID, generation)
}

// Results returns the judge's whole result for each of a few hundred judgements, by submission.
func (s *Service) Results(ctx context.Context, generations map[int64]int32) (map[int64]job.Result, error) {
	results, ids := map[int64]job.Result{}, []int64{0}
	for id := range generations {
		ids = append(ids, id)
	}
	err := s.db.Each(ctx, func(rows *sqlx.Rows) error {
		var (
			id         int64
			generation int32
			result     db.JSON[job.Result]
		)
		err := rows.Scan(&id, &generation, &result)
		if generations[id] == generation {
			results[id] = result.V
		}
		return err
	}, "SELECT submission_id, generation, result FROM judgements WHERE submission_id IN (?)", ids)
	return results, err
}
