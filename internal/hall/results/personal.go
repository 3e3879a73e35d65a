package results

import (
	"context"

	"podium/internal/store/personal"
)

// Personal takes an erased person out of every final table that their contests have had.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{Erase: func(ctx context.Context, person *personal.Person) error {
		for _, entrant := range person.Entrants {
			last, err := s.latest(ctx, entrant.ContestID)
			for number := int64(1); number <= last.Number && err == nil; number++ {
				err = s.disguise(ctx, person, entrant, number)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

func (s *Service) disguise(ctx context.Context, person *personal.Person, entrant personal.Entrant, number int64) error {
	table, err := s.load(ctx, entrant.ContestID, number)
	if err != nil {
		return err
	}
	for i := range table.Rows {
		if row := &table.Rows[i]; row.Entrant == entrant.ID {
			person.Disguise(entrant, personal.Face{
				Name: &row.Name, Organization: &row.Organization, Avatar: &row.Avatar,
				DropPhoto: func() {
					// A row's avatar may be its photo's thumbnail.
					if row.Photo != "" {
						row.Photo, row.Avatar = "", ""
					}
				},
				DropAffiliation: func() { row.OrganizationKind, row.Country, row.Logo = "", "", "" },
			})
		}
	}
	text, digest, err := document{table.Rules, table.Tasks, table.Rows}.encode()
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, "UPDATE final_tables SET digest = ?, document = ? WHERE contest_id = ? AND number = ?", digest, pack(text),
		entrant.ContestID, number)
}
