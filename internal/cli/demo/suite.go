package demo

import (
	"context"
	"embed"
	"math/rand/v2"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/model/job"
	"podium/internal/site"
)

//go:embed suite
var suiteFiles embed.FS

// firstAttempt passes some of the tests.
const firstAttempt = `def count(text):
    words = text.split()
    return {word: words.count(word) for word in words}


def commonest(text, n):
    counts = count(text)
    return sorted(counts, key=counts.get, reverse=True)[:n]
`

// attemptSuite hands in a first attempt or the solution, unless the task is no suite or is done.
func attemptSuite(ctx context.Context, s *site.Site, seat *contest.Seat, task tasklist.Standing, at time.Time) error {
	if !task.Problem.Kind.Traits().TakesFiles() || !task.Problem.Ready || task.Own.Solved || task.Own.Pending > 0 || rand.N(3) > 0 {
		return nil
	}
	source := []byte(firstAttempt)
	if task.Own.Attempts > 0 {
		source, _ = suiteFiles.ReadFile("suite/counting-words/solution/words.py") // It is embedded.
	}
	files := submission.InMemory(job.File{Content: source})
	_, err := s.Submissions.Submit(ctx, seat, submission.Request{Task: task.Label, Files: files, ReceivedAt: at})
	return err
}
