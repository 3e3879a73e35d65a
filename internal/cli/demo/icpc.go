package demo

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/judge/judge"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
)

func init() { acts = append(acts, programmingContest) }

func programmingContest(ctx context.Context, s *site.Site, host *account.User) (func(context.Context) error, error) {
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules = "demo", "Demo contest", event.ICPC
	settings.Description = "Sign up, enter and submit: your row moves on the board as the verdict comes.\n\n" +
		"The other entrants are **simulated**. They send real programs through the real judge."
	running, err := runningContest(ctx, s, host, settings, func(ctx context.Context, seat *contest.Seat) error {
		_, err := importExample(ctx, s, host, seat, "problems")
		return err
	})
	if err != nil {
		return nil, err
	}
	users, err := simulatedUsers(ctx, s)
	return func(ctx context.Context) error {
		return submitProgram(ctx, s, running.ID, users[rand.N(len(users))], time.Now())
	}, err
}

// submitProgram sends one of a problem's own solutions, right or wrong, for one of the easiest
// tasks that the user has not solved.
func submitProgram(ctx context.Context, s *site.Site, contestID int64, user *account.User, at time.Time) error {
	// A person's submission never waits behind more than one simulated one.
	if backlog, err := s.Queue.Backlog(ctx); err != nil || backlog.Jobs > 0 {
		return err
	}
	seat, err := s.Contests.SeatByID(ctx, contestID, user)
	if err != nil {
		return err
	}
	tasks, err := s.Tasks.List(ctx, seat)
	tasks = slices.DeleteFunc(tasks, func(task tasklist.Standing) bool {
		return task.Own.Solved || len(task.Problem.Solutions) == 0 || !task.Problem.Kind.Traits().TakesProgram()
	})
	if len(tasks) == 0 {
		return err
	}
	task := tasks[rand.N(min(2, len(tasks)))]
	solution := task.Problem.Solutions[rand.N(len(task.Problem.Solutions))]
	work, err := judge.SolutionJob(spec.Revision{}, solution, s.Blobs)
	if err != nil {
		return err
	}
	_, err = s.Submissions.Submit(ctx, seat, submission.Request{
		Task: task.Label, Language: judge.Detect(s.Queue.Catalog(), work.Files), Files: submission.InMemory(work.Files...), ReceivedAt: at,
	})
	return err
}
