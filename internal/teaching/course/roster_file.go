package course

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"podium/internal/format/sheet"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
	"podium/internal/text/name"
)

// A plain ID comes late, since Canvas's is a number that only it knows. Gradescope's SID follows it, because a roster
// with both has always named its users by the ID.
var usernameColumn = sheet.Column{Name: "username", Required: true, Aliases: slices.Concat(sheet.StudentIDs, []string{"id", "sid"})}

var rosterColumns = []sheet.Column{
	usernameColumn,
	{Name: "name", Aliases: []string{"full name", "student name", "display name", "student", "姓名", "学生姓名"}},
	sheet.FirstName,
	sheet.LastName,
	sheet.Email,
	{Name: "section", Aliases: []string{"class", "group", "班级", "班級", "教学班", "行政班", "sections", "groups"}},
}

// SurveyRoster returns what an import would take each column of a roster for.
func SurveyRoster(file io.Reader, options sheet.Options) (sheet.Layout, error) {
	return sheet.Survey(file, options, rosterColumns)
}

// readRoster returns each student once, without an action yet.
func readRoster(file io.Reader, options sheet.Options) (students []RosterChange, headings []sheet.Heading, err error) {
	rows, headings, err := sheet.Read(file, options, rosterColumns)
	if isFromCanvas(rows, headings) {
		rows = tidyCanvas(rows)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case len(rows) == 0:
		return nil, nil, fault.Invalid("empty_roster", "The roster has a header and no students.")
	case len(rows) > MaxMembers:
		return nil, nil, errTooManyMembers()
	}
	seen := map[string]RosterChange{}
	for _, row := range rows {
		student, err := studentOf(row)
		if err != nil {
			return nil, nil, blame(row.Line, err)
		}
		earlier, repeated := seen[name.Key(student.Name)]
		if !repeated {
			seen[name.Key(student.Name)], students = student, append(students, student)
			continue
		}
		student.Line = earlier.Line
		if student != earlier {
			return nil, nil, blame(row.Line, fault.Invalid("repeated_user", "The user %s is on line %d too.", student.Name, earlier.Line))
		}
	}
	return students, headings, nil
}

func studentOf(row sheet.Row) (RosterChange, error) {
	user, err := row.UserName()
	if err != nil {
		return RosterChange{}, err
	}
	student := RosterChange{
		Line: row.Line, Name: user, Email: row.Values["email"],
		Section: strings.Join(strings.Fields(row.Values["section"]), " "), DisplayName: row.PersonName(),
	}
	if student.Name == "" {
		return student, fault.Invalid("missing_field", "The user name or student number is empty.")
	}
	if name.CheckUser(student.Name) != nil {
		return student, fault.Invalid("invalid_name",
			"%q cannot be a user name, which has up to %d letters, digits or the signs _ . @ + -. Correct the row, or delete it.", student.Name,
			name.MaxSlug)
	}
	return student, cmp.Or(name.Line(locale.Say("The name"), &student.DisplayName), name.Line(locale.Say("The section"), &student.Section))
}

// The lines of Canvas's grade book that are no students.
const canvasPoints, canvasTestStudent = "Points Possible", "Student, Test"

func isFromCanvas(rows []sheet.Row, headings []sheet.Heading) bool {
	return sheet.Uses(headings, "name", "student") && (sheet.Uses(headings, "username", "sis login id", "sis user id") ||
		slices.ContainsFunc(rows, func(row sheet.Row) bool { return row.Values["name"] == canvasPoints }))
}

// tidyCanvas leaves only the students, and turns their names round: Canvas writes the last one first.
func tidyCanvas(rows []sheet.Row) []sheet.Row {
	rows = slices.DeleteFunc(rows, func(row sheet.Row) bool {
		return row.Values["name"] == canvasPoints || row.Values["name"] == canvasTestStudent
	})
	for _, row := range rows {
		if last, first, sorted := strings.Cut(row.Values["name"], ", "); sorted {
			row.Values["name"], row.Values[sheet.FirstName.Name], row.Values[sheet.LastName.Name] = "", first, last
		}
	}
	return rows
}
