package quiz

import (
	"podium/internal/store/personal"
)

// Personal says what the saved answers hold of people. A group's go with whoever gave the last.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "quiz_drafts", User: "user_id", Export: "saved_at, contest_id, task_id, answers AS answers_json", Erase: personal.Delete},
			{Table: "quiz_drafts", Entrant: "entrant_id", Erase: personal.Delete},
		},
	}
}
