package contest

import (
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/model/spec"
)

// ProblemOf returns a task's problem as its contest holds it. Nothing that is shown or judged in a contest
// reads the problem in any other way.
func (s *Service) ProblemOf(ctx context.Context, task *Task) (*problem.Problem, error) {
	placed, err := s.problems.ByID(ctx, task.ProblemID)
	if err != nil || !task.Borrowed {
		return placed, err
	}
	return placed.AsLent(), nil
}

// ProblemToEdit is ProblemOf for work that may change the problem. Its editors get it as it is now.
func (s *Service) ProblemToEdit(ctx context.Context, seat *Seat, task *Task) (*problem.Problem, error) {
	placed, err := s.problems.ByID(ctx, task.ProblemID)
	if err != nil || seat.Entrusted(task, placed) {
		return placed, err
	}
	return placed.AsLent(), nil
}

// ProblemIn is ProblemOf where only the contest is known, which is 0 for none. A contest that has the problem
// twice, or no longer, gets no more than a borrower would.
func (s *Service) ProblemIn(ctx context.Context, contestID, problemID int64) (*problem.Problem, error) {
	placed, err := s.problems.ByID(ctx, problemID)
	if err != nil || contestID == 0 || !placed.AsLent().Former {
		return placed, err
	}
	host, err := s.ByID(ctx, contestID)
	if err != nil {
		return nil, err
	}
	if host.borrows(problemID) || !slices.ContainsFunc(host.Tasks, func(task *Task) bool { return task.ProblemID == problemID }) {
		return placed.AsLent(), nil
	}
	return placed, nil
}

func (c *Contest) borrows(problemID int64) bool {
	return slices.ContainsFunc(c.Tasks, func(task *Task) bool { return task.ProblemID == problemID && task.Borrowed })
}

// Entrusted reports whether the contest may show the caller the secrets of a task's problem: its
// tests, flags and checker's words. The task is nil if it has been removed.
func (s *Seat) Entrusted(task *Task, placed *problem.Problem) bool {
	return placed.EditableBy(s.User) || (task != nil && !task.Borrowed)
}

// keepingForBorrowers wraps the edit of a problem, so that borrowers who have held it since before an upgrade
// keep it as it is now.
func (s *Service) keepingForBorrowers(ctx context.Context, apply problem.Edit) problem.Edit {
	return func(p *problem.Problem, revision *spec.Revision) (bool, error) {
		hosts, err := s.Using(ctx, p.ID)
		if err == nil && !p.Public && slices.ContainsFunc(hosts, func(host *Contest) bool { return host.borrows(p.ID) }) {
			err = s.problems.KeepEdition(ctx, p)
		}
		if err != nil {
			return false, err
		}
		return apply(p, revision)
	}
}
