package enrolment

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/text/name"
)

// groupsOf returns the groups that entrants are in. Each has a board, so Junior and junior must be one.
func groupsOf(entrants []*contest.Entrant) name.Spellings {
	groups := name.Spellings{}
	for _, entrant := range entrants {
		spell(groups, entrant.Groups)
	}
	return groups
}

func spell(known name.Spellings, groups []string) (spelt []string) {
	for _, group := range groups {
		spelt = append(spelt, known.Of(group))
	}
	return spelt
}

// respellGroups writes the groups that the jury has typed for an entrant as the other entrants have them.
func (s *Service) respellGroups(ctx context.Context, entrant *contest.Entrant) error {
	all, err := s.contests.AllEntrants(ctx, entrant.ContestID)
	others := slices.DeleteFunc(all, func(other *contest.Entrant) bool { return other.ID == entrant.ID })
	entrant.Groups = spell(groupsOf(others), entrant.Groups)
	return err
}
