package contest

import (
	"context"

	"podium/internal/db"
)

// CurrentEntrants is CurrentEntrant for many users in one query. It returns entrants by user id,
// banned ones too, and leaves out the users who have not entered.
func (s *Service) CurrentEntrants(ctx context.Context, contestID int64, userIDs []int64) (map[int64]*Entrant, error) {
	var rows []struct {
		UserID  int64                   `db:"user_id"`
		ID      int64                   `db:"id"`
		Details db.JSON[EntrantDetails] `db:"details"`
	}
	err := s.db.Select(ctx, &rows, `SELECT m.user_id, e.id, e.details FROM entrant_members m JOIN entrants e ON e.id = m.entrant_id
		WHERE m.contest_id = ? AND m.user_id IN (?)`, contestID, userIDs)
	entrants := make(map[int64]*Entrant, len(rows))
	for _, row := range rows {
		entrants[row.UserID] = &Entrant{ID: row.ID, ContestID: contestID, EntrantDetails: row.Details.V}
	}
	return entrants, err
}
