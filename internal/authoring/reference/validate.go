package reference

import (
	"context"
	"strings"

	"podium/internal/core/problem"
	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/judge/judge"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
)

// validatingInputs is the text of the run that validates a problem's inputs.
const validatingInputs = "/validators"

// ValidateInputs queues a run of a problem's validators, in place of any earlier one.
func (s *Service) ValidateInputs(ctx context.Context, by *account.User, target *problem.Problem) error {
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.ForgetRuns(ctx, target.ID, validatingInputs); err != nil || len(target.Validators) == 0 {
			return err
		}
		run := &submission.Submission{ProblemID: target.ID, Text: validatingInputs, Language: spec.Validating}
		return s.enqueue(ctx, by, run, nil, queue.Setting, 0)
	})
}

// Validation is what a problem's validators have said of its inputs.
type Validation struct {
	Waiting bool `json:"waiting,omitempty"`
	// Invalid holds the objection to each test that has one, by its name.
	Invalid map[string]string `json:"invalid,omitempty"`
	Failure string            `json:"failure,omitempty" doc:"Why a validator could not be run."`
}

// Validation returns nil for a problem without validators.
func (s *Service) Validation(ctx context.Context, target *problem.Problem) (*Validation, error) {
	if len(target.Validators) == 0 {
		return nil, nil
	}
	judgement, err := s.latestJudgement(ctx, target.ID, validatingInputs)
	if judgement == nil {
		return &Validation{Waiting: true}, err
	}
	found := &Validation{Invalid: map[string]string{}, Failure: strings.TrimSpace(judgement.Failure + judgement.Result.V.CompilerMessage)}
	for _, test := range judgement.Result.V.Tests {
		if test.Verdict != spec.Accepted {
			found.Invalid[test.Name] = test.JuryMessage
		}
	}
	return found, nil
}

func (s *Service) validationJob(ctx context.Context, revision spec.Revision, validators []spec.Validator) (job.Job, error) {
	header, err := s.problems.Testlib(ctx)
	if err == nil && header.Hash != "" {
		validators, err = judge.ValidatorsWithTestlib(validators, header, s.blobs)
	}
	return job.Job{Revision: revision, Validators: validators}, err
}
