package archive

import (
	"context"

	"podium/internal/store/personal"
)

// Personal says what the archive holds of people. It all follows from submissions, so a placeholder keeps its place in the ranking.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "archive_submissions", User: "user_id"},
			{Table: "archive_tallies", User: "user_id", Unmerged: true},
			{Table: "ranking", User: "user_id", Unmerged: true, Export: "solved, tries"},
		},
		Merge: func(ctx context.Context, pair personal.Pair) error {
			var tried []int64
			err := s.db.Select(ctx, &tried, "SELECT DISTINCT problem_id FROM archive_submissions WHERE user_id = ?", pair.From.UserID)
			for _, problemID := range tried {
				s.outdate(ctx, problemID, pair.From.UserID)
				s.outdate(ctx, problemID, pair.Into.UserID)
			}
			return err
		},
	}
}
