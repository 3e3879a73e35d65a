package mailing

import (
	"podium/internal/store/personal"
)

// Personal says what the mailing holds of people.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "mail_choices", User: "user_id", Unique: "user_id", Export: "user_id, choices AS choices_json", Erase: personal.Delete},
		},
	}
}
