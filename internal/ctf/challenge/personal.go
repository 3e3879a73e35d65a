package challenge

import (
	"podium/internal/store/personal"
)

// Personal says what the hints hold of people. A purchase stays, since it counts.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "hint_purchases", User: "user_id", Export: "bought_at, entrant_id, task_id, hint, cost"},
		},
	}
}
