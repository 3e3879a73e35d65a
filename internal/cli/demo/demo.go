// Package demo fills a site with something to look at: sample problems, and a running contest whose
// simulated entrants send real programs through the real judge. It uses the services as any caller
// does, and has no rules of its own.
package demo

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"podium/examples"
	"podium/internal/core/contest"
	"podium/internal/core/enrolment"
	"podium/internal/core/problem"
	"podium/internal/people/account"
	"podium/internal/site"
	"podium/internal/standings/score"
	"podium/internal/text/fault"
)

// act sets up one part of the demo, or finds it from an earlier start. It returns the step that
// its simulated entrants take now and then, or nil if they take none.
type act func(ctx context.Context, s *site.Site, host *account.User) (step func(context.Context) error, err error)

var acts []act

// Show is a demo that has been set up.
type Show struct{ steps []func(context.Context) error }

// Prepare sets the demo up. Its accounts have no password, so nobody can sign in as them.
func Prepare(ctx context.Context, s *site.Site) (*Show, error) {
	host, err := simulatedUser(ctx, s, "demo-host", "Demo host (simulated)", account.Staff)
	if err != nil {
		return nil, err
	}
	show := &Show{}
	for _, prepare := range acts {
		step, err := prepare(ctx, s, host)
		if err != nil {
			return nil, fmt.Errorf("setting up the demo: %w", err)
		}
		if step != nil {
			show.steps = append(show.steps, step)
		}
	}
	return show, nil
}

// Run has the simulated entrants play until ctx ends.
func (s *Show) Run(ctx context.Context) error {
	var players sync.WaitGroup
	for _, step := range s.steps {
		players.Go(func() {
			// They start briskly, so that there is soon a board to look at, and then slow down.
			for pause := 500 * time.Millisecond; ctx.Err() == nil; pause = min(pause+pause/12, 20*time.Second) {
				// A refusal, such as a paused contest's, is part of the show.
				if err := step(ctx); err != nil && fault.As(err) == nil && ctx.Err() == nil {
					slog.Warn("a simulated entrant could not submit", "error", err)
				}
				select {
				case <-ctx.Done():
				case <-time.After(pause/2 + rand.N(pause)):
				}
			}
		})
	}
	players.Wait()
	return nil
}

func simulatedUser(ctx context.Context, s *site.Site, userName, displayName string, role account.Role) (*account.User, error) {
	user, err := s.Accounts.ByName(ctx, userName)
	if fault.Is(err, fault.KindNotFound) {
		return s.Accounts.Create(ctx, account.NewUser{Name: userName, DisplayName: displayName, Role: role})
	}
	if err == nil && user.PasswordHash != "" {
		return nil, fault.Conflict("name_taken", "The demo needs the user name %s, which a person has. Start it with another --data folder.",
			userName)
	}
	return user, err
}

var teamNames = []string{
	"Off by One",
	"Null Pointers",
	"Greedy Geese",
	"Binary Searchers",
	"Stack Smashers",
	"Lazy Propagation",
	"动态规划",
	"Dangling Else",
	"Heap Sheep",
	"Two Pointers",
	"Mod Squad",
	"Tail Callers",
	"Big Oh No",
	"Race Condition",
	"最短路",
	"Loop Invariant",
	"Sparse Table",
	"Bit Flippers",
}

// simulatedUsers returns the accounts that play.
func simulatedUsers(ctx context.Context, s *site.Site) (users []*account.User, err error) {
	users = make([]*account.User, len(teamNames))
	for i, team := range teamNames {
		if users[i], err = simulatedUser(ctx, s, fmt.Sprintf("simulated-%02d", i+1), team, account.Member); err != nil {
			return nil, err
		}
	}
	return users, nil
}

// runningContest returns the first contest of a series that has not ended, creating it with the
// simulated users entered if need be. It calls furnish for a new one, in the same transaction.
func runningContest(ctx context.Context, s *site.Site, host *account.User, settings contest.Settings,
	furnish func(context.Context, *contest.Seat) error,
) (running *contest.Contest, err error) {
	for round, stem := 2, settings.Slug; ; round++ {
		running, err = s.Contests.BySlug(ctx, settings.Slug)
		if fault.Is(err, fault.KindNotFound) {
			break
		} else if err != nil || (running.Phase() != score.Ended && running.Jury[host.ID] != "") {
			return running, err
		}
		settings.Slug = fmt.Sprintf("%s-%d", stem, round)
	}
	settings.Visibility = contest.Public
	settings.StartsAt = time.Now().Truncate(time.Minute)
	settings.EndsAt = settings.StartsAt.Add(5 * time.Hour)
	err = s.DB.Tx(ctx, func(ctx context.Context) error {
		if running, err = s.Contests.Create(ctx, host, settings); err != nil {
			return err
		}
		seat := &contest.Seat{Contest: running, User: host}
		users, err := simulatedUsers(ctx, s)
		if err != nil {
			return err
		}
		registrations := make([]enrolment.Registration, len(users))
		for i, user := range users {
			registrations[i] = enrolment.Registration{Profile: contest.Profile{Organization: "Simulated entrant"}, Members: []*account.User{user}}
		}
		if _, err := s.Enrolment.Register(ctx, seat, registrations...); err != nil {
			return err
		}
		return furnish(ctx, seat)
	})
	return running, err
}

// importExample imports a folder of the examples, as tasks of the seat's contest if there is a seat.
func importExample(ctx context.Context, s *site.Site, by *account.User, seat *contest.Seat, folder string) ([]*problem.Problem, error) {
	files, err := fs.Sub(examples.Files, folder)
	if err != nil {
		return nil, err
	}
	return s.Imports.ImportProblemsFS(ctx, by, seat, files)
}
