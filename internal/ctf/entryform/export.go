package entryform

import (
	"context"
	"strings"

	"podium/internal/core/contest"
	"podium/internal/format/sheet"
)

// Line is one member of an entrant, with the entrant's answers and their own. An entrant without members has one too.
type Line struct {
	Entrant      int64  `json:"entrant"`
	Name         string `json:"name"`
	Organization string `json:"organization,omitempty"`
	User         string `json:"user,omitempty"`
	Answers
}

// Export is all that has been filled in.
type Export struct {
	Form  Form   `json:"form"`
	Lines []Line `json:"lines"`
}

// Export returns, for the jury, the answers of some entrants or else of all.
func (s *Service) Export(ctx context.Context, contestID int64, entrants ...*contest.Entrant) (_ Export, err error) {
	export := Export{Lines: []Line{}}
	if export.Form, err = s.Form(ctx, contestID); err != nil {
		return export, err
	}
	if len(entrants) == 0 {
		if entrants, err = s.contests.AllEntrants(ctx, contestID); err != nil {
			return export, err
		}
	}
	ids := make([]int64, len(entrants))
	for i, entrant := range entrants {
		ids[i] = entrant.ID
	}
	members, err := s.contests.Members(ctx, ids...)
	if err != nil {
		return export, err
	}
	known, err := s.load(ctx, contestID, "")
	for _, entrant := range entrants {
		if len(members[entrant.ID]) == 0 {
			members[entrant.ID] = []contest.Member{{}}
		}
		for _, member := range members[entrant.ID] {
			values := export.Form.pick(known[Owner{EntrantID: entrant.ID}], known[Owner{UserID: member.UserID}])
			answers := Answers{export.Form.DivisionOf(entrant), values}
			export.Lines = append(export.Lines, Line{entrant.ID, entrant.Name, entrant.Organization, member.Name, answers})
		}
	}
	return export, err
}

// Table returns the export for a spreadsheet.
func (e Export) Table() sheet.Table {
	table := sheet.Table{Header: strings.Fields("entrant name organization user division")}
	for _, field := range e.Form.Fields {
		table.Header = append(table.Header, field.Label)
	}
	for _, line := range e.Lines {
		row := []any{line.Entrant, line.Name, line.Organization, line.User, line.Division}
		for _, field := range e.Form.Fields {
			row = append(row, line.Text(field))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
