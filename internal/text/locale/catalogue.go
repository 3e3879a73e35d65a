package locale

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/language"

	"podium/internal/text/fault"
)

//go:embed languages
var files embed.FS

var builtIn = sync.OnceValue(func() *catalogue {
	all, err := readCatalogue(files)
	if err != nil {
		panic(fmt.Sprintf("the built-in languages: %v", err))
	}
	return all
})

// catalogue holds the strings of every language.
type catalogue struct {
	languages []Language
	matcher   language.Matcher
	names     map[Language]string
	strings   map[Language]map[string]Translation
	// overlays holds each language's wordings, by the tag that Language.In gives.
	overlays map[Language]*overlay
	// sentences gives the formats by which each language rewords stored text.
	sentences map[Language]func() []sentence
}

func readCatalogue(from fs.FS) (*catalogue, error) {
	folders, err := fs.ReadDir(from, "languages")
	if err != nil {
		return nil, err
	}
	c := &catalogue{languages: []Language{English}, names: map[Language]string{}, strings: map[Language]map[string]Translation{}}
	c.sentences, c.overlays = map[Language]func() []sentence{}, map[Language]*overlay{}
	for _, folder := range folders {
		spoken := Language(folder.Name())
		c.sentences[spoken] = sync.OnceValue(func() []sentence { return sentencesOf(c.strings[spoken]) })
		if err := c.readLanguage(from, spoken); err != nil {
			return nil, fmt.Errorf("%s: %w", spoken, err)
		}
		if !slices.Contains(c.languages, spoken) {
			c.languages = append(c.languages, spoken)
		}
	}
	tags := make([]language.Tag, len(c.languages))
	for i, spoken := range c.languages {
		if tags[i], err = language.Parse(string(spoken)); err != nil {
			return nil, fmt.Errorf("%s: %w", spoken, err)
		}
	}
	c.matcher = language.NewMatcher(tags)
	return c, nil
}

func (c *catalogue) readLanguage(from fs.FS, spoken Language) error {
	folder := path.Join("languages", string(spoken))
	name, err := fs.ReadFile(from, path.Join(folder, "name.txt"))
	if err != nil {
		return err
	}
	c.names[spoken], c.strings[spoken] = strings.TrimSpace(string(name)), map[string]Translation{}
	parts, err := fs.Glob(from, path.Join(folder, "*.yaml"))
	if err != nil {
		return err
	}
	for _, file := range parts {
		text, err := fs.ReadFile(from, file)
		if err != nil {
			return err
		}
		var part map[string]Translation
		if err := yaml.Unmarshal(text, &part); err != nil {
			return fmt.Errorf("%s: %w", path.Base(file), err)
		}
		maps.Copy(c.strings[spoken], part)
	}
	return c.readWordings(from, spoken)
}

func (c *catalogue) match(preferences ...string) Language {
	_, index := language.MatchStrings(c.matcher, preferences...)
	return c.languages[index]
}

func (c *catalogue) text(in Language, english string, args []any) string {
	translated := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Phrase:
			translated[i] = c.text(in, arg.Format, arg.Args)
		case *fault.Error:
			translated[i] = c.text(in, arg.Format, arg.Args)
		case Stored:
			texts := make([]string, len(arg))
			for j, text := range arg {
				texts[j] = c.reword(in, text)
			}
			translated[i] = strings.Join(texts, " ")
		default:
			translated[i] = arg
		}
	}
	return fmt.Sprintf(c.translation(in, english).format(in, args), translated...)
}

// translation gives the English itself where the language has nothing for it.
func (c *catalogue) translation(in Language, english string) Translation {
	plain := in.Plain()
	translation, found := c.strings[plain][english]
	if !found {
		translation.Other = english
	}
	if in != plain {
		return c.overlays[in].over(english, translation)
	}
	return translation
}
