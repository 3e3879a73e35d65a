package balloon

import (
	"podium/internal/store/personal"
)

// Personal says what the balloons hold of people: who has handed one out.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "balloons", User: "user_id", Export: "handed_at, contest_id"},
		},
	}
}
