package virtual

import (
	"podium/internal/store/personal"
)

// Personal says what the virtual runs hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{
				Table: "virtual_runs", User: "user_id", Unique: "contest_id, user_id",
				Export: "starts_at, ends_at, contest_id", Erase: personal.Delete,
			},
		},
	}
}
