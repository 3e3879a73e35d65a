package enrolment

import (
	"context"

	"podium/internal/core/contest"
	"podium/internal/model/event"
	"podium/internal/store/personal"
)

// Personal says what the awards, penalties and former members hold of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{
				Table: "former_members", User: "user_id", Unique: "contest_id, user_id, entrant_id",
				Export: "contest_id, entrant_id", Erase: personal.Delete,
			},
			{Table: "adjustments", Entrant: "entrant_id", Export: "created_at, entrant_id, title, score, penalty, is_revoked"},
		},
		Find: func(ctx context.Context, person *personal.Person) error {
			return s.db.Select(ctx, &person.Left, "SELECT entrant_id FROM former_members WHERE user_id = ?", person.UserID)
		},
		Erase: s.eraseTitles,
		Merge: s.mergePeople,
	}
}

func (s *Service) eraseTitles(ctx context.Context, person *personal.Person) error {
	for _, entrant := range person.Own() {
		adjustments, err := s.Adjustments(ctx, entrant.ContestID, entrant.ID)
		for _, adjustment := range adjustments {
			if adjustment.Title == "" || adjustment.Title == personal.Erased || err != nil {
				continue
			}
			adjustment.Title = personal.Erased
			err = s.contests.Write(ctx, entrant.ContestID, nil, func(ctx context.Context, e *contest.Edit) error {
				e.Append(event.Adjust(e.Now, entrant.ID, adjustment.Entry()))
				return s.db.Exec(ctx, "UPDATE adjustments SET title = ? WHERE id = ?", adjustment.Title, adjustment.ID)
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
