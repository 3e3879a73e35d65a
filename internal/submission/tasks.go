package submission

import (
	"context"

	"podium/internal/board"
	"podium/internal/contest"
	"podium/internal/problem"
	"podium/internal/score"
	"podium/internal/spec"
)

// TaskStanding is a task with how far the field and the caller have come on it.
type TaskStanding struct {
	*contest.Task
	Problem *problem.Problem
	// Value and Solves are the true ones for the jury, and the public ones for all others.
	Value  spec.Score
	Solves int
	// Own is the zero cell unless the caller's entrant has tried the task.
	Own board.Cell
	// Locked says that the caller has prerequisites to solve. Missing names those that they may know of.
	Locked  bool
	Missing []string
}

// Tasks returns the tasks that the caller may know of, in order.
func (s *Service) Tasks(ctx context.Context, seat *contest.Seat) ([]TaskStanding, error) {
	view := board.Public
	if seat.Observes() {
		view = board.Jury
	}
	columns, cells := map[int64]board.Task{}, map[string]board.Cell{}
	var row board.Row
	err := s.Boards.Read(ctx, seat.ID, func(b *board.Board) {
		for _, column := range b.Tasks(view) {
			columns[column.ID] = column
		}
		row, _ = b.OwnRow(seat.EntrantID())
		for _, cell := range row.Cells {
			cells[cell.Task] = cell
		}
	})
	if err != nil {
		return nil, err
	}
	var standings []TaskStanding
	for _, task := range seat.VisibleTasks() {
		standing := TaskStanding{Task: task, Own: cells[task.Label]}
		standing.Missing, standing.Locked = missing(seat, task, row.Cells)
		if standing.Problem, err = s.Problems.ByID(ctx, task.ProblemID); err != nil {
			return nil, err
		}
		column, onBoard := columns[task.ID]
		standing.Value, standing.Solves = column.Value, column.Solves
		// A task opens at its exact time, and its column only when the timer's entry has committed.
		if !onBoard {
			entry, err := s.Contests.TaskEntry(ctx, task)
			if err != nil {
				return nil, err
			}
			standing.Value = score.For(seat.Rules).Value(&entry, 0)
		}
		standings = append(standings, standing)
	}
	return standings, nil
}

// OpenTask returns a task whose statement and files the caller may read, with its problem.
func (s *Service) OpenTask(ctx context.Context, seat *contest.Seat, label string) (*contest.Task, *problem.Problem, error) {
	task, err := s.unlockedTask(ctx, seat, label)
	if err != nil {
		return nil, nil, err
	}
	placed, err := s.Problems.ByID(ctx, task.ProblemID)
	return task, placed, err
}
