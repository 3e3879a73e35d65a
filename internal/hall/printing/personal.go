package printing

import (
	"podium/internal/store/personal"
)

// Personal says what the printouts hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "printouts", User: "user_id", Export: "sent_at, contest_id, name, text, status", Erase: personal.Delete},
		},
	}
}
