package submission

import (
	"context"
	"time"

	"podium/internal/contest"
	"podium/internal/db"
	"podium/internal/event"
	"podium/internal/fault"
	"podium/internal/job"
	"podium/internal/score"
	"podium/internal/spec"
)

// Request is what someone sends to a contest.
type Request struct {
	Task     string
	Language string
	Files    []job.File
	Flag     string `json:",omitempty"`
	// Practice keeps the submission off the board. It is for the jury, and for all after the end.
	Practice bool

	// RetryKey, if set, makes a repeat of the request return the first submission.
	RetryKey string `json:"-"`
	Address  string `json:"-"`
	// ReceivedAt is when the whole request had been read. It alone decides what is in time.
	ReceivedAt time.Time `json:"-"`

	// lock is set by draft for a flag.
	lock Lock
	// byHand is set by draft for what no worker judges.
	byHand bool
}

// Submit stores a submission to a contest, and returns once it is on disk. One that comes after the
// end is stored and judged too, but does not score, and its result is withheld while its problem is closed.
func (s *Service) Submit(ctx context.Context, seat *contest.Seat, request Request) (*Submission, error) {
	retry, err := newRetry(seat.User.ID, request.RetryKey, []any{seat.ID, request})
	if err != nil {
		return nil, err
	}
	return s.once(ctx, retry, func() (*Submission, error) {
		submission, err := s.draft(ctx, seat, &request)
		if err != nil {
			return nil, err
		}
		if submission.Purpose == ForPractice {
			return submission, s.storePractice(ctx, submission, request.Files, retry)
		}
		if request.Flag != "" {
			return submission, s.submitFlag(ctx, &sentFlag{Submission: submission, seat: seat, lock: request.lock, retry: retry})
		}
		return submission, s.Ledger.Write(ctx, seat.ID, func(ctx context.Context) ([]event.Entry, error) {
			entrant, err := s.admitOne(ctx, seat, submission, retry)
			if err != nil {
				return nil, err
			}
			if err := s.insert(ctx, submission, request.Files, retry); err != nil {
				return nil, err
			}
			entries := []event.Entry{event.Submit(submission.ReceivedAt.Time, submission.ID, entrant.ID, submission.TaskID)}
			if request.byHand {
				return entries, nil
			}
			s.keepFiles(ctx, submission.ID, request.Files)
			return entries, s.enqueue(ctx, submission, submission.Generation, urgencyOf(seat, entrant, submission.ReceivedAt.Time))
		})
	})
}

// draft makes the checks that need no lock, and returns the submission that would be stored. A flag
// has its verdict already.
func (s *Service) draft(ctx context.Context, seat *contest.Seat, request *Request) (*Submission, error) {
	received := db.At(request.ReceivedAt)
	if seat.Entrant != nil {
		if err := seat.Entrant.RefuseIfBanned(); err != nil {
			return nil, err
		}
	}
	task, err := s.unlockedTask(ctx, seat, request.Task)
	if err != nil {
		return nil, err
	}
	purpose, err := purposeOf(seat, task, request.Practice, received.Time)
	if purpose == ForPractice {
		err = s.admitAfterEnd(ctx, seat, task)
	}
	if err != nil {
		return nil, err
	}
	submission := &Submission{
		Purpose: purpose, UserID: seat.User.ID, ProblemID: task.ProblemID, ContestID: seat.ID, TaskID: task.ID,
		Address: request.Address, ReceivedAt: received, Generation: 1,
	}
	switch challenge, err := s.ChallengeOf(ctx, task); {
	case err != nil:
		return nil, err
	case challenge != nil:
		return submission, s.checkFlag(ctx, seat, task, challenge, request, submission)
	case request.Flag != "":
		return nil, fault.Invalid("program_expected", "Task %s takes a program, not a flag.", task.Label)
	}
	err = s.checkWork(ctx, seat, submission, request)
	submission.Language = request.Language
	return submission, err
}

// purposeOf says whether a submission would count, or why it cannot be taken at that time.
func purposeOf(seat *contest.Seat, task *contest.Task, wantsPractice bool, received time.Time) (Purpose, error) {
	phase := seat.Clock(seat.Entrant).Phase(received)
	switch {
	case seat.Judges() && (wantsPractice || seat.Entrant == nil):
		return ForPractice, nil
	case wantsPractice && (phase != score.Ended || seat.Phase() != score.Ended):
		return "", fault.Conflict("not_ended", "Practice opens when the contest has ended.")
	case wantsPractice:
		return ForPractice, nil
	case seat.Entrant == nil:
		return "", contest.ErrNotEntered
	case !seat.Released(task, received) || task.Withdrawn != "":
		return "", fault.Conflict("task_closed", "Task %s is not open for submissions.", task.Label)
	case phase == score.Paused:
		return "", fault.Conflict("contest_paused", "The contest is paused. Submit again when it resumes.")
	case task.SubmittingStopped:
		return "", fault.Conflict("submitting_stopped", "The jury has stopped submissions to task %s.", task.Label)
	}
	return ForContest, nil
}

func (s *Service) storePractice(ctx context.Context, submission *Submission, files []job.File, retry retry) error {
	return s.DB.Tx(ctx, func(ctx context.Context) error {
		if err := s.admitPractice(ctx, submission.UserID); err != nil {
			return err
		}
		if err := s.insert(ctx, submission, files, retry); err != nil || submission.JudgedVerdict != spec.Unjudged {
			return err
		}
		return s.enqueue(ctx, submission, submission.Generation, practice)
	})
}
