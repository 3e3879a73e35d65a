package archive

import (
	"context"

	"podium/internal/core/submission"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/store/db"
)

// JudgeErrors tells a problem's editors of its submissions in the archive that the judge has failed at.
// They are told until those have been rejudged.
type JudgeErrors struct {
	ProblemID int64  `json:"-" db:"problem_id"`
	Problem   string `json:"problem" db:"-"`
	Title     string `json:"title" db:"-"`
	Count     int    `json:"count" db:"failed"`
	Latest    int64  `json:"submission" db:"latest" doc:"The id of the latest."`
}

func (s *Service) noteJudgeError(ctx context.Context, submissionID int64) error {
	s.judgeErrors.Forget(ctx, "")
	_, err := s.db.InsertNewRows(ctx, "archive_errors (submission_id)", [][]any{{submissionID}})
	return err
}

// FollowRejudge follows a rejudge that has been closed, which may have mended judge errors.
func (s *Service) FollowRejudge(ctx context.Context, _ []int64) error {
	s.judgeErrors.Forget(ctx, "")
	return nil
}

// JudgeErrorsFor returns those of the problems that a user may edit, the latest first and usually without a query.
func (s *Service) JudgeErrorsFor(ctx context.Context, user *account.User) (own []JudgeErrors, err error) {
	if !user.IsStaff() {
		return nil, nil
	}
	all, err := s.judgeErrors.Get(ctx, "", func(ctx context.Context) (all []JudgeErrors, err error) {
		err = s.db.Select(ctx, &all, `SELECT s.problem_id, COUNT(*) AS failed, MAX(s.id) AS latest FROM `+submission.Rows+` s
			WHERE s.id IN (SELECT submission_id FROM archive_errors) AND s.verdict = ? AND `+db.Unindexed("s.contest_id")+` = 0
			GROUP BY s.problem_id ORDER BY latest DESC`, int64(spec.SystemError))
		return all, err
	})
	if err != nil {
		return nil, err
	}
	for _, failed := range all {
		target, err := s.problems.ByID(ctx, failed.ProblemID)
		if err != nil {
			return nil, err
		}
		if target.EditableBy(user) {
			failed.Problem, failed.Title = target.Slug, target.Title
			own = append(own, failed)
		}
	}
	return own, nil
}
