package instance

import (
	"podium/internal/store/personal"
)

// Personal says what the instances hold of people: a service's log may quote its player. One that runs ends at its time.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "instances", Entrant: "owner_id", Export: "asked_at, contest_id, task_id, state", Erase: "last_log = ''"},
		},
	}
}
