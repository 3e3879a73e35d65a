package submission

import (
	"context"

	"podium/internal/event"
	"podium/internal/job"
	"podium/internal/problem"
)

// buildJob returns what a worker needs to judge a queued submission. A refusal means that it never
// can be.
func (s *Service) buildJob(ctx context.Context, queued queued, target *problem.Problem) (work job.Job, err error) {
	revision, err := s.Problems.ForJudging(ctx, queued.RevisionID)
	if err != nil {
		return work, err
	}
	if queued.Purpose == ForReference || queued.Purpose.isRun() {
		if err := s.DB.Get(ctx, &queued.Text, "SELECT text FROM submissions WHERE id = ?", queued.SubmissionID); err != nil {
			return work, err
		}
	}
	if queued.Purpose == ForReference {
		return s.referenceJob(target, *revision, queued)
	}
	work = job.Job{Revision: *revision, Language: queued.Language, StopAtFailure: len(revision.Subtasks) == 0}
	if queued.ContestID != 0 {
		host, err := s.Contests.ByID(ctx, queued.ContestID)
		if err != nil {
			return work, err
		}
		work.StopAtFailure = host.PassOrFail()
		work.EveryTest = host.Rules == event.Homework
	}
	// Every worker then applies the factor that entrants are shown.
	languages, err := s.Languages(ctx)
	if err != nil {
		return work, err
	}
	for _, language := range languages {
		if language.ID == work.Language {
			work.TimeFactor = language.TimeFactor
		}
	}
	narrowToRun(&work, queued)
	work.Files, err = s.takeFiles(ctx, queued.SubmissionID)
	return work, err
}
