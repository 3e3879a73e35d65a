package contest

import (
	"context"
	"slices"
	"time"

	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/people/audit"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// Delete removes a contest with all that was sent to it or said in it. Its problems and the accounts stay.
func (s *Service) Delete(ctx context.Context, seat *Seat) error {
	held, err := s.ContentsOf(ctx, seat.ID)
	if err != nil {
		return err
	}
	err = fault.Caution(ctx, "deletes_contest",
		"%s will be deleted for good, with its board, results, messages and grades. Entrants: %d. Submissions: %d. "+
			"Practice that was sent to it goes too, and what was solved only there no longer counts in the archive. "+
			"Its problems stay in the library, and all accounts stay.", seat.Title, held.Entrants, held.Submissions)
	if err != nil {
		return err
	}
	return s.DeleteByID(ctx, seat.User, seat.ID)
}

// Contents counts what would go with some contests.
type Contents struct{ Entrants, Submissions int }

// ContentsOf counts the entrants of contests and what those have sent.
func (s *Service) ContentsOf(ctx context.Context, contestIDs ...int64) (all Contents, err error) {
	for _, id := range contestIDs {
		var entrants int
		if err := s.db.Get(ctx, &entrants, "SELECT COUNT(*) FROM entrants WHERE contest_id = ?", id); err != nil {
			return all, err
		}
		sent, err := s.ask.CountSubmissions(ctx, id, newYear(firstYear), newYear(lastYear))
		if err != nil {
			return all, err
		}
		all.Entrants, all.Submissions = all.Entrants+entrants, all.Submissions+sent
	}
	return all, nil
}

func newYear(year int) time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }

// DeleteByID is Delete for a caller who has asked already. The site's audit log records it, and takes over the contest's.
func (s *Service) DeleteByID(ctx context.Context, by *account.User, id int64) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.Lock(ctx, []int64{id}); err != nil {
			return err
		}
		gone, err := s.ByID(ctx, id)
		if err != nil {
			return err
		}
		held, err := s.ContentsOf(ctx, id)
		if err != nil {
			return err
		}
		s.followSharing(ctx, gone.sharing(), sharing{})
		if err := s.Deleting.Run(ctx, gone); err != nil {
			return err
		}
		if err := s.deleteRows(ctx, gone); err != nil {
			return err
		}
		if err := s.audit.MoveToSite(ctx, id, gone.Slug); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by, audit.Action{Code: "contest_deleted",
			Description: locale.Say("Deleted the contest %s (%s). Entrants: %s. Submissions: %s.", gone.Slug, gone.Title, held.Entrants,
				held.Submissions)})
	})
}

func (s *Service) deleteRows(ctx context.Context, gone *Contest) error {
	if gone.Exam {
		gone.Exam = false
		if err := s.listExam(ctx, gone); err != nil {
			return err
		}
	}
	// What is cached of its entrants is only reached through the contest.
	s.ids.Forget(ctx, name.Key(gone.Slug))
	s.contests.Forget(ctx, key(gone.ID))
	s.bus.Announce(ctx, ChangedTopic, key(gone.ID))
	if err := s.ledger.Delete(ctx, gone.ID); err != nil {
		return err
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM entrant_members WHERE contest_id = ?", "DELETE FROM entrants WHERE contest_id = ?", "DELETE FROM tasks WHERE contest_id = ?",
		"DELETE FROM jurors WHERE contest_id = ?", "DELETE FROM contests WHERE id = ?",
	}, gone.ID)
}

// DeleteProblem removes a problem that no contest has, with its revisions, its board and what was sent to it.
func (s *Service) DeleteProblem(ctx context.Context, by *account.User, target *problem.Problem) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.problems.Lock(ctx, target.ID); err != nil {
			return err
		}
		if err := s.refuseIfHeld(ctx, by, target); err != nil {
			return err
		}
		err := fault.Caution(ctx, "deletes_problem",
			"%s will be deleted for good, with its statements, tests, solutions and revisions, its threads, and all that was sent to it "+
				"in the archive. Its solvers lose it in the ranking.", target.Title)
		if err != nil {
			return err
		}
		if err := s.problems.Delete(ctx, target); err != nil {
			return err
		}
		return s.audit.Record(ctx, 0, by,
			audit.Action{Code: "problem_deleted", Description: locale.Say("Deleted the problem %s (%s).", target.Slug, target.Title)})
	})
}

// refuseIfHeld names the contests that have a problem, as far as the user may know of their tasks.
func (s *Service) refuseIfHeld(ctx context.Context, by *account.User, target *problem.Problem) error {
	hosts, err := s.Using(ctx, target.ID)
	if err != nil || len(hosts) == 0 {
		return err
	}
	var holders []locale.Phrase
	for _, host := range hosts {
		seat, err := s.Seat(ctx, host, by)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(seat.VisibleTasks(), func(task *Task) bool { return task.ProblemID == target.ID }) {
			holders = append(holders, locale.Say("%s (%s)", host.Title, host.Slug))
		}
	}
	if len(holders) < len(hosts) {
		holders = append(holders, locale.Say("Someone else's contest, which an administrator can name."))
	}
	return fault.Conflict("problem_in_use", "%s cannot be deleted while a contest has it. Take it out of these, or delete them:\n%s",
		target.Title, locale.Lines(holders))
}
