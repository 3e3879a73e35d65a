package search

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"podium/internal/text/name"
)

// maxWord is how many characters of a word count. Longer ones that begin alike are the same term.
const maxWord = 40

// token is a term, and the bytes of the text that it stands for.
type token struct {
	term       string
	start, end int
	// covered marks a single character that is also part of a pair.
	covered bool
}

// unspaced reports whether a character is of a script in which spaces do not part the words.
func unspaced(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unspaced(r)
}

// tokens cuts a text into terms. A word is folded and stemmed. Chinese, Japanese and Korean give each
// character and each pair of neighbours, so words of any length are found without a dictionary.
func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		emit := func(start, end int, covered bool) bool {
			term := termOf(text[start:end])
			return term == "" || yield(token{term, start, end, covered})
		}
		for at, afterUnspaced := 0, false; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			end, more := at+size, true
			switch {
			case unspaced(r):
				next, nextSize := utf8.DecodeRuneInString(text[end:])
				more = emit(at, end, afterUnspaced || unspaced(next)) && (!unspaced(next) || emit(at, end+nextSize, false))
			case inWord(r):
				end = wordEnd(text, end)
				more = emit(at, end, false)
			}
			if !more {
				return
			}
			at, afterUnspaced = end, unspaced(r)
		}
	}
}

// wordEnd takes the signs of C++ and C# as part of the word, but not the plus of a+b.
func wordEnd(text string, at int) int {
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if !inWord(r) {
			break
		}
		at += size
	}
	for _, sign := range []string{"++", "#"} {
		end := at + len(sign)
		if end <= len(text) && text[at:end] == sign && (text[at-1] == 'c' || text[at-1] == 'C') {
			return end
		}
	}
	return at
}

func termOf(word string) string {
	folded := []rune(name.Key(word))
	// Folding can put spaces into a word, and MySQL would ignore one at the end.
	term := strings.TrimSpace(string(folded[:min(len(folded), maxWord)]))
	for _, r := range term {
		if r < 'a' || r > 'z' {
			return term
		}
	}
	return english.Stem(term, true)
}
