package testrun

import (
	"cmp"
	"context"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/model/spec"
)

// Jobs is the name under which a Service is the queue.Requester of its jobs.
const Jobs queue.RequesterName = "run"

// BuildJob implements queue.Requester. It takes all that is secret about the tests out of the job.
func (s *Service) BuildJob(ctx context.Context, queued queue.Job) (job.Job, error) {
	run, err := s.submissions.RunByID(ctx, queued.SubmissionID)
	if run == nil {
		return job.Job{}, cmp.Or(err, notFound(queued.SubmissionID))
	}
	work, err := s.submissions.BuildJob(ctx, queued)
	if err != nil {
		return job.Job{}, err
	}
	if run.Purpose == submission.OnSamples {
		work.Revision.Tests = samplesOf(&work.Revision)
	} else {
		work.Revision.Tests, work.Trial = nil, &job.Trial{Input: []byte(run.Text)}
	}
	work.Revision.Subtasks, work.StopAtFailure, work.EveryTest = nil, false, false
	return work, nil
}

// Judged implements queue.Requester.
func (s *Service) Judged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	return s.submissions.Judged(ctx, done, result)
}

// samplesOf returns a revision's samples, taken out of their subtasks.
func samplesOf(revision *spec.Revision) (samples []spec.Test) {
	for _, test := range revision.Tests {
		if test.Sample {
			test.Subtask = ""
			samples = append(samples, test)
		}
	}
	return samples
}
