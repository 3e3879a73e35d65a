// Package tasklist shows a contest's tasks as one caller stands with them: which are open, what they
// are worth, and how far the caller has come. It reads that from the board, owns no table, and knows
// nothing of submissions.
package tasklist

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/standings/board"
	"podium/internal/standings/live"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Locks returns those of some tasks that are locked to the caller, by id. With each come the labels of
// the tasks that they have yet to solve, as far as they may know of them.
type Locks func(ctx context.Context, seat *contest.Seat, tasks ...*contest.Task) (map[int64][]string, error)

// Service lists and opens the tasks of a site's contests.
type Service struct {
	db       *db.DB
	boards   *live.Boards
	contests *contest.Service
	locks    Locks
}

// New returns the task lists of a site.
func New(database *db.DB, boards *live.Boards, contests *contest.Service, locks Locks) *Service {
	return &Service{db: database, boards: boards, contests: contests, locks: locks}
}

// Standing is a task with how far the field and the caller have come on it.
type Standing struct {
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

// List returns the tasks that the caller may know of, in order.
func (s *Service) List(ctx context.Context, seat *contest.Seat) ([]Standing, error) {
	view := board.Public
	if seat.Observes() {
		view = board.Jury
	}
	columns, cells := map[int64]board.Task{}, map[string]board.Cell{}
	err := s.boards.Read(ctx, seat.ID, func(b *board.Board) {
		for _, column := range b.Tasks(view) {
			columns[column.ID] = column
		}
		row, _ := b.OwnRow(seat.EntrantID(), time.Now())
		for _, cell := range row.Cells {
			cells[cell.Task] = cell
		}
	})
	if err != nil {
		return nil, err
	}
	visible := seat.VisibleTasks()
	locked, err := s.locks(ctx, seat, visible...)
	if err != nil {
		return nil, err
	}
	var standings []Standing
	for _, task := range visible {
		standing := Standing{Task: task, Own: cells[task.Label]}
		standing.Missing, standing.Locked = locked[task.ID]
		if standing.Problem, err = s.contests.ProblemOf(ctx, task); err != nil {
			return nil, err
		}
		column, onBoard := columns[task.ID]
		standing.Value, standing.Solves = column.Value, column.Solves
		// A task opens at its exact time, and its column only when the timer's entry has committed.
		if !onBoard {
			entry, err := s.contests.TaskEntry(ctx, task)
			if err != nil {
				return nil, err
			}
			standing.Value = score.For(seat.Rules).Value(&entry, 0)
		}
		standings = append(standings, standing)
	}
	return standings, nil
}

// Open returns a task whose statement and files the caller may read, with its problem: they may know
// of it, and it is not locked to them. In an exam, that begins their sitting.
func (s *Service) Open(ctx context.Context, seat *contest.Seat, label string) (*contest.Task, *problem.Problem, error) {
	task, err := seat.OpenTask(label)
	if err != nil {
		return nil, nil, err
	}
	locked, err := s.locks(ctx, seat, task)
	if err != nil {
		return nil, nil, err
	}
	switch missing, isLocked := locked[task.ID]; {
	case len(missing) > 0:
		return nil, nil, fault.Forbidden("task_locked", "Task %s opens once you have solved %s.", s.names(ctx, seat, task.Label),
			s.names(ctx, seat, missing...))
	case isLocked:
		return nil, nil, fault.Forbidden("task_locked", "Task %s opens after one that is still to come.", s.names(ctx, seat, task.Label))
	}
	if err := s.contests.NoteOpening(ctx, seat); err != nil {
		return nil, nil, err
	}
	placed, err := s.contests.ProblemOf(ctx, task)
	return task, placed, err
}

// names lists tasks as players know them: tiles show titles, and no labels.
func (s *Service) names(ctx context.Context, seat *contest.Seat, labels ...string) string {
	names := slices.Clone(labels)
	for i, label := range labels {
		if placed, err := s.contests.ProblemOf(ctx, seat.Task(label)); err == nil && seat.Traits().Tiles {
			names[i] = "“" + placed.Title + "”"
		}
	}
	return strings.Join(names, ", ")
}

// Editorial returns the editorial of a task, if the caller may read it by now.
func (s *Service) Editorial(ctx context.Context, seat *contest.Seat, label string) (problem.Editorial, error) {
	task, _, err := s.Open(ctx, seat, label)
	if err != nil {
		return nil, err
	}
	return s.contests.EditorialOfTask(ctx, seat, task)
}
