package problem

import (
	"podium/internal/store/personal"
)

// Personal says what the problems hold of people. A problem is the site's, so it outlasts its owner.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "problems", User: "owner_id", Export: "slug, title, created_at"},
		},
	}
}
