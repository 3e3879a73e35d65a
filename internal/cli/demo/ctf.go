package demo

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"podium/examples"
	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/format/tree"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
)

func init() { acts = append(acts, captureTheFlag) }

func captureTheFlag(ctx context.Context, s *site.Site, host *account.User) (func(context.Context) error, error) {
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules, settings.TeamSize = "demo-ctf", "Demo CTF", event.CTF, 4
	settings.BloodBonus, settings.BloodBonusPercent = []spec.Score{5 * spec.Point, 3 * spec.Point, spec.Point}, true
	settings.Description = "Sign up, enter and open a challenge. Each is worth less as more teams solve it.\n\n" +
		"The other entrants are **simulated**."
	running, err := runningContest(ctx, s, host, settings, func(ctx context.Context, seat *contest.Seat) error {
		return placeChallenges(ctx, s, seat)
	})
	if err != nil {
		return nil, err
	}
	if err := placeLiveChallenge(ctx, s, host, running.ID); err != nil {
		return nil, err
	}
	users, err := simulatedUsers(ctx, s)
	return func(ctx context.Context) error {
		return submitFlag(ctx, s, running.ID, users[rand.N(1+rand.N(len(users)))])
	}, err
}

// placeChallenges syncs the examples, and has the one that they hold back open ten minutes in.
func placeChallenges(ctx context.Context, s *site.Site, seat *contest.Seat) error {
	packed, err := examples.Zip("challenges")
	if err != nil {
		return err
	}
	if _, err := s.Imports.SyncChallenges(ctx, seat, bytes.NewReader(packed), tree.Names{}); err != nil {
		return err
	}
	_, err = s.Contests.UpdateTask(ctx, seat, "second-wave", "", func(settings *contest.TaskSettings) error {
		settings.Held, settings.ReleasesAt = false, new(seat.StartsAt.Add(10*time.Minute))
		return nil
	})
	return err
}

// submitFlag guesses at a task that is open to the user, the earlier ones more often, and is mostly right.
func submitFlag(ctx context.Context, s *site.Site, contestID int64, user *account.User) error {
	seat, err := s.Contests.SeatByID(ctx, contestID, user)
	if err != nil {
		return err
	}
	tasks, err := s.Tasks.List(ctx, seat)
	tasks = slices.DeleteFunc(tasks, func(task tasklist.Standing) bool { return task.Own.Solved || task.Locked })
	if len(tasks) == 0 {
		return err
	}
	task := tasks[rand.N(1+rand.N(len(tasks)))]
	secrets, err := s.Flags.ChallengeOf(ctx, task.Task)
	// Simulated entrants start no containers.
	if secrets == nil || secrets.Service != nil {
		return err
	}
	flag := secrets.Flags[0].Value
	if rand.N(4) == 0 {
		flag = "podium{a_wild_guess}"
	}
	_, err = s.Submissions.Submit(ctx, seat, submission.Request{Task: task.Label, Flag: flag, ReceivedAt: time.Now()})
	return err
}
