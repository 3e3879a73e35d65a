package webhook

import (
	"context"

	"podium/internal/store/personal"
)

// Personal empties the messages that name an erased person's entrants. Their subjects stay, so none is announced again.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{Erase: func(ctx context.Context, person *personal.Person) error {
		for _, entrant := range person.Entrants {
			err := s.db.Exec(ctx, `UPDATE webhook_deliveries SET body = '', due_at = 0
				WHERE webhook_id IN (SELECT id FROM webhooks WHERE contest_id = ?) AND subject LIKE ?`,
				entrant.ContestID, solveSubject("%", entrant.ID))
			if err != nil {
				return err
			}
		}
		return nil
	}}
}
