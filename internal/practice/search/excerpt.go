package search

import (
	"slices"
	"strings"
	"unicode"
)

// An excerpt has up to excerptLength characters, of which excerptLead come before the first match.
const excerptLength, excerptLead = 200, 40

// Piece is a part of an excerpt.
type Piece struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitempty"`
}

// markdownSigns would only be noise in an excerpt.
var markdownSigns = strings.NewReplacer("```", " ", "`", "", "**", "", "$", "", "## ", "", "\\le ", "≤ ", "\\ge ", "≥ ", "\\ldots", "…",
	"\\cdot", "·")

// excerpt returns the part around the first match in the first text that has one, or else the start
// of the first text.
func excerpt(terms []string, texts ...string) []Piece {
	for i, text := range texts {
		texts[i] = strings.Join(strings.Fields(markdownSigns.Replace(text)), " ")
		for t := range tokens(texts[i]) {
			if slices.Contains(terms, t.term) {
				return mark(terms, window(texts[i], t.start))
			}
		}
	}
	return mark(terms, window(texts[0], 0))
}

func window(text string, at int) string {
	before, rest := []rune(text[:at]), []rune(text[at:])
	if len(before) > excerptLead {
		before = before[len(before)-excerptLead:]
		before = append([]rune("…"), before[slices.IndexFunc(before, unicode.IsSpace)+1:]...)
	}
	if room := excerptLength - len(before); len(rest) > room {
		rest = append(rest[:room], '…')
	}
	return string(before) + string(rest)
}

func mark(terms []string, text string) (pieces []Piece) {
	done := 0
	add := func(end int, match bool) {
		switch last := len(pieces) - 1; {
		case end <= done:
			return
		case last >= 0 && pieces[last].Match == match:
			pieces[last].Text += text[done:end]
		default:
			pieces = append(pieces, Piece{text[done:end], match})
		}
		done = end
	}
	for t := range tokens(text) {
		if slices.Contains(terms, t.term) {
			add(t.start, false)
			add(t.end, true)
		}
	}
	add(len(text), false)
	return pieces
}
