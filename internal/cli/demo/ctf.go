package demo

import (
	"context"
	_ "embed"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"podium/internal/core/contest"
	"podium/internal/core/submission"
	"podium/internal/core/tasklist"
	"podium/internal/ctf/challenge"
	"podium/internal/model/event"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/text/name"
)

func init() { acts = append(acts, captureTheFlag) }

//go:embed challenges.yml
var challengesFile []byte

// sampleChallenge is one entry of challengesFile.
type sampleChallenge struct {
	Title, Description, Answer, Requires, File, Content string
	Tags                                                []string
	Attempts                                            int
	// Minutes is how long after the start it opens.
	Minutes int
	Hints   []struct {
		Title, Markdown string
		Cost            float64
	}
}

func captureTheFlag(ctx context.Context, s *site.Site, host *account.User) (func(context.Context) error, error) {
	settings := contest.DefaultSettings()
	settings.Slug, settings.Title, settings.Rules, settings.TeamSize = "demo-ctf", "Demo CTF", event.CTF, 4
	settings.BloodBonus, settings.BloodBonusPercent = []spec.Score{5 * spec.Point, 3 * spec.Point, spec.Point}, true
	settings.Description = "Sign up, enter and open a challenge. Each is worth less as more teams solve it.\n\n" +
		"The other entrants are **simulated**."
	running, err := runningContest(ctx, s, host, settings, func(ctx context.Context, seat *contest.Seat) error {
		var samples []sampleChallenge
		if err := yaml.Unmarshal(challengesFile, &samples); err != nil {
			return err
		}
		for _, sample := range samples {
			if err := sample.place(ctx, s, seat); err != nil {
				return err
			}
		}
		return nil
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

func (c sampleChallenge) place(ctx context.Context, s *site.Site, seat *contest.Seat) error {
	draft := challenge.Draft{Title: c.Title, Description: c.Description, Tags: c.Tags}
	draft.Flags = []spec.Secret{{Value: "podium{" + c.Answer + "}", IgnoreCase: true}}
	for _, hint := range c.Hints {
		draft.Hints = append(draft.Hints, spec.Hint{Title: hint.Title, Markdown: hint.Markdown, Cost: spec.RoundScore(hint.Cost)})
	}
	settings := contest.TaskSettings{Label: name.Slug(c.Title), Attempts: c.Attempts, Requires: strings.Fields(name.Slug(c.Requires))}
	if c.Minutes > 0 {
		settings.ReleasesAt = new(seat.StartsAt.Add(time.Duration(c.Minutes) * time.Minute))
	}
	created, _, err := s.Challenges.Place(ctx, seat, draft, settings)
	if err == nil && c.File != "" {
		_, err = s.Challenges.Attach(ctx, created, c.File, strings.NewReader(c.Content))
	}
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
