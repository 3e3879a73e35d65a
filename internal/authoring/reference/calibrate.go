package reference

import (
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/judge/judge"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/text/locale"
)

// Calibrate starts deriving the time limit of a problem that has none, by running its accepted
// solutions. Where none of them can run, the limit is set at once. For a suite they fix the list of tests instead.
func (s *Service) Calibrate(ctx context.Context, by *account.User, target *problem.Problem) error {
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err == nil && revision.AwaitsList() {
		_, err = s.runSolutions(ctx, by, target, target.Calibrators(), queue.Calibration, 0)
		return err
	}
	if err != nil || target.Ready || revision.Limits.TimeMS != 0 || revision.Unfinished() != nil {
		return err
	}
	started, err := s.runSolutions(ctx, by, target, target.Calibrators(), queue.Calibration, 0)
	if err != nil || started > 0 {
		return err
	}
	return s.setTimeLimit(ctx, target.ID)
}

// finishCalibration sets a problem's time limit once no run is left that the same worker could take.
// Waiting for one in a language that no worker has would keep the problem unready for ever.
func (s *Service) finishCalibration(ctx context.Context, done queue.Job) error {
	// Two workers that finish the last two runs together must not both leave it to the other.
	if err := s.problems.Lock(ctx, done.ProblemID); err != nil {
		return err
	}
	if more, err := s.queue.MoreLike(ctx, done); more || err != nil {
		return err
	}
	return s.setTimeLimit(ctx, done.ProblemID)
}

// setTimeLimit derives a missing time limit from the runs that passed.
func (s *Service) setTimeLimit(ctx context.Context, problemID int64) error {
	_, err := s.problems.Update(ctx, problemID, func(target *problem.Problem, revision *spec.Revision) (bool, error) {
		if revision.Limits.TimeMS != 0 {
			return false, nil
		}
		var times []int64
		err := s.db.Select(ctx, &times,
			"SELECT time_ms FROM "+submission.OffBoardRows+" s WHERE problem_id = ? AND purpose = ? AND judged_verdict = ?", problemID,
			string(submission.ForReference), int64(spec.Accepted))
		if len(times) > 0 && target.TimeRule.StepMS > 0 {
			revision.Limits.TimeMS, target.LimitDerived = min(spec.MaxTimeMS, target.TimeRule.Limit(slices.Max(times))), true
		} else {
			revision.Limits.TimeMS = judge.FallbackTimeMS
			target.Warnings = append(target.Warnings,
				locale.Say("The package has no time limit, and no accepted solution passed to derive one from, so it is 10 s.").String())
		}
		return true, err
	})
	return err
}
