package submission

import (
	"context"
	"strconv"
	"time"

	"podium/internal/core/queue"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/store/db"
)

// Jobs is the name under which a Service is the queue.Requester of its jobs.
const Jobs queue.RequesterName = "submission"

// Order returns what the queue needs to get the submission's present generation judged.
func (s *Submission) Order(requester queue.RequesterName, urgency queue.Priority) queue.Order {
	order := queue.Order{
		Requester: requester, SubmissionID: s.ID, Generation: s.Generation, Priority: urgency, Language: s.Language,
		UserID: s.UserID, ProblemID: s.ProblemID, ContestID: s.ContestID, Owner: -s.UserID,
	}
	if s.EntrantID != 0 {
		order.Owner, order.BoardTaskID = s.EntrantID, s.TaskID
	}
	return order
}

// BuildJob implements queue.Requester.
func (s *Service) BuildJob(ctx context.Context, queued queue.Job) (work job.Job, err error) {
	revision, err := s.problems.ForJudging(ctx, queued.RevisionID)
	if err != nil {
		return work, err
	}
	work = job.Job{Revision: *revision, Language: queued.Language, StopAtFailure: len(revision.Subtasks) == 0}
	if queued.ContestID != 0 {
		host, err := s.contests.ByID(ctx, queued.ContestID)
		if err != nil {
			return work, err
		}
		work.StopAtFailure, work.EveryTest = host.Traits().PassOrFail, host.Traits().Coursework
	}
	// Every worker then applies the factor that entrants are shown.
	languages, err := s.queue.Languages(ctx)
	if err != nil {
		return work, err
	}
	for _, language := range languages {
		if language.ID == work.Language {
			work.TimeFactor = language.TimeFactor
		}
	}
	work.Files, err = s.filesForJob(ctx, queued.SubmissionID)
	return work, err
}

// Judged implements queue.Requester. The result counts unless a later generation does.
func (s *Service) Judged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	counts, veil, err := s.settleJudged(ctx, done, result)
	if !counts || err != nil {
		return nil, err
	}
	return append(veil, event.Judge(time.Now(), event.Judgement{
		Submission: done.SubmissionID, Generation: done.Generation, Verdict: result.Verdict, Score: result.Score, Subtasks: result.Subtasks,
	})), nil
}

// keepFresh spares the job of a small submission the reading of its files.
func (s *Service) keepFresh(ctx context.Context, id int64, files []File) error {
	const mostBytes = 16 << 10
	if len(files) != 1 || files[0].Size > mostBytes {
		return nil
	}
	whole, err := Whole(files)
	db.AfterCommit(ctx, func() { s.freshFiles.Get(strconv.FormatInt(id, 10), func() []File { return InMemory(whole...) }) })
	return err
}

// filesForJob is Files for a job that is being built. The caller may change what it gets.
func (s *Service) filesForJob(ctx context.Context, id int64) ([]job.File, error) {
	key := strconv.FormatInt(id, 10)
	defer s.freshFiles.Forget(key)
	files, err := s.freshFiles.Load(ctx, key, func(ctx context.Context) ([]File, error) { return s.Files(ctx, id) })
	if err != nil {
		return nil, err
	}
	return Whole(files)
}
