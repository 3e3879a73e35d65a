package pages

import (
	"bytes"
	"slices"

	"golang.org/x/net/html"
)

// maxParts is more than any page has.
const maxParts = 50

// cutParts returns the elements of a page that have the ids. One that lies within another is given once.
func cutParts(page []byte, ids []string) []byte {
	var spans [][2]int
	for _, id := range ids[:min(len(ids), maxParts)] {
		// Users' text cannot look like this, since its quotes are escaped.
		if at := bytes.Index(page, []byte(` id="`+html.EscapeString(id)+`"`)); at >= 0 {
			start := bytes.LastIndexByte(page[:at], '<')
			spans = append(spans, [2]int{start, start + elementLength(page[start:])})
		}
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	parts, end := []byte("<!doctype html>\n"), 0
	for _, span := range spans {
		if span[0] >= end {
			parts, end = append(parts, page[span[0]:span[1]]...), span[1]
		}
	}
	return parts
}

// elementLength returns where the element with which a text begins is closed. Live parts always have their end tag.
func elementLength(text []byte) int {
	name := text[1 : 1+bytes.IndexAny(text[1:], " \n")]
	for at, depth := 1, 1; ; {
		next := bytes.IndexByte(text[at:], '<')
		if next < 0 {
			return len(text)
		}
		at += next + 1
		tag, closes := bytes.CutPrefix(text[at:], []byte("/"))
		rest, same := bytes.CutPrefix(tag, name)
		switch {
		case !same || len(rest) == 0 || !bytes.ContainsAny(rest[:1], " \n>"):
		case !closes:
			depth++
		case depth == 1:
			return len(text) - len(rest) + 1
		default:
			depth--
		}
	}
}
