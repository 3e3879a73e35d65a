package submission

import (
	"context"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/score"
	"podium/internal/store/db"
	"podium/internal/text/fault"
)

// Request is what someone sends to a contest.
type Request struct {
	Task     string
	Language string
	Files    []File
	Flag     string
	// Charset is the encoding of the names in a zip of outputs that does not say it.
	Charset string `json:"-"`
	// Practice keeps the submission off the board. It is for the jury, and for all after the end.
	Practice bool

	// RetryKey, if set, makes a repeat of the request return the first submission.
	RetryKey string
	Address  string
	// ReceivedAt is when the whole request had been read. It alone decides what is in time.
	ReceivedAt time.Time
}

// draft is a submission on its way into the database.
type draft struct {
	*Submission
	// seat and task are nil outside contests.
	seat  *contest.Seat
	task  *contest.Task
	retry retry
	// standIn is the teacher who hands it in for its author, or nil.
	standIn *account.User

	// The rest is set once its content has been checked.
	kind  spec.KindTraits
	files []File
	// stored is that of its Decision, if any.
	stored func(context.Context, *Submission) error
}

// Submit stores a submission to a contest, and returns once it is on disk. One that comes after the
// end is stored and judged too, but does not score, and its result is withheld while its problem is closed.
func (s *Service) Submit(ctx context.Context, seat *contest.Seat, request Request) (*Submission, error) {
	retry, err := newRetry(seat.User.ID, request, seat.ID)
	if err != nil {
		return nil, err
	}
	return s.once(ctx, retry, func() (*Submission, error) {
		if err := seat.RefuseIfBanned(); err != nil {
			return nil, err
		}
		task, target, err := s.tasks.Open(ctx, seat, request.Task)
		if err != nil {
			return nil, err
		}
		d := &draft{Submission: newSubmission(seat.User, target, request), seat: seat, task: task, retry: retry}
		d.ContestID, d.TaskID = seat.ID, task.ID
		if d.Purpose, err = purposeOf(seat, task, request.Practice, d.ReceivedAt.Time); err != nil {
			return nil, err
		}
		if d.Purpose == ForPractice {
			if err := s.admitAfterEnd(ctx, seat, task); err != nil {
				return nil, err
			}
		}
		if err := s.takeContent(ctx, d, target, request); err != nil {
			return nil, err
		}
		switch {
		case d.Purpose == ForPractice:
			return d.Submission, s.storePractice(ctx, d)
		case d.kind.Sends == spec.SendsFlag:
			return d.Submission, s.storeInBatch(ctx, d)
		}
		return d.Submission, s.storeOnBoard(ctx, d)
	})
}

// SubmitToProblem stores a submission outside any contest. The request's Task and Practice play no
// part. Whether the user may read the problem is the caller's business.
func (s *Service) SubmitToProblem(ctx context.Context, user *account.User, target *problem.Problem, request Request) (*Submission, error) {
	retry, err := newRetry(user.ID, request, "problem", target.ID)
	if err != nil {
		return nil, err
	}
	return s.once(ctx, retry, func() (*Submission, error) {
		if err := s.contests.RefuseIfClosed(ctx, user, target.ID); err != nil {
			return nil, err
		}
		d := &draft{Submission: newSubmission(user, target, request), retry: retry}
		d.Purpose = ForPractice
		if err := s.takeContent(ctx, d, target, request); err != nil {
			return nil, err
		}
		return d.Submission, s.storePractice(ctx, d)
	})
}

func newSubmission(user *account.User, target *problem.Problem, request Request) *Submission {
	return &Submission{UserID: user.ID, ProblemID: target.ID, Address: request.Address, ReceivedAt: db.At(request.ReceivedAt), Generation: 1}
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

// admitAfterEnd refuses practice and runs at a closed problem, to all but the contest's jury.
func (s *Service) admitAfterEnd(ctx context.Context, seat *contest.Seat, task *contest.Task) error {
	if seat.Observes() {
		return nil
	}
	return s.contests.RefuseIfClosed(ctx, seat.User, task.ProblemID)
}

// AdmitPractice refuses a task of an ended contest that would take no practice from the caller now.
func (s *Service) AdmitPractice(ctx context.Context, seat *contest.Seat, task *contest.Task) error {
	if err := s.admitAfterEnd(ctx, seat, task); err != nil {
		return err
	}
	target, err := s.contests.ProblemOf(ctx, task)
	if err != nil || target.Kind.Traits().TakesFlag() {
		return err
	}
	revision, err := s.problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	return checkPractice(revision)
}

// AdmitRun refuses a run on a task at a time when the caller could neither submit to it nor practise.
func (s *Service) AdmitRun(ctx context.Context, seat *contest.Seat, task *contest.Task, received time.Time) error {
	if err := seat.RefuseIfBanned(); err != nil {
		return err
	}
	wantsPractice := seat.Entrant == nil && seat.Phase() == score.Ended
	if _, err := purposeOf(seat, task, wantsPractice, received); err != nil {
		return err
	}
	if seat.Clock(seat.Entrant).InTime(received) {
		return nil
	}
	return s.admitAfterEnd(ctx, seat, task)
}
