package queue

import (
	"context"
	"slices"

	"podium/internal/model/job"
	"podium/internal/store/db"
	"podium/internal/store/personal"
)

// Personal says what the queue holds of people. A judgement keeps its verdicts, and loses what may quote a program or its output.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "jobs", Submission: "submission_id"},
			{Table: "jobs", User: "user_id"},
			{Table: "judgements", Submission: "submission_id", Erase: "failure = ''"},
		},
		EraseWork: s.eraseResults,
	}
}

func (s *Service) eraseResults(ctx context.Context, work *personal.Work) error {
	// One result may hold megabytes.
	const atOnce = 20
	for ids := range slices.Chunk(work.Submissions, atOnce) {
		// A result that is being stored has its job's row, so this waits for it, and refuses any later one.
		if err := s.db.Exec(ctx, "DELETE FROM jobs WHERE submission_id IN (?)", ids); err != nil {
			return err
		}
		var rows []struct {
			SubmissionID int64               `db:"submission_id"`
			Generation   int32               `db:"generation"`
			Result       db.JSON[job.Result] `db:"result"`
		}
		err := s.db.Select(ctx, &rows, "SELECT submission_id, generation, result FROM judgements WHERE submission_id IN (?)", ids)
		for i := 0; i < len(rows) && err == nil; i++ {
			result := &rows[i].Result.V
			result.CompilerMessage, result.Found = "", nil
			for j, test := range result.Tests {
				result.Tests[j] = job.TestResult{
					Name: test.Name, Verdict: test.Verdict, Score: test.Score, TimeMS: test.TimeMS, MemoryKB: test.MemoryKB,
				}
			}
			err = s.db.Exec(ctx, "UPDATE judgements SET result = ? WHERE submission_id = ? AND generation = ?", rows[i].Result,
				rows[i].SubmissionID, rows[i].Generation)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
