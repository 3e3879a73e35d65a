package rejudge

import (
	"context"

	"podium/internal/core/queue"
	"podium/internal/core/submission"
)

// outdated reports whether a rejudge has results from a revision that judges otherwise than its problem does now.
func (s *Service) outdated(ctx context.Context, rejudgeID int64) (bool, error) {
	var used []struct {
		ContestID  int64 `db:"contest_id"`
		ProblemID  int64 `db:"problem_id"`
		RevisionID int64 `db:"revision_id"`
	}
	err := s.db.Select(ctx, &used, `SELECT DISTINCT s.contest_id, s.problem_id, g.revision_id FROM rejudge_items i
		JOIN `+submission.Rows+` s ON s.id = i.submission_id
		JOIN `+queue.JudgementRows+` g ON g.submission_id = i.submission_id AND g.generation = i.generation
		WHERE i.rejudge_id = ? AND i.verdict <> 0`, rejudgeID)
	if err != nil {
		return false, err
	}
	for _, one := range used {
		target, err := s.contests.ProblemIn(ctx, one.ContestID, one.ProblemID)
		if err != nil {
			return false, err
		}
		if same, err := s.problems.JudgeAlike(ctx, one.RevisionID, target.RevisionID); !same {
			return err == nil, err
		}
	}
	return false, nil
}

// OpenIn returns the ids of the rejudges that could still change a contest's board.
func (s *Service) OpenIn(ctx context.Context, contestID int64) (ids []int64, err error) {
	err = s.db.Select(ctx, &ids, `SELECT r.id FROM rejudges r WHERE r.contest_id IN (0, ?) AND r.state = ? AND EXISTS (
		SELECT 1 FROM rejudge_items i JOIN `+submission.Rows+` s ON s.id = i.submission_id
		WHERE i.rejudge_id = r.id AND s.contest_id = ? AND s.entrant_id <> 0) ORDER BY r.id`, contestID, string(Open), contestID)
	return ids, err
}
