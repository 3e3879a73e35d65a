package personal

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Person is all that leads to one user. The holders' Find fills it in.
type Person struct {
	Work
	UserID int64
	// UserName and Avatar are the account's.
	UserName, Avatar string
	// Staff says that they act for the site, so what they did to others is not about them.
	Staff bool
	// Names holds what they are or were called, in the site and in courses, with their email addresses.
	Names []string
	// Left holds the entrants that they were once in, of which Entrants takes those that still exist.
	Left     []int64
	Entrants []Entrant
	// Contests holds each contest in which they have an entrant, a submission or a seat on the jury.
	Contests []int64
	// Pictures gathers the hashes of the pictures that erased rows have shown. Others may show them too.
	Pictures []string
}

// Entrant is one that a person is or was in.
type Entrant struct {
	ID, ContestID int64
	// Own says that nobody else is in it. A team with other members stays theirs.
	Own bool
	// Names holds each name that an own entrant has had.
	Names []string
}

// Own returns the entrants that are the person's alone.
func (p *Person) Own() []Entrant {
	return slices.DeleteFunc(slices.Clone(p.Entrants), func(entrant Entrant) bool { return !entrant.Own })
}

// Placeholder returns the user name that the person gets. Its tilde keeps anyone else from having taken it.
func (p *Person) Placeholder() string { return fmt.Sprint("erased~", p.UserID) }

// Face leads to what a board shows of an entrant, in one of the forms in which that is stored.
type Face struct {
	// Avatar is a hash, or a path that ends in one.
	Name, Organization, Avatar *string
	// DropPhoto removes a photo of the members, and DropAffiliation the kind, country and logo of the organisation.
	DropPhoto, DropAffiliation func()
}

// Disguise makes a face say nothing of the person. A team that has other members loses only the person's names and the
// pictures that show them.
func (p *Person) Disguise(entrant Entrant, face Face) {
	if entrant.Own {
		Blank(entrant.ID, face)
		return
	}
	face.DropPhoto()
	names := NewNames(p.Names)
	*face.Name, *face.Organization = names.Redact(*face.Name), names.Redact(*face.Organization)
	if p.Avatar != "" && strings.HasSuffix(*face.Avatar, p.Avatar) {
		*face.Avatar = ""
	}
}

// Blank gives an entrant's face its placeholder. That has the entrant's id, so two boards do not tell that they show one person.
func Blank(entrantID int64, face Face) {
	*face.Name, *face.Organization, *face.Avatar = fmt.Sprint("Erased entrant ", entrantID), "", ""
	face.DropPhoto()
	face.DropAffiliation()
}

// Names finds a person's names in others' texts.
type Names struct{ pattern *regexp.Regexp }

// shortestName, in bytes, keeps a name such as "a" from being found in every sentence. One Chinese character has three.
const shortestName = 3

// NewNames returns a finder of these names, in any letter case.
func NewNames(names []string) Names {
	// Of two that begin alike, the first in the pattern wins.
	longestFirst := slices.SortedFunc(slices.Values(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var quoted []string
	for _, name := range longestFirst {
		if len(name) >= shortestName {
			quoted = append(quoted, regexp.QuoteMeta(name))
		}
	}
	if len(quoted) == 0 {
		return Names{}
	}
	return Names{regexp.MustCompile("(?i)" + strings.Join(quoted, "|"))}
}

// Redact replaces each name that stands in a text as whole words.
func (n Names) Redact(text string) string {
	if n.pattern == nil {
		return text
	}
	var redacted strings.Builder
	copied := 0
	for _, match := range n.pattern.FindAllStringIndex(text, -1) {
		if !withinWord(text, match[0]) && !withinWord(text, match[1]) {
			redacted.WriteString(text[copied:match[0]] + Erased)
			copied = match[1]
		}
	}
	return redacted.String() + text[copied:]
}

// withinWord reports whether a word goes on over a position. Chinese and Japanese have no blanks, so there none does.
func withinWord(text string, position int) bool {
	joins := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	before, _ := utf8.DecodeLastRuneInString(text[:position])
	after, _ := utf8.DecodeRuneInString(text[position:])
	return joins(before) && joins(after)
}
