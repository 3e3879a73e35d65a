package challenge

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
)

// Record is how one entrant has fared, and where each point came from.
type Record struct {
	Row   board.Row    `json:"row"`
	Gains []board.Gain `json:"gains" doc:"Oldest first, at the view's present values. They add up to the row."`
}

// Record returns an entrant's record in a view that the caller may read. The caller's own has its
// frozen results too, at public values.
func (s *Service) Record(ctx context.Context, seat *contest.Seat, view board.View, entrantID int64) (record Record, err error) {
	found := false
	err = s.boards.Read(ctx, seat.ID, func(b *board.Board) {
		if view == board.Public && entrantID == seat.EntrantID() {
			record.Row, found = b.OwnRow(entrantID, time.Now())
			record.Gains = b.OwnGains(entrantID, time.Now())
			return
		}
		var page int
		record.Row, page = b.Find(view, "", entrantID)
		record.Gains, found = b.Gains(view, entrantID), page > 0
	})
	if err == nil && !found {
		err = contest.EntrantNotFound(entrantID)
	}
	return record, err
}

// Solvers returns the solves of a task that the caller may know of, oldest first.
func (s *Service) Solvers(ctx context.Context, seat *contest.Seat, view board.View, label string) (solves []board.Solve, err error) {
	task, err := seat.OpenTask(label)
	if err != nil {
		return nil, err
	}
	err = s.boards.Read(ctx, seat.ID, func(b *board.Board) { solves = b.Solves(view, task.ID) })
	return solves, err
}
