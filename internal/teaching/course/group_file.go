package course

import (
	"io"
	"strings"

	"podium/internal/core/enrolment"
	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/name"
)

var groupColumns = []sheet.Column{
	usernameColumn,
	{Name: "team", Required: true, Aliases: []string{"project group", "group name", "group", "groups", "小组", "分组", "组名", "组别"}},
}

// ReadGroups reads a roster that has a column for each student's group. An empty cell says that they work alone.
func ReadGroups(file io.Reader, options sheet.Options) (groupings []enrolment.Grouping, err error) {
	rows, _, err := sheet.Read(file, options, groupColumns)
	if err != nil {
		return nil, err
	}
	if len(rows) > MaxMembers {
		return nil, errTooManyMembers()
	}
	seen := map[string]sheet.Row{}
	for _, row := range rows {
		student, err := studentOf(row)
		if err != nil {
			return nil, blame(row.Line, err)
		}
		if earlier, repeated := seen[name.Key(student.Name)]; repeated && earlier.Values["team"] != row.Values["team"] {
			return nil, blame(row.Line, fault.Invalid("repeated_user", "The user %s is on line %d too.", student.Name, earlier.Line))
		}
		seen[name.Key(student.Name)] = row
		groupings = append(groupings, enrolment.Grouping{User: student.Name, Group: strings.Join(strings.Fields(row.Values["team"]), " ")})
	}
	return groupings, nil
}
