package outbox

import (
	"context"

	"podium/internal/store/personal"
)

// Personal says what the outbox holds of people.
func (o *Outbox) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "outbox", User: "user_id", Unmerged: true, Export: "created_at, kind, state", Erase: personal.Delete},
		},
		Merge: func(ctx context.Context, pair personal.Pair) error {
			// A message's key and document name its own account.
			return o.db.Exec(ctx, "DELETE FROM outbox WHERE user_id = ?", pair.From.UserID)
		},
	}
}
