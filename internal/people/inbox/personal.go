package inbox

import (
	"context"

	"podium/internal/store/personal"
)

// Personal says what the inboxes hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "inbox_messages", User: "user_id", Export: "sent_at, kind, title, path", Erase: personal.Delete},
		},
		Merge: func(ctx context.Context, pair personal.Pair) error {
			s.unread.Forget(ctx, key(pair.Into.UserID))
			return nil
		},
	}
}
