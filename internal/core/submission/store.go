package submission

import (
	"context"
	"slices"
	"strings"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/queue"
	"podium/internal/model/event"
	"podium/internal/model/spec"
)

// storeOnBoard admits and stores an entrant's files, with their entry and their job.
func (s *Service) storeOnBoard(ctx context.Context, d *draft) error {
	err := s.storeLargeIf(d, func() error {
		_, err := s.admitOne(ctx, d)
		return err
	})
	if err != nil {
		return err
	}
	return s.ledger.Write(ctx, d.ContestID, func(ctx context.Context) ([]event.Entry, error) {
		entrant, err := s.admitOne(ctx, d)
		if err != nil {
			return nil, err
		}
		if err := s.store(ctx, d, urgencyOf(d.seat, entrant, d.ReceivedAt.Time)); err != nil {
			return nil, err
		}
		if err := s.noteStandIn(ctx, d); err != nil {
			return nil, err
		}
		if d.seat.Traits().Coursework {
			err = s.noteRepeat(ctx, d)
		}
		return d.entries(), err
	})
}

func urgencyOf(seat *contest.Seat, entrant *contest.Entrant, received time.Time) queue.Priority {
	switch {
	case !seat.Clock(entrant).InTime(received):
		return queue.Practice
	case seat.Traits().Coursework && !seat.Exam:
		return queue.Homework
	}
	return queue.LiveContest
}

// storePractice admits and stores what counts on no board, with its job.
func (s *Service) storePractice(ctx context.Context, d *draft) error {
	if err := s.storeLargeIf(d, func() error { return s.admitPractice(ctx, d.UserID) }); err != nil {
		return err
	}
	return s.db.Tx(ctx, func(ctx context.Context) error {
		if err := s.admitPractice(ctx, d.UserID); err != nil {
			return err
		}
		if err := s.store(ctx, d, queue.Practice); err != nil || d.ContestID != 0 {
			return err
		}
		return s.Archived.Run(ctx, d.Submission)
	})
}

// storeLargeIf stores a draft's large files before any lock is taken. It first tries admitting the draft, so that one who
// is past a limit cannot fill the file store.
func (s *Service) storeLargeIf(d *draft, admit func() error) error {
	if !slices.Contains(large(d.files), true) {
		return nil
	}
	if err := admit(); err != nil {
		return err
	}
	return s.storeLarge(d.files)
}

// store writes an admitted draft, and queues it if a worker decides it.
func (s *Service) store(ctx context.Context, d *draft, urgency queue.Priority) error {
	if err := s.insert(ctx, d.Submission, d.files, d.retry); err != nil {
		return err
	}
	if d.kind.DecidedBy != spec.ByWorker {
		return d.tellDecider(ctx)
	}
	if err := s.keepFresh(ctx, d.ID, d.files); err != nil {
		return err
	}
	return s.queue.Add(ctx, d.Order(Jobs, urgency))
}

func (d *draft) tellDecider(ctx context.Context) error {
	if d.stored == nil {
		return nil
	}
	return d.stored(ctx, d.Submission)
}

// Amend writes what a Decision's Stored has changed of its submission's result, before the ledger records it.
func (s *Service) Amend(ctx context.Context, sent *Submission) error {
	return s.db.Exec(ctx, "UPDATE submissions SET judged_verdict = ?, verdict = ?, score = ? WHERE id = ?",
		int64(sent.JudgedVerdict), int64(sent.JudgedVerdict), int64(sent.JudgedScore), sent.ID)
}

// SetPart corrects whether a stored flag is a Part.
func (s *Service) SetPart(ctx context.Context, id int64, part bool) error {
	return s.db.Exec(ctx, "UPDATE submissions SET is_part = ? WHERE id = ?", part, id)
}

// entries returns what the ledger records of a draft that has been stored.
func (d *draft) entries() []event.Entry {
	return Scored{
		Judgement: event.Judgement{Submission: d.ID, Generation: d.Generation, Verdict: d.JudgedVerdict, Score: d.JudgedScore},
		EntrantID: d.EntrantID, TaskID: d.TaskID, ReceivedAt: d.ReceivedAt.Time, Flag: d.kind.Sends == spec.SendsFlag,
		Repeats: d.Repeats,
	}.Entries()
}

const submissionColumns = `submissions (purpose, user_id, problem_id, contest_id, task_id, entrant_id, language, text,
	address, received_at, retry_key, retry_digest, generation, judged_verdict, verdict, score, time_ms, memory_kb, is_part)`

// row returns the values of submissionColumns for a new submission.
func (s *Submission) row(retry retry) []any {
	return []any{
		string(s.Purpose), s.UserID, s.ProblemID, s.ContestID, s.TaskID, s.EntrantID, s.Language, s.Text, s.Address, s.ReceivedAt,
		retry.key, retry.digest, s.Generation, int64(s.JudgedVerdict), int64(s.JudgedVerdict), int64(s.JudgedScore), 0, 0, s.Part,
	}
}

// Insert stores a run or a reference solution, which nothing limits and no ledger records, and gives it its id.
func (s *Service) Insert(ctx context.Context, submission *Submission, files []File) error {
	return s.insert(ctx, submission, files, retry{})
}

func (s *Service) insert(ctx context.Context, submission *Submission, files []File, retry retry) (err error) {
	row := submission.row(retry)
	submission.ID, err = s.db.Insert(ctx, "INSERT INTO "+submissionColumns+" VALUES (?"+strings.Repeat(", ?", len(row)-1)+")", row...)
	if err != nil {
		return err
	}
	return s.insertFiles(ctx, submission.ID, files)
}

// Delete removes what Insert has stored, with its jobs and judgements.
func (s *Service) Delete(ctx context.Context, ids []int64) error {
	if err := s.queue.Forget(ctx, ids); err != nil {
		return err
	}
	if err := s.db.Exec(ctx, "DELETE FROM submission_files WHERE submission_id IN (?)", ids); err != nil {
		return err
	}
	return s.db.Exec(ctx, "DELETE FROM submissions WHERE id IN (?)", ids)
}
