package manual

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"podium/internal/text/locale"
)

const (
	maxHits, maxWords = 30, 10
	maxShortWord      = 3
	// An excerpt starts a little before the first word of the query.
	runesBefore, runesAfter = 60, 180
)

// Hit is a section that has every word of a query.
type Hit struct {
	Address, Page, Section, Excerpt string
	weight                          int
}

// Search returns the sections that have all of a query's first ten words, those that have them in a title first.
func Search(query string, language locale.Language) (hits []Hit) {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return nil
	}
	words = words[:min(len(words), maxWords)]
	for _, page := range built().pages {
		if page.Language != locale.English && page.Language != language {
			continue
		}
		for _, section := range page.Sections {
			if weight := weigh(page, section, words); weight > 0 {
				address := Address(page.Topic + ".md#" + section.Anchor)
				if shown, _ := Open(page.Topic, language); shown != page {
					// The reader gets a translation, which has other anchors.
					address = Address(page.Topic + ".md")
				}
				hits = append(hits, Hit{address, page.Title, section.Title, excerpt(section.text, words[0]), weight})
			}
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(b.weight-a.weight, cmp.Compare(a.Address+a.Section, b.Address+b.Section))
	})
	return hits[:min(len(hits), maxHits)]
}

// places returns where a word of a query stands in a text, both in lower case. It must begin a word there, and a short
// one must be the whole word. Chinese has no spaces, and is found anywhere.
func places(text, word string) (found []int) {
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	first, _ := utf8.DecodeRuneInString(word)
	for at := 0; ; at += len(word) {
		skipped := strings.Index(text[at:], word)
		if skipped < 0 {
			return found
		}
		at += skipped
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		if !isLatin(first) || !isLatin(before) && (len(word) > maxShortWord || !isLatin(after)) {
			found = append(found, at)
		}
	}
}

func weigh(page *Page, section Section, words []string) (weight int) {
	title, heading, text := strings.ToLower(page.Title), strings.ToLower(section.Title), strings.ToLower(section.text)
	for _, word := range words {
		found := 20*len(places(heading, word)) + 2*len(places(title, word)) + min(len(places(text, word)), 10)
		if found == 0 {
			return 0
		}
		weight += found
	}
	// The generated lists have nearly every word, and explain none.
	if page.Topic == "routes" || page.Topic == "commands" {
		return 1
	}
	return 1 + weight
}

func excerpt(text, word string) string {
	lower, runes, at := strings.ToLower(text), []rune(text), 0
	if found := places(lower, word); len(found) > 0 {
		at = utf8.RuneCountInString(lower[:found[0]])
	}
	start, end := max(at-runesBefore, 0), min(at+runesAfter, len(runes))
	// Neither end cuts a word of Latin letters.
	for start > 0 && start < at && unicode.Is(unicode.Latin, runes[start-1]) {
		start++
	}
	for end < len(runes) && unicode.Is(unicode.Latin, runes[end]) {
		end++
	}
	shown := string(runes[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(runes) {
		shown += "…"
	}
	return shown
}
