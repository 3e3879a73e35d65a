package submission

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/core/problem"
)

// ForgetContest deletes all that was sent to a contest that is being deleted.
func (s *Service) ForgetContest(ctx context.Context, gone *contest.Contest) error {
	return s.forget(ctx, "contest_id = ?", gone.ID)
}

// ForgetProblem deletes all that was sent to a problem that is being deleted. No board has any of it, since
// a task with submissions cannot be removed.
func (s *Service) ForgetProblem(ctx context.Context, gone *problem.Problem) error {
	return s.forget(ctx, "problem_id = ? AND "+offBoard, gone.ID)
}

func (s *Service) forget(ctx context.Context, where string, id int64) error {
	var all []int64
	if err := s.db.Select(ctx, &all, "SELECT id FROM submissions WHERE "+where, id); err != nil {
		return err
	}
	for ids := range slices.Chunk(all, 400) {
		if err := s.Deleting.Run(ctx, ids); err != nil {
			return err
		}
		if err := s.Delete(ctx, ids); err != nil {
			return err
		}
	}
	return nil
}

// FilesInUse names each stored file that a submission refers to.
func (s *Service) FilesInUse(ctx context.Context, keep func(hash string)) error {
	var hashes []string
	err := s.db.Select(ctx, &hashes, "SELECT DISTINCT blob_hash FROM submission_files WHERE blob_hash <> ''")
	for _, hash := range hashes {
		keep(hash)
	}
	return err
}
