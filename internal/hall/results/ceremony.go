package results

import (
	"context"
	"slices"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
	"podium/internal/text/fault"
)

// Ceremony is the script of a resolver, with the medals that it ends in.
type Ceremony struct {
	*board.Reveal
	// Medals is empty for a group, whose ranks are its own.
	Medals map[int64]Medal `json:"medals" doc:"By entrant."`
	// Provisional ceremonies have no medals.
	Provisional bool `json:"provisional,omitempty" doc:"It was forced while it could crown nobody."`
}

// Ceremony returns the ceremony of a group, or of everyone. It holds the true results, so it is for
// the jury. While it cannot name a champion it is held up, and by force it is shown without awards.
func (s *Service) Ceremony(ctx context.Context, host *contest.Contest, group string, force bool) (Ceremony, error) {
	ceremony := Ceremony{Medals: map[int64]Medal{}}
	var unsettled int
	if err := s.boards.Read(ctx, host.ID, func(b *board.Board) { ceremony.Reveal, unsettled = b.Reveal(group), b.Unsettled() }); err != nil {
		return ceremony, err
	}
	rejudges, err := s.rejudges.OpenIn(ctx, host.ID)
	if err != nil {
		return ceremony, err
	}
	if doubt := ceremony.doubt(unsettled, rejudges); doubt != nil {
		ceremony.Provisional = true
		if force {
			doubt = nil
		}
		return ceremony, doubt
	}
	for _, step := range ceremony.Steps {
		if medal := MedalOf(host.Medals, step.Row); step.Settled && medal != "" && group == "" {
			ceremony.Medals[step.Entrant] = medal
		}
	}
	return ceremony, nil
}

// doubt says why the ceremony can crown nobody, if it cannot.
func (c Ceremony) doubt(unsettled int, openRejudges []int64) error {
	wins := func(step board.RevealStep) bool { return MedalOf(contest.Medals{Gold: 1}, step.Row) != "" }
	switch {
	case unsettled > 0:
		return fault.HeldUp(fault.Force, "unsettled_submissions",
			"The ceremony could crown the wrong entrant while submissions are unjudged or SE (%d). Wait for the judge, or rule on them.", unsettled)
	case len(openRejudges) > 0:
		return fault.HeldUp(fault.Force, "open_rejudge",
			"The ceremony could crown the wrong entrant while rejudge %d is open. Apply or discard it first.", openRejudges[0])
	case !slices.ContainsFunc(c.Steps, wins):
		return fault.HeldUp(fault.Force, "nothing_solved", "Nobody has solved or scored anything, so there is no champion.")
	}
	return nil
}
