package testrun

import (
	"cmp"
	"context"

	"podium/internal/core/submission"
	"podium/internal/model/job"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// View is what its author learns of a run.
type View struct {
	ID              int64                 `json:"id"`
	Status          submission.Status     `json:"status" doc:"pending, judging or done."`
	Verdict         *spec.Verdict         `json:"verdict" doc:"On one's own input nothing is checked, and AC says only that the program ended well."`
	CompilerMessage string                `json:"compiler_message,omitempty"`
	Interactive     bool                  `json:"interactive,omitempty" doc:"The program talked to an interactor, so a sample has no output to show."`
	Tests           []submission.TestView `json:"tests,omitempty" doc:"One for each sample, or one for the input."`
}

// Latest returns the user's latest run, if that has the id.
func (s *Service) Latest(ctx context.Context, user *account.User, id int64) (View, error) {
	exam, err := s.contests.Sitting(ctx, user)
	if err != nil {
		return View{}, err
	}
	stored, err := s.submissions.RunByID(ctx, id)
	if stored == nil || stored.UserID != user.ID {
		return View{}, cmp.Or(err, notFound(id))
	}
	// The output of a run from before an exam would be a note to take into it.
	if exam != nil && stored.ReceivedAt.Before(exam.Since) {
		return View{}, notFound(id)
	}
	run := View{ID: id, Status: stored.Status()}
	if run.Status != submission.Done {
		return run, nil
	}
	run.Verdict = new(stored.Verdict())
	judgement, err := s.queue.Judgement(ctx, id, stored.Generation)
	if judgement == nil {
		return run, err
	}
	revision, err := s.problems.Revision(ctx, judgement.RevisionID)
	if err != nil {
		return run, err
	}
	run.CompilerMessage = judgement.Result.V.CompilerMessage
	samples := samplesOf(revision)
	for i, result := range judgement.Result.V.Tests {
		test := submission.TestView{
			Number:   i + 1,
			Verdict:  result.Verdict,
			TimeMS:   result.TimeMS,
			MemoryKB: result.MemoryKB,
			Message:  result.EntrantMessage,
		}
		test.Sample = stored.Purpose == submission.OnSamples
		run.Interactive = test.Sample && revision.Kind.Traits().Interacts
		// The sample of an interactive problem is the interactor's secret.
		if !test.Sample || !revision.Kind.Traits().Interacts {
			test.Output, test.Errors = result.Output, result.Errors
		}
		if test.Sample && !revision.Kind.Traits().Interacts && i < min(len(samples), submission.TestsWithTexts) {
			if test.Answer, err = s.problems.Excerpt(samples[i].Answer, job.ExcerptBytes); err != nil {
				return run, err
			}
		}
		run.Tests = append(run.Tests, test)
	}
	return run, nil
}

func notFound(id int64) error {
	return fault.NotFound("run_not_found", "There is no run %d. Only your latest one is kept.", id)
}

// Reword puts the judge's own messages into the reader's language.
func (v *View) Reword(language locale.Language) {
	v.CompilerMessage = language.Reword(v.CompilerMessage)
	for i := range v.Tests {
		v.Tests[i].Reword(language)
	}
}
