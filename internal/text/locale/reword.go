package locale

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Warnings of imports and messages of the judge are stored as English text: that is what the API has always
// given, what earlier releases have stored and what their workers send. Such a text finds its format
// again by the words that stand between the arguments.

// Stored is English sentences that were made from formats of the catalogue. As an argument of a phrase,
// they are reworded.
type Stored []string

// Reword puts stored English text into the language. What no format of the catalogue fits, such as a
// compiler's own words, stays as it is. Podium's sentences stand on the first two lines of a text.
func (l Language) Reword(english string) string { return builtIn().reword(l, english) }

// RewordAll is Reword for each text, and leaves the given ones alone.
func (l Language) RewordAll(english []string) []string {
	texts := slices.Clone(english)
	for i, text := range texts {
		texts[i] = l.Reword(text)
	}
	return texts
}

const (
	rewordedLines = 2
	// rewordDepth bounds sentences within sentences.
	rewordDepth = 4
	// tellingLetters is how many a format needs that does not look like a sentence, so as not to fit by chance.
	tellingLetters = 12
)

var formatVerb = regexp.MustCompile(`%(?:\[(\d+)\])?[-+#0-9.]*([a-zA-Z%])`)

// sentence is a format that a text can be held against.
type sentence struct {
	format string
	// words are the pieces between its verbs.
	words   []string
	verbs   [][]string
	pattern func() *regexp.Regexp
}

// sentencesOf returns the formats that can be recognised, the most particular first.
func sentencesOf(translations map[string]Translation) (all []sentence) {
	for format := range translations {
		s := sentence{format: format, words: formatVerb.Split(format, -1), verbs: formatVerb.FindAllStringSubmatch(format, -1)}
		letters := len(strings.Join(strings.FieldsFunc(strings.Join(s.words, ""), func(r rune) bool { return !unicode.IsLetter(r) }), ""))
		isSentence := s.words[0] != "" && letters > 0 && (strings.HasSuffix(format, ".") || strings.HasSuffix(format, ": %s"))
		if strings.Contains(format, " ") && !strings.Contains(format, "%%") && (isSentence || letters >= tellingLetters) {
			s.pattern = sync.OnceValue(s.compile)
			all = append(all, s)
		}
	}
	fixed := func(s sentence) int { return len(s.format) - 2*len(s.verbs) }
	slices.SortFunc(all, func(a, b sentence) int { return cmp.Or(fixed(b)-fixed(a), cmp.Compare(a.format, b.format)) })
	return all
}

func (s sentence) compile() *regexp.Regexp {
	pattern := "^" + regexp.QuoteMeta(s.words[0])
	for i, verb := range s.verbs {
		pattern += cmp.Or(map[string]string{"d": `(-?\d+)`, "q": `("(?:[^"\\]|\\.)*")`}[verb[2]], `(.*?)`) + regexp.QuoteMeta(s.words[i+1])
	}
	return regexp.MustCompile(pattern + "$")
}

// arguments returns those with which the format gives the text. Each that is text goes through inner.
func (s sentence) arguments(text string, inner func(string) string) (args []any, fits bool) {
	isMissing := func(piece string) bool { return !strings.Contains(text, piece) }
	if !strings.HasPrefix(text, s.words[0]) || slices.ContainsFunc(s.words, isMissing) {
		return nil, false
	}
	match := s.pattern().FindStringSubmatch(text)
	if match == nil {
		return nil, false
	}
	place := 0
	for i, verb := range s.verbs {
		place++
		if stated, err := strconv.Atoi(verb[1]); err == nil {
			place = stated
		}
		args = append(args, make([]any, max(0, place-len(args)))...)
		piece := match[i+1]
		if number, err := strconv.Atoi(piece); verb[2] == "d" && err == nil {
			args[place-1] = number
		} else if quoted, err := strconv.Unquote(piece); verb[2] == "q" && err == nil {
			args[place-1] = quoted
		} else {
			args[place-1] = printed(inner(piece))
		}
	}
	return args, true
}

// printed is an argument that has been through its verb already.
type printed string

func (p printed) Format(to fmt.State, _ rune) { _, _ = io.WriteString(to, string(p)) }

func (c *catalogue) reword(in Language, english string) string {
	if in.Plain() == English || english == "" || c.sentences[in.Plain()] == nil {
		return english
	}
	lines := strings.SplitN(english, "\n", rewordedLines+1)
	for i := range min(len(lines), rewordedLines) {
		lines[i] = c.rewordLine(in, lines[i], rewordDepth)
	}
	return strings.Join(lines, "\n")
}

func (c *catalogue) rewordLine(in Language, line string, depth int) string {
	if depth == 0 || !strings.Contains(line, " ") {
		return line
	}
	inner := func(part string) string { return c.rewordLine(in, part, depth-1) }
	for _, s := range c.sentences[in.Plain()]() {
		if args, fits := s.arguments(line, inner); fits {
			return c.text(in, s.format, args)
		}
	}
	// A sentence may follow the name of its test or its file.
	if subject, rest, found := strings.Cut(line, ": "); found {
		return subject + ": " + inner(rest)
	}
	return line
}
