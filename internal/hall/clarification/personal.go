package clarification

import (
	"context"
	"strconv"

	"podium/internal/store/personal"
)

// Personal says what the clarifications hold of people. What the jury has said to everyone stays, since it binds the contest.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "clarifications", User: "user_id", Export: "id, contest_id, reply_to, text, sent_at"},
			{Table: "clarifications", User: "user_id", Only: "is_question", Erase: eraseText},
			{Table: "clarifications", Entrant: "entrant_id", Only: "reply_to <> 0", Export: "id, contest_id, reply_to, text, sent_at"},
			{Table: "clarifications", Entrant: "entrant_id", Only: "NOT is_public", Erase: eraseText},
		},
		Erase: func(ctx context.Context, person *personal.Person) error {
			for _, id := range person.Contests {
				s.bus.Announce(ctx, SentTopic, strconv.FormatInt(id, 10))
			}
			return nil
		},
	}
}

// eraseText also takes a question off the jury's list.
var eraseText = personal.Replace("text") + ", is_waiting = FALSE"
