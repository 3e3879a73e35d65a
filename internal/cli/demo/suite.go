package demo

import (
	"context"
	"math/rand/v2"
	"time"

	"podium/examples"
	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/model/job"
	"podium/internal/site"
)

// attemptSuite hands in a first attempt or the solution, unless the task is no suite or is done.
func attemptSuite(ctx context.Context, s *site.Site, seat *contest.Seat, task tasklist.Standing, at time.Time) error {
	if !task.Problem.Kind.Traits().TakesFiles() || !task.Problem.Ready || task.Own.Solved || task.Own.Pending > 0 || rand.N(3) > 0 {
		return nil
	}
	file := "first-attempt/words.py"
	if task.Own.Attempts > 0 {
		file = "counting-words/solution/words.py"
	}
	source, _ := examples.Files.ReadFile(file) // It is embedded.
	files := submission.InMemory(job.File{Content: source})
	_, err := s.Submissions.Submit(ctx, seat, submission.Request{Task: task.Label, Files: files, ReceivedAt: at})
	return err
}
