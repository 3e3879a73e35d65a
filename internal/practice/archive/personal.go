package archive

import (
	"podium/internal/store/personal"
)

// Personal says what the archive holds of people. It all follows from submissions, so a placeholder keeps its place in the ranking.
func (s *Service) Personal() personal.Holder {
	return personal.Holder{
		Rows: []personal.Rows{
			{Table: "archive_submissions", User: "user_id"},
			{Table: "archive_tallies", User: "user_id"},
			{Table: "ranking", User: "user_id", Export: "solved, tries"},
		},
	}
}
