package submission

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/board"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/score"
	"podium/internal/spec"
)

// Over reports whether the contest has ended, for everyone and for the caller. From then on tasks
// have no prerequisites, and hints no price.
func Over(seat *contest.Seat) bool {
	return seat.Phase() == score.Ended && seat.Clock(seat.Entrant).Phase(time.Now()) == score.Ended
}

// gated reports whether a task's prerequisites hold for the caller. Under sealed rules they cannot,
// since a task that opened would give a result away.
func gated(seat *contest.Seat, task *contest.Task) bool {
	return len(task.Requires) > 0 && !seat.Observes() && !Over(seat) && !score.For(seat.Rules).Traits().Sealed
}

// missing says whether a task is locked to one whose row has those cells, and by which of the tasks
// that they may know of. A prerequisite that was withdrawn counts as met.
func missing(seat *contest.Seat, task *contest.Task, cells []board.Cell) (labels []string, locked bool) {
	if !gated(seat, task) {
		return nil, false
	}
	for _, label := range task.Requires {
		needed := seat.Task(label)
		if needed.Withdrawn != "" || slices.ContainsFunc(cells, func(cell board.Cell) bool { return cell.Task == needed.Label && cell.Solved }) {
			continue
		}
		if locked = true; seat.Sees(needed) {
			labels = append(labels, needed.Label)
		}
	}
	return labels, locked
}

// unlockedTask returns a task that the caller may know of, and whose prerequisites they have solved.
func (s *Service) unlockedTask(ctx context.Context, seat *contest.Seat, label string) (*contest.Task, error) {
	task, err := seat.OpenTask(label)
	if err != nil || !gated(seat, task) {
		return task, err
	}
	var row board.Row
	if err := s.Boards.Read(ctx, seat.ID, func(b *board.Board) { row, _ = b.OwnRow(seat.EntrantID()) }); err != nil {
		return nil, err
	}
	switch labels, locked := missing(seat, task, row.Cells); {
	case len(labels) > 0:
		return nil, fault.Forbidden("task_locked", "Task %s opens once you have solved %s.", task.Label, strings.Join(labels, ", "))
	case locked:
		return nil, fault.Forbidden("task_locked", "Task %s opens after one that is still to come.", task.Label)
	}
	return task, nil
}

// AttemptsLeft returns how many more submissions an entrant may make to a task that limits them.
// Those that the jury ignores are given back. It also says whether one was accepted, if the rules
// let the entrant know.
func (s *Service) AttemptsLeft(ctx context.Context, seat *contest.Seat, task *contest.Task, entrantID int64) (left int, solved bool, err error) {
	var made []struct {
		Verdict spec.Verdict          `db:"verdict"`
		Ruling  db.JSON[event.Ruling] `db:"ruling"`
	}
	err = s.DB.Select(ctx, &made, "SELECT verdict, ruling FROM submissions WHERE entrant_id = ? AND task_id = ?", entrantID, task.ID)
	left = task.Attempts
	for _, attempt := range made {
		if !attempt.Ruling.V.Ignored && attempt.Verdict != spec.SystemError {
			left, solved = left-1, solved || attempt.Verdict == spec.Accepted
		}
	}
	return max(left, 0), solved && !score.For(seat.Rules).Traits().Sealed, err
}

// checkAttempts refuses a submission past a task's limit, under the ledger lock. A repeat for a
// solved task passes, since nothing can be gained by it, but for homework, which is read.
func (s *Service) checkAttempts(ctx context.Context, seat *contest.Seat, submission *Submission) error {
	task := seat.TaskByID(submission.TaskID)
	if task.Attempts == 0 {
		return nil
	}
	left, solved, err := s.AttemptsLeft(ctx, seat, task, submission.EntrantID)
	if err == nil && left == 0 && (!solved || seat.Rules == event.Homework) {
		return fault.Conflict("no_attempts_left", "You have used every attempt at task %s, which allows %d.", task.Label, task.Attempts)
	}
	return err
}
