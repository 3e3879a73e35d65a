package manual

import (
	"cmp"
	"slices"
	"strings"

	"podium/internal/text/locale"
)

const (
	maxHits, maxWords = 30, 10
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

func weigh(page *Page, section Section, words []string) (weight int) {
	title, heading, text := strings.ToLower(page.Title), strings.ToLower(section.Title), strings.ToLower(section.text)
	for _, word := range words {
		found := 20*strings.Count(heading, word) + 2*strings.Count(title, word) + min(strings.Count(text, word), 10)
		if found == 0 {
			return 0
		}
		weight += found
	}
	return weight
}

func excerpt(text, word string) string {
	before, _, found := strings.Cut(strings.ToLower(text), word)
	runes, at := []rune(text), 0
	if found {
		at = len([]rune(before))
	}
	start, end := max(at-runesBefore, 0), min(at+runesAfter, len(runes))
	shown := string(runes[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(runes) {
		shown += "…"
	}
	return shown
}
