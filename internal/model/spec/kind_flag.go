package spec

import (
	"strings"
	"unicode"

	"podium/internal/text/locale"
)

// Flag is solved by finding a secret. Its revision has only a Challenge.
const Flag Kind = "flag"

func init() {
	RegisterKind(KindTraits{
		Kind: Flag, Order: 40, Sends: SendsFlag, DecidedBy: ByRequest,
		Validate: func(r Revision) error { return r.Challenge.Validate() },

		Name:       locale.Say("Flag"),
		SubmitForm: "flag", EditorTabs: []string{"challenge"}, OpensAt: "challenge",
	})
}

// TrimFlag drops the blanks that come along with a paste, those without width too.
func TrimFlag(flag string) string {
	return strings.TrimFunc(flag, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}
