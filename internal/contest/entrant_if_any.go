package contest

import (
	"context"

	"podium/internal/fault"
)

// EntrantIfAny is Entrant for an id that may be 0 or that of a removed entrant, which give nil.
func (s *Service) EntrantIfAny(ctx context.Context, contestID, id int64) (entrant *Entrant, err error) {
	if id != 0 {
		if entrant, err = s.Entrant(ctx, contestID, id); fault.Is(err, fault.KindNotFound) {
			return nil, nil
		}
	}
	return entrant, err
}
