// Package quiz gives each entrant their questions, keeps their answers as they are given, and marks what is handed in.
// The questions and the key are a problem's revision, and a handed-in sheet is a submission, so it owns only the drafts.
//
// A result that is held back is not stored at all: the submission stays unjudged until the grades are released, so no
// board, total or notice can tell it. What the jury sees of it before then is marked as it is read.
package quiz

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/ledger"
	"podium/internal/store/bus"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Service runs the quizzes of a site.
type Service struct {
	db          *db.DB
	bus         *bus.Bus
	ledger      *ledger.Ledger
	accounts    *account.Service
	problems    *problem.Service
	contests    *contest.Service
	tasks       *tasklist.Service
	submissions *submission.Service
	// released reports whether a contest's grades are released.
	released func(ctx context.Context, contestID int64) (bool, error)
}

// New returns the quizzes of a site.
func New(
	database *db.DB, messages *bus.Bus, ledgers *ledger.Ledger, accounts *account.Service, problems *problem.Service,
	contests *contest.Service, tasks *tasklist.Service, submissions *submission.Service,
	released func(context.Context, int64) (bool, error),
) *Service {
	return &Service{database, messages, ledgers, accounts, problems, contests, tasks, submissions, released}
}

// Paper returns the questions that a user is asked, of a problem that they may read. The seat and the task are nil
// outside contests. A problem that is no quiz has none.
func (s *Service) Paper(
	ctx context.Context, user *account.User, seat *contest.Seat, task *contest.Task, shown *problem.Problem,
) (paper []Asked, err error) {
	if !shown.Kind.Traits().AsksQuestions() {
		return nil, nil
	}
	revision, err := s.problems.Revision(ctx, shown.RevisionID)
	if err != nil {
		return nil, err
	}
	var taskID, entrantID, userID int64
	if seat != nil {
		taskID, entrantID = task.ID, seat.EntrantID()
	}
	if user != nil {
		userID = user.ID
	}
	sitter := seedOf(taskID, entrantID, userID)
	for _, question := range sitter.draw(revision) {
		paper = append(paper, sitter.ask(question))
	}
	return paper, nil
}

func (s *Service) revisionOf(ctx context.Context, task *contest.Task) (*spec.Revision, error) {
	placed, err := s.contests.ProblemOf(ctx, task)
	if err != nil {
		return nil, err
	}
	return s.problems.Revision(ctx, placed.RevisionID)
}

// holds reports whether a contest keeps the scores of a quiz back for now.
func (s *Service) holds(ctx context.Context, host *contest.Contest, revision *spec.Revision) (bool, error) {
	if revision.Quiz == nil || revision.Quiz.Results == spec.AllAtOnce || revision.Quiz.Results == spec.ScoreAtOnce && !host.Exam {
		return false, nil
	}
	released, err := s.released(ctx, host.ID)
	return !released, err
}

// Decide is the submission.Decider of quizzes.
func (s *Service) Decide(ctx context.Context, attempt submission.Attempt) (decision submission.Decision, err error) {
	if attempt.Revision.Unfinished() != nil {
		return decision, fault.Conflict("not_ready", "The setter has not finished this problem, so nothing can be judged.")
	}
	sheet, err := readSheet(attempt.Files)
	if err != nil {
		return decision, err
	}
	var taskID int64
	if attempt.Task != nil {
		taskID = attempt.Task.ID
	}
	if sheet, err = fill(seedOf(taskID, attempt.EntrantID, attempt.UserID).draw(attempt.Revision), sheet); err != nil {
		return decision, err
	}
	decision.Files = sheet.Files()
	if attempt.Purpose == submission.ForContest {
		decision.Stored = func(ctx context.Context, stored *submission.Submission) error {
			return s.take(ctx, attempt, stored, sheet)
		}
		return decision, nil
	}
	decision.Verdict, decision.Score = mark(attempt.Revision, sheet)
	if attempt.Seat == nil || attempt.Seat.Observes() {
		return decision, nil
	}
	held, err := s.holds(ctx, attempt.Seat.Contest, attempt.Revision)
	if err == nil && held {
		err = fault.Conflict("results_held", "This quiz opens for practice once its results are released.")
	}
	return decision, err
}

// take marks an entrant's sheet as it is stored. That is under the contest's lock, so that neither a release nor a
// corrected key can come between the marking and the storing.
func (s *Service) take(ctx context.Context, attempt submission.Attempt, stored *submission.Submission, sheet Answers) error {
	if err := s.closeDraft(ctx, stored, sheet); err != nil {
		return err
	}
	revision, err := s.revisionOf(ctx, attempt.Task)
	if err != nil {
		return err
	}
	if held, err := s.holds(ctx, attempt.Seat.Contest, revision); held || err != nil {
		return err
	}
	stored.JudgedVerdict, stored.JudgedScore = mark(revision, sheet)
	return s.submissions.Replace(ctx, submission.Result{Judgement: event.Judgement{
		Submission: stored.ID, Generation: stored.Generation, Verdict: stored.JudgedVerdict, Score: stored.JudgedScore,
	}})
}
