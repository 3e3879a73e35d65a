package rejudge

import (
	"podium/internal/store/personal"
)

// Personal says what the rejudges hold of people. One that is running stops waiting for work that has been erased.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "rejudges", User: "user_id", Export: "created_at, contest_id, state"},
			{Table: "rejudge_items", Submission: "submission_id", Only: "verdict = 0", Erase: personal.Delete},
		},
	}
}
