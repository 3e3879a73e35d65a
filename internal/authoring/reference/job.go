package reference

import (
	"cmp"
	"context"
	"slices"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/format/outputs"
	"podium/internal/format/tree"
	"podium/internal/judge/judge"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Jobs is the name under which a Service is the queue.Requester of its jobs.
const Jobs queue.RequesterName = "reference"

// enqueue stores a run of the setter's own, unless the same one is still waiting.
func (s *Service) enqueue(
	ctx context.Context, by *account.User, run *submission.Submission, files []job.File, urgency queue.Priority, workerID int64,
) error {
	waiting, err := s.db.Find(ctx, new(int64), "SELECT s.id FROM "+queue.JobRows+" j JOIN "+submission.Rows+` s ON s.id = j.submission_id
		WHERE j.priority = ? AND NOT j.is_leased AND j.pinned_to = ? AND s.problem_id = ? AND s.text = ? AND s.language = ? LIMIT 1`,
		int64(urgency), workerID, run.ProblemID, run.Text, run.Language)
	if waiting || err != nil {
		return err
	}
	run.Purpose, run.UserID, run.ReceivedAt, run.Generation = submission.ForReference, by.ID, db.Now(), 1
	if err := s.submissions.Insert(ctx, run, submission.InMemory(files...)); err != nil {
		return err
	}
	order := run.Order(Jobs, urgency)
	order.PinnedTo = workerID
	return s.queue.Add(ctx, order)
}

// BuildJob implements queue.Requester.
func (s *Service) BuildJob(ctx context.Context, queued queue.Job) (job.Job, error) {
	run, err := s.submissions.ByID(ctx, queued.SubmissionID)
	if err != nil {
		return job.Job{}, err
	}
	shared, err := s.problems.ForJudging(ctx, queued.RevisionID)
	if err != nil {
		return job.Job{}, err
	}
	revision := *shared
	if run.Text == rightOutputs || run.Text == wrongOutputs {
		return s.checkerJob(revision, run.Text == wrongOutputs)
	}
	target, err := s.problems.ByID(ctx, queued.ProblemID)
	if err != nil {
		return job.Job{}, err
	}
	switch {
	case run.Text == makingTests && revision.Unmade() > 0:
		return job.Job{Revision: revision}, nil
	case run.Text == validatingInputs && len(target.Validators) > 0:
		return s.validationJob(ctx, revision, target.Validators)
	}
	index := slices.IndexFunc(target.Solutions, func(solution spec.Solution) bool { return solution.Path == run.Text })
	if index < 0 {
		return job.Job{}, fault.NotFound("solution_not_found", "The problem has no solution %s.", run.Text)
	}
	revision.Limits.TimeMS = cmp.Or(revision.Limits.TimeMS, spec.CalibrationTimeMS)
	work, err := judge.SolutionJob(revision, target.Solutions[index], s.blobs)
	if err != nil {
		return work, err
	}
	work.Language = run.Language
	// The first release stored a zip of outputs unopened.
	work.Files, err = outputs.Unzip(work.Files, tree.Names{}, revision)
	return work, err
}

// Judged implements queue.Requester.
func (s *Service) Judged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	if _, err := s.submissions.Judged(ctx, done, result); err != nil || done.Priority != queue.Calibration {
		return nil, err
	}
	run, err := s.submissions.ByID(ctx, done.SubmissionID)
	switch {
	case err != nil:
		return nil, err
	case run.Text == makingTests:
		return nil, s.takeMade(ctx, done, result)
	case len(result.Found) > 0:
		return nil, s.listIfPassed(ctx, done, run.Text, result)
	}
	return nil, s.finishCalibration(ctx, done)
}
