package retry

import (
	"context"

	"podium/internal/store/personal"
)

// Personal erases every reply, since any may quote the person. The keys stay, so a repeat still does nothing.
func (s *Store) Personal() personal.Holder {
	return personal.Holder{Erase: func(ctx context.Context, _ *personal.Person) error {
		return s.db.Exec(ctx, "UPDATE retries SET reply = ?", personal.Erased)
	}}
}
