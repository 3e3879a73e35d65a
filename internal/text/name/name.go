// Package name says what people may call things: slugs in addresses, user names, and the short and
// long texts beside them. It does not know what is being named.
package name

import (
	"crypto/rand"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Limits, in characters.
const (
	MaxSlug  = 64
	MaxLine  = 200
	MaxProse = 200_000
)

var (
	slugPattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`)
	notSlug     = regexp.MustCompile(`[^a-z0-9_]+`)
	accents     = regexp.MustCompile(`\pM`)
	userPattern = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.@+-]*$`)
)

// keyLength is that of a {key} column, in characters.
const keyLength = 191

// Key returns the form under which names that differ only in case, width or invisible characters
// are the same. It fits a {key} column.
func Key(text string) string {
	// Every request has a slug, and most are their own keys.
	if len(text) <= keyLength &&
		!strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf || unicode.IsUpper(r) }) {
		return text
	}
	return cutToKey(cases.Fold().String(norm.NFKC.String(strings.Map(unlessInvisible, text))))
}

// Look returns the form under which names that a reader could take for each other are the same, such as
// those with a Cyrillic letter for a Latin one, or two blanks for one. It is the skeleton of Unicode's
// report 39, is empty for a name that shows nothing, and fits a {key} column.
func Look(text string) string {
	const blankBraille = '\u2800'
	words := strings.FieldsFunc(norm.NFKC.String(strings.Map(unlessInvisible, text)),
		func(r rune) bool { return unicode.IsSpace(r) || r == blankBraille })
	// Some letters look alike only as capitals, and some only as small letters.
	return cutToKey(confusables.Skeleton(cases.Fold().String(confusables.Skeleton(strings.Join(words, " ")))))
}

func cutToKey(text string) string {
	key := []rune(text)
	return strings.TrimSpace(string(key[:min(len(key), keyLength)]))
}

func unlessInvisible(r rune) rune {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}

// CheckSlug refuses what cannot stand in an address as it is.
func CheckSlug(what locale.Phrase, slug string) error {
	if len(slug) > MaxSlug || !slugPattern.MatchString(slug) {
		return fault.Invalid("invalid_slug",
			"%s must be 1 to %d English letters, digits, dots, dashes or underscores, and cannot begin with a dot or a dash.", what, MaxSlug)
	}
	return nil
}

// Slug makes a slug from any text, leaving room for a suffix. It is empty if nothing is left.
func Slug(text string) string {
	slug := strings.Trim(notSlug.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(Key(text)), ""), "-"), "-")
	return strings.TrimRight(slug[:min(len(slug), MaxSlug-8)], "-")
}

// CheckUser refuses what cannot be a user's name.
func CheckUser(user string) error {
	if utf8.RuneCountInString(user) > MaxSlug || !userPattern.MatchString(user) || Key(user) == "" {
		return fault.Invalid("invalid_name",
			"A user name must be 1 to %d letters, digits or the signs _ . @ + -, and begin with a letter or a digit.", MaxSlug)
	}
	return nil
}

// Line trims a one-line text that may be empty, and refuses one that is too long or has control
// characters.
func Line(what locale.Phrase, text *string) error {
	*text = strings.TrimSpace(*text)
	if utf8.RuneCountInString(*text) > MaxLine {
		return fault.Invalid("too_long", "%s can have at most %d characters.", what, MaxLine)
	}
	if strings.ContainsFunc(*text, unicode.IsControl) {
		return fault.Invalid("invalid_text", "%s must be one line, without control characters.", what)
	}
	return nil
}

// RequiredLine is Line for a text that cannot be empty.
func RequiredLine(what locale.Phrase, text *string) error {
	if err := Line(what, text); err != nil {
		return err
	}
	return Required(what, *text)
}

// ForeignLine makes another system's name one that Line takes.
func ForeignLine(text string) string {
	letters := []rune(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
	return strings.TrimSpace(string(letters[:min(len(letters), MaxLine)]))
}

// Required refuses a text of nothing but blanks.
func Required(what locale.Phrase, text string) error {
	if strings.TrimSpace(text) == "" {
		return fault.Invalid("missing_field", "%s cannot be empty.", what)
	}
	return nil
}

// Prose refuses a text of more than limit characters.
func Prose(what locale.Phrase, text string, limit int) error {
	if utf8.RuneCountInString(text) > limit {
		return fault.Invalid("too_long", "%s can have at most %d characters.", what, limit)
	}
	return nil
}

// Code returns a random text that is easy to read from paper, of 5 bits a character.
func Code(length int) string {
	const alphabet = "abcdefghijkmnpqrstuvwxyz23456789"
	code := make([]byte, length)
	rand.Read(code)
	for i, random := range code {
		code[i] = alphabet[random%32]
	}
	return string(code)
}
