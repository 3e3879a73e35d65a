package rejudge

import (
	"context"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
	"podium/internal/model/event"
	"podium/internal/model/job"
	"podium/internal/store/db"
)

// Jobs is the name under which a Service is the queue.Requester of its jobs.
const Jobs queue.RequesterName = "rejudge"

// queueItems queues a job for each of a rejudge's submissions, behind all other work.
func (s *Service) queueItems(ctx context.Context, rejudgeID int64) error {
	var chosen []*submission.Submission
	err := s.db.Select(ctx, &chosen, `SELECT s.id, s.user_id, s.problem_id, s.contest_id, s.task_id, s.entrant_id, s.language, i.generation
		FROM rejudge_items i JOIN `+submission.Rows+" s ON s.id = i.submission_id WHERE i.rejudge_id = ? ORDER BY i.submission_id", rejudgeID)
	if err != nil {
		return err
	}
	orders := make([]queue.Order, len(chosen))
	for i, sent := range chosen {
		orders[i] = sent.Order(Jobs, queue.Background)
		orders[i].RejudgeID = rejudgeID
	}
	return s.queue.AddAll(ctx, orders)
}

// BuildJob implements queue.Requester. The job is what the submission would get if it were sent now.
func (s *Service) BuildJob(ctx context.Context, queued queue.Job) (job.Job, error) {
	return s.submissions.BuildJob(ctx, queued)
}

// Judged implements queue.Requester. It keeps the result aside, where it counts for nothing yet.
func (s *Service) Judged(ctx context.Context, done queue.Job, result job.Result) ([]event.Entry, error) {
	current, err := s.submissions.ByID(ctx, done.SubmissionID)
	if err != nil {
		return nil, err
	}
	if current.Unconfirmed {
		held, err := s.queue.Judgement(ctx, current.ID, current.Generation)
		if err != nil {
			return nil, err
		}
		current.JudgedVerdict, current.JudgedScore = held.Result.V.Verdict, held.Result.V.Score
	}
	return nil, s.db.Exec(ctx, `UPDATE rejudge_items SET verdict = ?, score = ?, subtasks = ?, time_ms = ?, memory_kb = ?,
		old_verdict = ?, old_score = ? WHERE rejudge_id = ? AND submission_id = ?`,
		int64(result.Verdict), int64(result.Score), db.AsJSON(result.Subtasks), result.TimeMS, result.MemoryKB,
		int64(current.JudgedVerdict), int64(current.JudgedScore), done.RejudgeID, done.SubmissionID)
}
