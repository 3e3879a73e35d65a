// Package unlock keeps a task locked to an entrant until they have solved those that it requires. It
// reads only their own row of the board, and stores nothing.
package unlock

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
)

// Service says which tasks are locked.
type Service struct{ boards *live.Boards }

// New returns the unlocking of a site.
func New(boards *live.Boards) *Service { return &Service{boards: boards} }

// Locked is a tasklist.Locks.
func (s *Service) Locked(ctx context.Context, seat *contest.Seat, tasks ...*contest.Task) (map[int64][]string, error) {
	anyRequires := slices.ContainsFunc(tasks, func(task *contest.Task) bool { return len(task.Requires) > 0 })
	// Under sealed rules a task that opened would give a result away.
	if !anyRequires || seat.Observes() || seat.IsOver() || seat.Traits().Sealed {
		return nil, nil
	}
	var own board.Row
	if err := s.boards.Read(ctx, seat.ID, func(b *board.Board) { own, _ = b.OwnRow(seat.EntrantID(), time.Now()) }); err != nil {
		return nil, err
	}
	solved := map[string]bool{}
	for _, cell := range own.Cells {
		solved[cell.Task] = cell.Solved
	}
	locked := map[int64][]string{}
	for _, task := range tasks {
		if labels, isLocked := missing(seat, task, solved); isLocked {
			locked[task.ID] = labels
		}
	}
	return locked, nil
}

// missing says whether a task is locked, and by which of the tasks that the caller may know of. A
// prerequisite that was withdrawn counts as met.
func missing(seat *contest.Seat, task *contest.Task, solved map[string]bool) (labels []string, locked bool) {
	for _, label := range task.Requires {
		needed := seat.Task(label)
		if needed.Withdrawn != "" || solved[needed.Label] {
			continue
		}
		locked = true
		if seat.Sees(needed) {
			labels = append(labels, needed.Label)
		}
	}
	return labels, locked
}
