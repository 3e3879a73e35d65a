package results

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/standings/board"
)

// Ceremony is the script of a resolver, with the medals that it ends in.
type Ceremony struct {
	*board.Reveal
	// Medals is empty for a group, whose ranks are its own.
	Medals map[int64]Medal `json:"medals" doc:"By entrant."`
}

// Ceremony returns the ceremony of a group, or of everyone. It holds the true results, so it is for
// the jury.
func (s *Service) Ceremony(ctx context.Context, host *contest.Contest, group string) (Ceremony, error) {
	ceremony := Ceremony{Medals: map[int64]Medal{}}
	if err := s.boards.Read(ctx, host.ID, func(b *board.Board) { ceremony.Reveal = b.Reveal(group) }); err != nil {
		return ceremony, err
	}
	for _, step := range ceremony.Steps {
		if medal := MedalOf(host.Medals, step.Row); step.Settled && medal != "" && group == "" {
			ceremony.Medals[step.Entrant] = medal
		}
	}
	return ceremony, nil
}
