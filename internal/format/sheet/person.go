package sheet

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"podium/internal/text/fault"
)

// The columns of a person's name, and the headers of what schools know people by, which lists of people share.
var (
	FirstName = Column{Name: "first name", Aliases: []string{"given name", "forename", "名"}}
	LastName  = Column{Name: "last name", Aliases: []string{"surname", "family name", "姓"}}
	Email     = Column{Name: "email", Aliases: []string{"email address", "mail", "邮箱", "电子邮箱", "电子邮件", "郵箱"}}
	// StudentIDs are in order of preference. A new header goes last, or a list that has both would name other users than before.
	StudentIDs = []string{
		"login", "login id", "netid", "student id", "student number", "student no", "id number", "user", "user id",
		"学号", "學號", "学生学号", "用户名", "账号", "sis login id", "sis user id",
	}
)

// decimal is what a program that took the column for numbers writes, as in 20230001.0.
var decimal = regexp.MustCompile(`^\d+\.0+$`)

// UserName returns what is in a row's column username, which is often a student number.
func (r Row) UserName() (string, error) {
	// An apostrophe in front is how people keep a spreadsheet from dropping zeros.
	user := strings.TrimPrefix(r.Values["username"], "'")
	if decimal.MatchString(user) {
		return "", fault.Invalid("rounded_number",
			"%s is a student number that was saved as a decimal, and may have lost leading zeros. Format that column as text.", user)
	}
	return user, nil
}

// PersonName returns the name in a row's columns name, first name and last name. Beside a last name
// alone, a name is the first one, unless it holds the last already.
func (r Row) PersonName() string {
	// A cell may wrap, and registrars pad short names with spaces.
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	whole, first, last := words(r.Values["name"]), words(r.Values[FirstName.Name]), words(r.Values[LastName.Name])
	_, hasFirstNames := r.Values[FirstName.Name]
	holdsLast := whole != last && (strings.HasPrefix(whole, last+" ") || strings.HasSuffix(whole, " "+last) ||
		strings.HasPrefix(whole, last+",") || isHan(last) && strings.HasPrefix(whole, last))
	if whole != "" && (hasFirstNames || last == "" || holdsLast) {
		return whole
	}
	first = cmp.Or(first, whole)
	if isHan(first) && isHan(last) {
		return last + first
	}
	return words(first + " " + last)
}

func isHan(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(char rune) bool { return !unicode.Is(unicode.Han, char) })
}
