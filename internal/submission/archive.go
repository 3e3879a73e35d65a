package submission

import (
	"context"
	"slices"

	"podium/internal/account"
	"podium/internal/db"
	"podium/internal/fault"
	"podium/internal/problem"
	"podium/internal/spec"
)

// SubmitToProblem stores a submission outside any contest. The request's Task and Practice play no
// part. Unless it repeats one that is stored, it is refused if admit says so.
func (s *Service) SubmitToProblem(ctx context.Context, user *account.User, target *problem.Problem, request Request, admit func() error) (*Submission, error) {
	retry, err := newRetry(user.ID, request.RetryKey, []any{"problem", target.ID, request})
	if err != nil {
		return nil, err
	}
	return s.once(ctx, retry, func() (*Submission, error) {
		if err := admit(); err != nil {
			return nil, err
		}
		draft := &Submission{
			Purpose: ForPractice, UserID: user.ID, ProblemID: target.ID, Address: request.Address, ReceivedAt: db.At(request.ReceivedAt), Generation: 1,
		}
		switch {
		case target.Kind == spec.Flag:
			err = s.checkCommonFlag(ctx, target, &request, draft)
		case request.Flag != "":
			err = fault.Invalid("program_expected", "This problem takes a program, not a flag.")
		default:
			err = s.checkPractice(ctx, target, nil, &request)
			draft.Language = request.Language
		}
		if err != nil {
			return nil, err
		}
		return draft, s.storePractice(ctx, draft, request.Files, retry)
	})
}

// checkPractice is checkCode that also refuses what would wait for ever: nothing says that anyone will
// finish the problem. A time limit that is being derived comes by itself, so that is worth the wait.
func (s *Service) checkPractice(ctx context.Context, target *problem.Problem, allowed []string, request *Request) error {
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	switch {
	case err != nil:
		return err
	case revision.Unfinished() == nil:
		return s.checkCode(ctx, target.ID, allowed, request)
	case len(revision.Tests) == 0:
		return fault.Conflict("not_ready", "This problem has no tests, so nothing can be judged.")
	}
	return fault.Conflict("not_ready", "The setter has not finished this problem, so nothing can be judged.")
}

// OwnOutsideContests returns a user's latest submissions to a problem outside any contest.
func (s *Service) OwnOutsideContests(ctx context.Context, user *account.User, problemID int64, count int) ([]View, error) {
	var found []*Submission
	err := s.DB.Select(ctx, &found, selectSubmissions+"WHERE "+offBoard+" AND s.user_id = ? AND s.problem_id + 0 = ? AND s.contest_id + 0 = 0 AND s.purpose = ? ORDER BY s.id DESC LIMIT ?",
		user.ID, problemID, string(ForPractice), count)
	views := make([]View, len(found))
	for i := 0; i < len(found) && err == nil; i++ {
		views[i], err = s.View(ctx, user, found[i])
	}
	return views, err
}

// checkCommonFlag is checkFlag outside contests, where there is no team to have a flag of its own.
func (s *Service) checkCommonFlag(ctx context.Context, target *problem.Problem, request *Request, draft *Submission) error {
	if len(request.Files) > 0 {
		return fault.Invalid("flag_expected", "This problem takes a flag, not a program.")
	}
	revision, err := s.Problems.Revision(ctx, target.RevisionID)
	if err != nil {
		return err
	}
	lock := Lock{flags: slices.DeleteFunc(slices.Clone(revision.Challenge.Flags), PerTeam)}
	if len(lock.flags) == 0 {
		return fault.Conflict("team_flags_only", "Each team has its own flag for this challenge, so it can only be solved in a contest.")
	}
	if draft.Text, err = readFlag(request.Flag); err != nil {
		return err
	}
	draft.Generation = 0
	draft.JudgedVerdict, draft.JudgedScore = flagResult(lock.opens(draft.Text, 0))
	return nil
}
