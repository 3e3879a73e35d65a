package training

import "podium/internal/store/personal"

// Personal says what the lists hold of people. A list is the site's or its course's, so it outlasts its owner.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{Rows: []personal.Rows{
		{Table: "training_lists", User: "owner_id", Export: "id, title, description"},
		{Table: "training_members", User: "user_id", Unique: "list_id, user_id", Export: "list_id", Erase: personal.Delete},
	}}
}
