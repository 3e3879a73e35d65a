package problem

import (
	"context"

	"podium/internal/store/personal"
)

// Personal says what the problems hold of people. A problem is the site's, so it outlasts its owner.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "problems", User: "owner_id", Export: "slug, title, created_at"},
		},
		Merge: func(ctx context.Context, pair personal.Pair) error {
			var ids []string
			err := s.db.Select(ctx, &ids, "SELECT id FROM problems WHERE owner_id = ?", pair.From.UserID)
			for _, id := range ids {
				s.problems.Forget(ctx, id)
			}
			return err
		},
	}
}
