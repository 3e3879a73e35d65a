package entryform

import (
	"podium/internal/store/personal"
)

// Personal says what the entry forms hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{
				Table: "entry_answers", User: "user_id", Unique: "contest_id, entrant_id, user_id",
				Export: "contest_id, answers AS answers_json", Erase: personal.Delete,
			},
			{Table: "entry_answers", Entrant: "entrant_id", Export: "contest_id, answers AS answers_json", Erase: personal.Delete},
		},
	}
}
