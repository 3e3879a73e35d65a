package submission

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/account"
	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/judge"
	"podium/internal/problem"
	"podium/internal/spec"
)

// RunSolutions queues some of a problem's reference solutions, and returns how many. With the id of
// a worker, only that one runs them. Those in a language that it lacks are left out.
func (s *Service) RunSolutions(ctx context.Context, by *account.User, target *problem.Problem, solutions []spec.Solution, workerID int64) (started int, err error) {
	err = s.DB.Tx(ctx, func(ctx context.Context) (err error) {
		started, err = s.runSolutions(ctx, by, target, solutions, setting, workerID)
		return err
	})
	return started, err
}

// RunContestSolutions is RunSolutions for all the solutions of every task.
func (s *Service) RunContestSolutions(ctx context.Context, seat *contest.Seat, workerID int64) (started int, err error) {
	for _, task := range seat.Tasks {
		target, err := s.Problems.ByID(ctx, task.ProblemID)
		if err != nil {
			return started, err
		}
		count, err := s.RunSolutions(ctx, seat.User, target, target.Solutions, workerID)
		if started += count; err != nil {
			return started, err
		}
	}
	return started, nil
}

func (s *Service) runSolutions(ctx context.Context, by *account.User, target *problem.Problem, solutions []spec.Solution, urgency priority, workerID int64) (started int, err error) {
	offered, err := s.languagesOf(ctx, workerID)
	if err != nil {
		return 0, err
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return 0, err
	}
	for _, solution := range solutions {
		if solution.Skipped != "" {
			continue
		}
		work, err := judge.SolutionJob(*revision, solution, s.Blobs)
		if err != nil {
			return 0, err
		}
		languages := []string{""}
		if revision.Kind != spec.OutputOnly {
			languages = judge.SolutionLanguages(s.Catalog, offered, work, target.LimitDerived || revision.Limits.TimeMS == 0)
		}
		if len(languages) == 0 || slices.ContainsFunc(work.Files, func(file job.File) bool { return len(file.Content) > MaxFileBytes }) {
			continue
		}
		run := &Submission{ProblemID: target.ID, Language: languages[0], Text: solution.Path}
		if err := s.queueReference(ctx, by, run, work.Files, urgency, workerID); err != nil {
			return 0, err
		}
		started++
	}
	return started, nil
}

// languagesOf returns the languages of one worker, or for 0 those of any.
func (s *Service) languagesOf(ctx context.Context, workerID int64) ([]job.Language, error) {
	if workerID == 0 {
		return s.Languages(ctx)
	}
	worker, err := s.worker(ctx, workerID)
	return worker.Report.V.Languages, err
}

// queueReference stores a run of the setter's own, unless the same one is still waiting.
func (s *Service) queueReference(ctx context.Context, by *account.User, run *Submission, files []job.File, urgency priority, workerID int64) error {
	waiting, err := s.DB.Find(ctx, new(int64), `SELECT j.id FROM jobs j JOIN submissions s ON s.id = j.submission_id
		WHERE j.priority = ? AND j.lease = '' AND j.pinned_to = ? AND s.problem_id = ? AND s.text = ? AND s.language = ? LIMIT 1`,
		int64(urgency), workerID, run.ProblemID, run.Text, run.Language)
	if waiting || err != nil {
		return err
	}
	run.Purpose, run.UserID, run.ReceivedAt, run.Generation = ForReference, by.ID, db.Now(), 1
	if err := s.insert(ctx, run, files, retry{}); err != nil {
		return err
	}
	if err := s.enqueue(ctx, run, run.Generation, urgency); err != nil || workerID == 0 {
		return err
	}
	return s.DB.Exec(ctx, "UPDATE jobs SET pinned_to = ? WHERE submission_id = ?", workerID, run.ID)
}

// ForgetRuns removes the runs of a solution that has been replaced or removed.
func (s *Service) ForgetRuns(ctx context.Context, problemID int64, path string) error {
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		var ids []int64
		err := s.DB.Select(ctx, &ids, "SELECT id FROM submissions WHERE "+offBoard+" AND problem_id = ? AND purpose = ? AND text = ?", problemID, string(ForReference), path)
		if len(ids) == 0 {
			return err
		}
		for _, table := range []string{"jobs", "judgements", "submission_files"} {
			if err := s.DB.Exec(ctx, "DELETE FROM "+table+" WHERE submission_id IN (?)", ids); err != nil {
				return err
			}
		}
		return s.DB.Exec(ctx, "DELETE FROM submissions WHERE id IN (?)", ids)
	})
}

func (s *Service) referenceJob(target *problem.Problem, revision spec.Revision, run queued) (job.Job, error) {
	if run.Text == rightOutputs || run.Text == wrongOutputs {
		return s.checkerJob(revision, run.Text == wrongOutputs)
	}
	index := slices.IndexFunc(target.Solutions, func(solution spec.Solution) bool { return solution.Path == run.Text })
	if index < 0 {
		return job.Job{}, fault.NotFound("solution_not_found", "The problem has no solution %s.", run.Text)
	}
	revision.Limits.TimeMS = cmp.Or(revision.Limits.TimeMS, spec.CalibrationTimeMS)
	work, err := judge.SolutionJob(revision, target.Solutions[index], s.Blobs)
	work.Language = run.Language
	return work, err
}
