package demo

import (
	"context"

	"podium/internal/cli/sample"
	"podium/internal/core/contest"
	"podium/internal/ctf/challenge"
	"podium/internal/model/spec"
	"podium/internal/people/account"
	"podium/internal/site"
)

// placeLiveChallenge gives the demo's CTF a challenge with an instance for each team, once the site has an engine.
func placeLiveChallenge(ctx context.Context, s *site.Site, host *account.User, contestID int64) error {
	const label = "staff-only"
	seat, err := s.Contests.SeatByID(ctx, contestID, host)
	if err != nil || !s.Instances.HasEngine() || seat.Task(label) != nil {
		return err
	}
	image := sample.Image("")
	files, err := image.Open()
	if err != nil {
		return err
	}
	defer files.Close()
	if image.Build.Context, err = s.Blobs.Put(files); err != nil {
		return err
	}
	draft := challenge.Draft{
		Title: "Staff Only", Tags: []string{"web"},
		Description: "This site runs for your team alone, and has your own flag in it. Press **Start**, and then [look around]({{url}}).",
	}
	draft.Flags, draft.Service = []spec.Secret{{Value: "podium{robots_" + spec.TeamMark + "}"}}, sample.Service()
	draft.Service.Build = image.Build
	_, _, err = s.Challenges.Place(ctx, seat, draft, contest.TaskSettings{Label: label})
	return err
}
