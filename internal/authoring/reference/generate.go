package reference

import (
	"context"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
)

// makingTests is the text of the run that makes a problem's next tests.
const makingTests = "/generators"

// Prepare starts what a problem needs after an import: first its missing tests are made, and then its inputs are
// validated and its time limit is derived. It also starts again what has failed.
func (s *Service) Prepare(ctx context.Context, by *account.User, target *problem.Problem) error {
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if revision.Unmade() > 0 {
			return s.enqueue(ctx, by, &submission.Submission{ProblemID: target.ID, Text: makingTests}, nil, queue.Calibration, 0)
		}
		if err := s.ValidateInputs(ctx, by, target); err != nil {
			return err
		}
		return s.Calibrate(ctx, by, target)
	})
}

// takeMade gives a problem the tests that a job has made, and goes on. After a failure it waits for its setter.
func (s *Service) takeMade(ctx context.Context, done queue.Job, result job.Result) error {
	if len(result.Made) == 0 {
		return nil
	}
	target, err := s.contests.UpdateProblem(ctx, done.ProblemID, func(_ *problem.Problem, revision *spec.Revision) (bool, error) {
		before := revision.Unmade()
		*revision = revision.WithMade(result.Made)
		return revision.Unmade() < before, nil
	})
	if err != nil {
		return err
	}
	return s.Prepare(ctx, &account.User{ID: done.UserID}, target)
}

// Generation says how far a problem's generators have come.
type Generation struct {
	Made    int    `json:"made"`
	Total   int    `json:"total"`
	Failure string `json:"failure,omitempty"`
}

// Generation returns nil unless some tests are still to be made.
func (s *Service) Generation(ctx context.Context, problemID int64, revision *spec.Revision) (*Generation, error) {
	if revision.Unmade() == 0 {
		return nil, nil
	}
	progress := &Generation{Made: len(revision.Tests) - revision.Unmade(), Total: len(revision.Tests)}
	judgement, err := s.latestJudgement(ctx, problemID, makingTests)
	if judgement != nil {
		progress.Failure = judgement.Failure
	}
	return progress, err
}

// latestJudgement returns that of the latest run with a text, which is nil for as long as that waits.
func (s *Service) latestJudgement(ctx context.Context, problemID int64, text string) (*queue.Judgement, error) {
	runs, err := s.latestRuns(ctx, problemID)
	if len(runs[text]) == 0 {
		return nil, err
	}
	return s.queue.Judgement(ctx, runs[text][0].ID, 1)
}
