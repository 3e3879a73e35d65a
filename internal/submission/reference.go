package submission

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/account"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/judge"
	"podium/internal/problem"
	"podium/internal/spec"
)

// Calibrate starts deriving the time limit of a problem that has none, by running its accepted
// solutions. Where none of them can run, the limit is set at once.
func (s *Service) Calibrate(ctx context.Context, by *account.User, target *problem.Problem) error {
	if target.Ready {
		return nil
	}
	started, err := s.runSolutions(ctx, by, target, target.Calibrators(), calibration)
	if err != nil || started > 0 {
		return err
	}
	return s.setTimeLimit(ctx, target.ID, nil)
}

// runSolutions queues those of the solutions whose language is offered, and returns how many.
func (s *Service) runSolutions(ctx context.Context, by *account.User, target *problem.Problem, solutions []spec.Solution, urgency priority) (started int, err error) {
	offered, err := s.Languages(ctx)
	if err != nil {
		return 0, err
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return 0, err
	}
	for _, solution := range solutions {
		work, err := judge.SolutionJob(*revision, solution, s.Blobs)
		if err != nil {
			return 0, err
		}
		language := cmp.Or(work.Language, judge.Detect(s.Catalog, work.Files))
		if !slices.ContainsFunc(offered, func(candidate job.Language) bool { return candidate.ID == language }) {
			continue
		}
		run := &Submission{
			Purpose: ForReference, UserID: by.ID, ProblemID: target.ID, Language: language, Text: solution.Path, ReceivedAt: db.Now(), Generation: 1,
		}
		if err := s.insert(ctx, run, work.Files, retry{}); err != nil {
			return 0, err
		}
		if err := s.enqueue(ctx, run, run.Generation, urgency); err != nil {
			return 0, err
		}
		started++
	}
	return started, nil
}

func (s *Service) referenceJob(target *problem.Problem, revision spec.Revision, path string) (job.Job, error) {
	index := slices.IndexFunc(target.Solutions, func(solution spec.Solution) bool { return solution.Path == path })
	if index < 0 {
		return job.Job{}, fault.NotFound("solution_not_found", "The problem has no solution %s.", path)
	}
	revision.Limits.TimeMS = cmp.Or(revision.Limits.TimeMS, spec.CalibrationTimeMS)
	return judge.SolutionJob(revision, target.Solutions[index], s.Blobs)
}

// calibrate sets a problem's time limit once no run is left that this worker could take. Waiting
// for one in a language that no worker has would keep the problem unready for ever.
func (q *Queue) calibrate(ctx context.Context, problemID int64) error {
	s := q.service
	// Two workers that finish the last two runs together must not both leave it to the other.
	if err := s.DB.Get(ctx, new(int64), "SELECT id FROM problems WHERE id = ?"+s.DB.ForUpdate(), problemID); err != nil {
		return err
	}
	var report db.JSON[job.Report]
	if err := s.DB.Get(ctx, &report, "SELECT report FROM workers WHERE id = ?", q.workerID); err != nil {
		return err
	}
	var runs []Submission
	if err := s.DB.Select(ctx, &runs, selectSubmissions+"WHERE s.problem_id = ? AND s.purpose = ?", problemID, string(ForReference)); err != nil {
		return err
	}
	for _, run := range runs {
		runnable := slices.ContainsFunc(report.V.Languages, func(language job.Language) bool { return language.ID == run.Language })
		if run.JudgedVerdict == spec.Unjudged && (run.Leased || runnable) {
			return nil
		}
	}
	return s.setTimeLimit(ctx, problemID, runs)
}

// setTimeLimit derives a missing time limit from the runs that passed.
func (s *Service) setTimeLimit(ctx context.Context, problemID int64, runs []Submission) error {
	_, err := s.Problems.Update(ctx, problemID, func(target *problem.Problem, revision *spec.Revision) (bool, error) {
		if revision.Limits.TimeMS != 0 {
			return false, nil
		}
		for _, run := range runs {
			if run.JudgedVerdict == spec.Accepted {
				revision.Limits.TimeMS = min(spec.MaxTimeMS, max(revision.Limits.TimeMS, target.TimeRule.Limit(run.TimeMS)))
			}
		}
		if revision.Limits.TimeMS == 0 {
			revision.Limits.TimeMS = judge.FallbackTimeMS
			target.Warnings = append(target.Warnings, "The package has no time limit, and no accepted solution passed to derive one from, so it is 10 s.")
		}
		return true, nil
	})
	return err
}
