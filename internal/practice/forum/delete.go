package forum

import (
	"context"
	"slices"

	"podium/internal/core/problem"
	"podium/internal/people/inbox"
	"podium/internal/teaching/course"
)

// ForgetProblem deletes the board of a problem that is being deleted.
func (s *Service) ForgetProblem(ctx context.Context, gone *problem.Problem) error {
	return s.deleteBoard(ctx, Place{ProblemID: gone.ID})
}

// ForgetCourse deletes the board of a course that is being deleted.
func (s *Service) ForgetCourse(ctx context.Context, gone *course.Course) error {
	return s.deleteBoard(ctx, Place{CourseID: gone.ID})
}

func (s *Service) deleteBoard(ctx context.Context, place Place) error {
	var threads []int64
	err := s.db.Select(ctx, &threads, "SELECT id FROM threads WHERE course_id = ? AND problem_id = ?"+s.db.ForUpdate(), place.CourseID,
		place.ProblemID)
	for i := 0; i < len(threads) && err == nil; i++ {
		err = s.deleteThread(ctx, threads[i])
	}
	return err
}

func (s *Service) deleteThread(ctx context.Context, id int64) error {
	var posts []int64
	if err := s.db.Select(ctx, &posts, "SELECT id FROM posts WHERE thread_id = ?", id); err != nil {
		return err
	}
	for ids := range slices.Chunk(posts, 400) {
		if err := s.Deleting.Run(ctx, ids); err != nil {
			return err
		}
	}
	if err := s.inbox.Withdraw(ctx, inbox.QuestionAsked, id); err != nil {
		return err
	}
	if err := s.tellFollowers(ctx, id); err != nil {
		return err
	}
	return s.db.ExecEach(ctx, []string{
		"DELETE FROM post_reports WHERE post_id IN (SELECT id FROM posts WHERE thread_id = ?)", "DELETE FROM posts WHERE thread_id = ?",
		"DELETE FROM thread_followers WHERE thread_id = ?", "DELETE FROM threads WHERE id = ?",
	}, id)
}
