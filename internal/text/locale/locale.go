// Package locale translates what people read. English text is its own key, and each language is a folder
// in languages/: its name, and YAML maps from English to that language. No code names a language but
// English. It knows nothing of HTTP or templates.
package locale

import (
	"strings"

	"podium/internal/text/fault"
)

// Language is a BCP 47 tag of a language that Podium speaks, which may be in a Wording.
type Language string

// English is the language of the source, and of every string that another language lacks.
const English Language = "en"

// Languages lists those that Podium speaks, English first.
func Languages() []Language { return builtIn().languages }

// Match returns the best language for the first preference, each an Accept-Language value, that
// names one.
func Match(preferences ...string) Language { return builtIn().match(preferences...) }

// Name returns what the language calls itself, short enough for a button.
func (l Language) Name() string { return builtIn().names[l.Plain()] }

// Phrase is text that has not been put into a language yet. As an argument of another phrase or of
// a refusal, it is translated with that.
type Phrase struct {
	Format string `json:"format"`
	Args   []any  `json:"args,omitempty"`
}

// Say returns a phrase. Its format must be a literal, so that the catalogue's test finds it.
func Say(format string, args ...any) Phrase { return Phrase{format, args} }

// Lines puts phrases beneath each other. Past the first few it only says how many more there are.
func Lines(phrases []Phrase) Phrase {
	const most = 15
	if len(phrases) > most {
		phrases = append(phrases[:most:most], Say("And %d more.", len(phrases)-most))
	}
	lines := Phrase{Format: strings.TrimSuffix(strings.Repeat("%s\n", len(phrases)), "\n")}
	for _, phrase := range phrases {
		lines.Args = append(lines.Args, phrase)
	}
	return lines
}

func (p Phrase) String() string { return English.Phrase(p) }

// Phrase puts a phrase into the language.
func (l Language) Phrase(p Phrase) string { return l.Text(p.Format, p.Args...) }

// Refusal puts a refusal into the language.
func (l Language) Refusal(refusal *fault.Error) string {
	return l.Text(refusal.Format, refusal.Args...)
}

// Translation returns what the language has for an English format, if anything.
func (l Language) Translation(english string) (Translation, bool) {
	translation := builtIn().translation(l, english)
	return translation, translation.Other != english || len(translation.Forms) > 0
}

// Text translates an English format and fills in its arguments.
func (l Language) Text(english string, args ...any) string { return builtIn().text(l, english, args) }
