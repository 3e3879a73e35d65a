package challenge

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/ctf/flagcheck"
)

// TeamFlag is a flag that only one entrant can solve a task with.
type TeamFlag struct {
	Task    string `json:"task"`
	Entrant int64  `json:"entrant"`
	Name    string `json:"name"`
	Flag    string `json:"flag"`
}

// TeamFlags lists every entrant's own flags, for the jury to deploy: those of one task, or without a
// label of all. A borrowed task has none to show.
func (s *Service) TeamFlags(ctx context.Context, seat *contest.Seat, label string) (flags []TeamFlag, err error) {
	tasks := seat.Tasks
	if label != "" {
		task, err := seat.OpenTask(label)
		if err != nil {
			return nil, err
		}
		tasks = []*contest.Task{task}
	}
	entrants, err := s.contests.AllEntrants(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		placed, err := s.contests.ProblemOf(ctx, task)
		if err != nil {
			return nil, err
		} else if !seat.Entrusted(task, placed) {
			continue
		}
		challenge, err := s.flags.ChallengeOf(ctx, task)
		if err != nil {
			return nil, err
		}
		if challenge == nil || !slices.ContainsFunc(challenge.Flags, flagcheck.PerTeam) {
			continue
		}
		matcher, err := s.flags.MatcherOf(ctx, seat.ID, task, challenge)
		if err != nil {
			return nil, err
		}
		for _, entrant := range entrants {
			for _, flag := range matcher.TeamFlags(entrant.ID) {
				flags = append(flags, TeamFlag{task.Label, entrant.ID, entrant.Name, flag})
			}
		}
	}
	return flags, nil
}
