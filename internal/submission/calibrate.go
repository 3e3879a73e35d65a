package submission

import (
	"context"
	"slices"

	"podium/internal/account"
	"podium/internal/db"
	"podium/internal/job"
	"podium/internal/judge"
	"podium/internal/problem"
	"podium/internal/spec"
)

// Calibrate starts deriving the time limit of a problem that has none, by running its accepted
// solutions. Where none of them can run, the limit is set at once.
func (s *Service) Calibrate(ctx context.Context, by *account.User, target *problem.Problem) error {
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil || target.Ready || revision.Limits.TimeMS != 0 || revision.Unfinished() != nil {
		return err
	}
	started, err := s.runSolutions(ctx, by, target, target.Calibrators(), calibration, 0)
	if err != nil || started > 0 {
		return err
	}
	return s.setTimeLimit(ctx, target.ID)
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
	languages := []string{""}
	for _, language := range report.V.Languages {
		languages = append(languages, language.ID)
	}
	left, err := s.DB.Find(ctx, new(int64), `SELECT j.id FROM jobs j JOIN submissions s ON s.id = j.submission_id
		WHERE j.priority = ? AND s.problem_id = ? AND (j.lease <> '' OR s.language IN (?)) LIMIT 1`, int64(calibration), problemID, languages)
	if left || err != nil {
		return err
	}
	return s.setTimeLimit(ctx, problemID)
}

// setTimeLimit derives a missing time limit from the runs that passed.
func (s *Service) setTimeLimit(ctx context.Context, problemID int64) error {
	_, err := s.Problems.Update(ctx, problemID, func(target *problem.Problem, revision *spec.Revision) (bool, error) {
		if revision.Limits.TimeMS != 0 {
			return false, nil
		}
		var times []int64
		err := s.DB.Select(ctx, &times, "SELECT time_ms FROM submissions WHERE "+offBoard+" AND problem_id = ? AND purpose = ? AND judged_verdict = ?",
			problemID, string(ForReference), int64(spec.Accepted))
		if len(times) > 0 && target.TimeRule.StepMS > 0 {
			revision.Limits.TimeMS, target.LimitDerived = min(spec.MaxTimeMS, target.TimeRule.Limit(slices.Max(times))), true
		} else {
			revision.Limits.TimeMS = judge.FallbackTimeMS
			target.Warnings = append(target.Warnings, "The package has no time limit, and no accepted solution passed to derive one from, so it is 10 s.")
		}
		return true, err
	})
	return err
}
