package challenge

import (
	"context"
	"slices"

	"podium/internal/contest"
	"podium/internal/submission"
)

// TeamFlag is a flag that only one entrant can solve a task with.
type TeamFlag struct {
	Task    string `json:"task"`
	Entrant int64  `json:"entrant"`
	Name    string `json:"name"`
	Flag    string `json:"flag"`
}

// TeamFlags lists every entrant's own flags, for the jury to deploy: those of one task, or without a
// label of all.
func (s *Service) TeamFlags(ctx context.Context, seat *contest.Seat, label string) (flags []TeamFlag, err error) {
	tasks := seat.Tasks
	if label != "" {
		task, err := seat.OpenTask(label)
		if err != nil {
			return nil, err
		}
		tasks = []*contest.Task{task}
	}
	entrants, err := s.Contests.AllEntrants(ctx, seat.ID)
	if err != nil {
		return nil, err
	}
	for _, task := range tasks {
		challenge, err := s.Submissions.ChallengeOf(ctx, task)
		if err != nil {
			return nil, err
		}
		if challenge == nil || !slices.ContainsFunc(challenge.Flags, submission.PerTeam) {
			continue
		}
		lock, err := s.Submissions.LockOf(ctx, seat.ID, task, challenge)
		if err != nil {
			return nil, err
		}
		for _, entrant := range entrants {
			for _, flag := range lock.TeamFlags(entrant.ID) {
				flags = append(flags, TeamFlag{task.Label, entrant.ID, entrant.Name, flag})
			}
		}
	}
	return flags, nil
}
