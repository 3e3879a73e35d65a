package sheet

import (
	"cmp"
	"strings"
	"unicode"
)

// The columns of a person's name, and the headers of what schools know people by, which lists of people share.
var (
	FirstName = Column{Name: "first name", Aliases: []string{"given name", "forename", "名"}}
	LastName  = Column{Name: "last name", Aliases: []string{"surname", "family name", "姓"}}
	Email     = Column{Name: "email", Aliases: []string{"email address", "mail", "邮箱", "电子邮箱", "电子邮件", "郵箱"}}
	// StudentIDs has Canvas's headers first, since its plain ID is a number that only it knows.
	StudentIDs = []string{
		"sis login id", "sis user id", "login", "login id", "netid", "student id", "student number", "student no", "id number", "user",
		"user id",
	}
)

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
