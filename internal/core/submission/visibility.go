package submission

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/standings/board"
)

// visibility is how much of a submission a caller may see.
type visibility struct {
	// seat is nil outside contests.
	seat     *contest.Seat
	jury     bool
	withheld bool
	feedback contest.Feedback
}

// secrets reports whether the caller may read what a checker or a failing judge says of hidden tests.
func (s visibility) secrets() bool { return s.jury && s.feedback == contest.FeedbackFull }

// stage returns how far hidden tests have opened for a caller who is not on the jury. Outside contests they never do.
func (s visibility) stage() spec.Stage {
	if s.seat == nil {
		return 0
	}
	return s.seat.Stage()
}

// visibilityFor says how much of a submission a user may see, or that it is not theirs to know of. Its
// entrant's members see it, or outside a board its author; and the jury, or the problem's editors.
func (s *Service) visibilityFor(ctx context.Context, user *account.User, submission *Submission) (seen visibility, err error) {
	target, err := s.problems.ByID(ctx, submission.ProblemID)
	if err != nil {
		return seen, err
	}
	// Any jury can start the runs of a problem's own solutions, which are not theirs to read.
	own := user.Is(submission.UserID) && submission.Purpose != ForReference
	seen = visibility{jury: target.EditableBy(user), feedback: contest.FeedbackTests}
	if submission.ContestID != 0 {
		if seen.seat, err = s.contests.SeatByID(ctx, submission.ContestID, user); err != nil {
			return seen, err
		}
		seen.jury, seen.feedback = seen.seat.Observes(), seen.seat.FeedbackLevel()
		if submission.Purpose == ForContest {
			own = seen.seat.EntrantID() == submission.EntrantID
		}
	}
	switch {
	case seen.jury:
		seen.feedback = contest.FeedbackFull
	case !own:
		return seen, notFound(submission.ID)
	case seen.seat != nil:
		seen.withheld, err = s.withholds(ctx, seen.seat, submission)
	}
	if seen.seat != nil && seen.feedback == contest.FeedbackFull && !seen.seat.Entrusted(seen.seat.TaskByID(submission.TaskID), target) {
		seen.feedback = contest.FeedbackTests
	}
	return seen, err
}

// problemFor returns a submission's problem as its contest holds it, or outside any as the user may know it.
func (s *Service) problemFor(ctx context.Context, user *account.User, submission *Submission) (*problem.Problem, error) {
	target, err := s.contests.ProblemIn(ctx, submission.ContestID, submission.ProblemID)
	if err == nil && submission.ContestID == 0 && !target.EditableBy(user) {
		target = target.AsLent()
	}
	return target, err
}

// SeatAt returns the user's seat in the contest of a submission that they may see, or nil if it has none.
func (s *Service) SeatAt(ctx context.Context, user *account.User, id int64) (*contest.Seat, error) {
	submission, err := s.ByID(ctx, id)
	if err != nil {
		return nil, err
	}
	seen, err := s.visibilityFor(ctx, user, submission)
	if err != nil {
		return nil, err
	}
	return seen.seat, nil
}

// withholds reports whether the caller must wait for the result of their own submission to a contest.
func (s *Service) withholds(ctx context.Context, seat *contest.Seat, submission *Submission) (withheld bool, err error) {
	if seat.Traits().Sealed {
		err = s.boards.Read(ctx, seat.ID, func(b *board.Board) { withheld = !b.OwnResultsShown() })
	}
	if withheld || err != nil || submission.Purpose != ForContest || seat.Clock(seat.Entrant).InTime(submission.ReceivedAt.Time) {
		return withheld, err
	}
	return s.contests.ClosedTo(ctx, seat.User, submission.ProblemID)
}
