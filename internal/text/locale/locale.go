// Package locale translates what people read. English text is its own key; each other language is
// a folder of YAML maps from English to that language. It knows nothing of HTTP or templates.
package locale

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/language"

	"podium/internal/text/fault"
)

// Language is a BCP 47 tag of a language that Podium speaks.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

var (
	spoken  = []Language{English, Chinese}
	matcher = language.NewMatcher([]language.Tag{language.English, language.SimplifiedChinese})
)

// Match returns the best language for the first preference, each an Accept-Language value, that
// names one.
func Match(preferences ...string) Language {
	_, index := language.MatchStrings(matcher, preferences...)
	return spoken[index]
}

//go:embed zh/*.yaml
var files embed.FS

var chinese = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(files, "zh/*.yaml")
	for _, name := range names {
		var part map[string]string
		text, _ := files.ReadFile(name)
		if err := yaml.Unmarshal(text, &part); err != nil {
			panic(fmt.Sprintf("the built-in catalogue %s: %v", name, err))
		}
		maps.Copy(all, part)
	}
	return all
})

// Phrase is text that has not been put into a language yet. As an argument of another phrase or of
// a refusal, it is translated with that.
type Phrase struct {
	Format string `json:"format"`
	Args   []any  `json:"args,omitempty"`
}

// Say returns a phrase. Its format must be a literal, so that the catalogue's test finds it.
func Say(format string, args ...any) Phrase { return Phrase{format, args} }

func (p Phrase) String() string { return English.Phrase(p) }

// Phrase puts a phrase into the language.
func (l Language) Phrase(p Phrase) string { return l.Text(p.Format, p.Args...) }

// Refusal puts a refusal into the language.
func (l Language) Refusal(refusal *fault.Error) string {
	return l.Text(refusal.Format, refusal.Args...)
}

// Format returns the translation of an English format, with its verbs still in place.
func (l Language) Format(english string) string {
	if l == Chinese {
		if translated, ok := chinese()[english]; ok {
			return translated
		}
	}
	return english
}

// Text translates an English format and fills in its arguments.
func (l Language) Text(english string, args ...any) string {
	translated := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Phrase:
			translated[i] = l.Phrase(arg)
		case *fault.Error:
			translated[i] = l.Refusal(arg)
		default:
			translated[i] = arg
		}
	}
	return fmt.Sprintf(l.Format(english), translated...)
}
