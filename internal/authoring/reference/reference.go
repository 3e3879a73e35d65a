// Package reference runs a setter's own programs through the queue: reference solutions, on any worker
// or on each, and the trial of a checker. It derives a missing time limit from them, and says how each
// has fared. Its runs are submissions that are on no board. Who may start one is the caller's business.
package reference

import (
	"context"
	"slices"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/blob"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Service runs the setters' own programs of a site.
type Service struct {
	db          *db.DB
	blobs       *blob.Dir
	problems    *problem.Service
	contests    *contest.Service
	queue       *queue.Service
	submissions *submission.Service
}

// New returns the runs of reference solutions.
func New(
	database *db.DB,
	blobs *blob.Dir,
	problems *problem.Service,
	contests *contest.Service,
	jobs *queue.Service,
	submissions *submission.Service,
) *Service {
	return &Service{db: database, blobs: blobs, problems: problems, contests: contests, queue: jobs, submissions: submissions}
}

// RunSolutions queues some of a problem's reference solutions, and returns how many. With the id of
// a worker, only that one runs them. Those in a language that it lacks are left out.
func (s *Service) RunSolutions(
	ctx context.Context, by *account.User, target *problem.Problem, solutions []spec.Solution, workerID int64,
) (started int, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context) (err error) {
		started, err = s.runSolutions(ctx, by, target, solutions, queue.Setting, workerID)
		return err
	})
	return started, err
}

// RunContestSolutions is RunSolutions for all the solutions of every task.
func (s *Service) RunContestSolutions(ctx context.Context, seat *contest.Seat, workerID int64) (started int, err error) {
	for _, task := range seat.Tasks {
		target, err := s.problems.ByID(ctx, task.ProblemID)
		if err != nil {
			return started, err
		}
		if holdsFormer(task, target) {
			continue
		}
		count, err := s.RunSolutions(ctx, seat.User, target, target.Solutions, workerID)
		started += count
		if err != nil {
			return started, err
		}
	}
	return started, nil
}

// holdsFormer reports whether a task is an earlier edition of its problem, of which the solutions' runs say nothing.
func holdsFormer(task *contest.Task, present *problem.Problem) bool {
	return task.Borrowed && present.AsLent().Former
}

func (s *Service) runSolutions(
	ctx context.Context, by *account.User, target *problem.Problem, solutions []spec.Solution, urgency queue.Priority, workerID int64,
) (started int, err error) {
	offered, err := s.languagesFor(ctx, target, workerID)
	if err != nil {
		return 0, err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return 0, err
	}
	if revision.AwaitsList() {
		// No other job of a problem that is not ready is given out.
		urgency = queue.Calibration
	}
	for _, solution := range solutions {
		if solution.Skipped != "" {
			continue
		}
		work, err := judge.SolutionJob(*revision, solution, s.blobs)
		if err != nil {
			return 0, err
		}
		languages := []string{""}
		if revision.Kind.Traits().TakesProgram() {
			languages = judge.SolutionLanguages(s.queue.Catalog(), offered, work, target.LimitDerived || revision.Limits.TimeMS == 0)
		}
		if len(languages) == 0 {
			continue
		}
		run := &submission.Submission{ProblemID: target.ID, Language: languages[0], Text: solution.Path}
		if err := s.enqueue(ctx, by, run, work.Files, urgency, workerID); err != nil {
			return 0, err
		}
		started++
	}
	return started, nil
}

// languagesFor returns the languages of one worker, or for 0 those of any. It refuses a worker that would
// never be given the problem.
func (s *Service) languagesFor(ctx context.Context, target *problem.Problem, workerID int64) ([]job.Language, error) {
	if workerID == 0 {
		return s.queue.Languages(ctx)
	}
	worker, err := s.queue.Worker(ctx, workerID)
	if err != nil {
		return nil, err
	}
	needs, err := s.problems.Needs(ctx, target.RevisionID)
	if lacks := worker.Report.V.Lacks(needs); slices.ContainsFunc(lacks, spec.IsEquipment) {
		return nil, fault.Conflict("not_equipped", "The tests need what this judge does not have: %s.", strings.Join(lacks, ", "))
	} else if len(lacks) > 0 {
		return nil, fault.Conflict("worker_too_old", "The worker %s is too old to judge the problem %s. Upgrade it.", worker.Name, target.Title)
	}
	return worker.Report.V.Languages, err
}

// ForgetRuns removes the runs of a solution that has been replaced or removed.
func (s *Service) ForgetRuns(ctx context.Context, problemID int64, path string) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		var ids []int64
		err := s.db.Select(ctx, &ids, "SELECT id FROM "+submission.OffBoardRows+" s WHERE problem_id = ? AND purpose = ? AND text = ?",
			problemID, string(submission.ForReference), path)
		if len(ids) == 0 {
			return err
		}
		return s.submissions.Delete(ctx, ids)
	})
}
