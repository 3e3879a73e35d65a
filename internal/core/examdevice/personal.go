package examdevice

import (
	"context"
	"time"

	"podium/internal/store/db"
	"podium/internal/store/personal"
)

// Personal says what the ties hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{{
			Table: "exam_devices", User: "user_id", Unique: "contest_id, user_id", Erase: personal.Delete,
			Export: "tied_at, contest_id, browser, address, refused_at, refused_browser, refused_address",
		}},
		ExpireAddresses: func(ctx context.Context, before time.Time) error {
			return s.db.ExecEach(ctx, []string{
				"UPDATE exam_devices SET address = '' WHERE tied_at < ? AND address <> ''",
				"UPDATE exam_devices SET refused_address = '' WHERE refused_at < ? AND refused_address <> ''",
			}, db.At(before))
		},
		Merge: func(ctx context.Context, pair personal.Pair) error {
			for _, id := range pair.From.Contests {
				s.ties.Forget(ctx, key(id, pair.Into.UserID))
			}
			return nil
		},
	}
}
