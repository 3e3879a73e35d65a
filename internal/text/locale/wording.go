package locale

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Wording is a way of saying the same things in other words. It is laid over a language's formats before their
// arguments are filled in, so it reaches every phrase and never what a user wrote.
type Wording string

const (
	// Course speaks of homework, students and teachers where the source speaks of contests, entrants and a jury.
	Course Wording = "course"
	// Exam is Course for homework that is an exam.
	Exam Wording = "exam"
)

// wordingFiles names the files in a language's folder wordings that make up each wording. Later ones win.
var wordingFiles = map[Wording][]string{Course: {"course.yaml"}, Exam: {"course.yaml", "exam.yaml"}}

// wordingMark joins a language and a wording into a BCP 47 tag with a private part, such as en-x-course. Whatever
// is kept for each language, such as templates, is thereby kept for each wording too.
const wordingMark = "-x-"

// In returns the language in a wording.
func (l Language) In(wording Wording) Language { return l.Plain() + wordingMark + Language(wording) }

// Plain returns the language without its wording, as Languages lists it.
func (l Language) Plain() Language {
	plain, _, _ := strings.Cut(string(l), wordingMark)
	return Language(plain)
}

// WithWordings lists each language, plain and in each wording.
func WithWordings() []Language {
	return append(slices.Clone(Languages()), slices.Sorted(maps.Keys(builtIn().overlays))...)
}

// overlay is one wording of one language.
type overlay struct {
	// Words are replaced wherever they stand in the language's formats. The longest match wins.
	Words map[string]string `yaml:"words"`
	// Phrases holds, by their English, the formats that changing words would get wrong.
	Phrases map[string]Translation `yaml:"phrases"`

	pattern *regexp.Regexp
	// changed holds the Translation of each English format that has been asked for.
	changed sync.Map
}

func (c *catalogue) readWordings(from fs.FS, spoken Language) error {
	for wording, names := range wordingFiles {
		laid := &overlay{Words: map[string]string{}, Phrases: map[string]Translation{}}
		for _, name := range names {
			text, err := fs.ReadFile(from, path.Join("languages", string(spoken), "wordings", name))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
			var part overlay
			if err := yaml.Unmarshal(text, &part); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			for word, other := range part.Words {
				laid.Words[word], laid.Words[capitalised(word)] = other, capitalised(other)
			}
			maps.Copy(laid.Phrases, part.Phrases)
		}
		laid.pattern = anyOf(slices.Collect(maps.Keys(laid.Words)))
		c.overlays[spoken.In(wording)] = laid
	}
	return nil
}

func capitalised(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

// anyOf matches the longest of the words. One that begins in ASCII must stand alone, so that contest_time stays.
func anyOf(words []string) *regexp.Regexp {
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
		if word[0] < utf8.RuneSelf {
			words[i] = `\b` + words[i] + `\b`
		}
	}
	return regexp.MustCompile(strings.Join(words, "|"))
}

// over returns what the wording makes of the plain language's translation.
func (o *overlay) over(english string, plain Translation) Translation {
	if known, found := o.changed.Load(english); found {
		return known.(Translation)
	}
	worded, found := o.Phrases[english]
	if !found {
		worded = Translation{Other: o.changeWords(plain.Other), Forms: maps.Clone(plain.Forms)}
		for category, format := range worded.Forms {
			worded.Forms[category] = o.changeWords(format)
		}
	}
	o.changed.Store(english, worded)
	return worded
}

func (o *overlay) changeWords(format string) string {
	return o.pattern.ReplaceAllStringFunc(format, func(word string) string { return o.Words[word] })
}
