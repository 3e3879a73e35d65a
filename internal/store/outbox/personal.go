package outbox

import (
	"podium/internal/store/personal"
)

// Personal says what the outbox holds of people.
func (o *Outbox) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "outbox", User: "user_id", Export: "created_at, kind, state", Erase: personal.Delete},
		},
	}
}
