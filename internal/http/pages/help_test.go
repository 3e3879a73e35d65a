package pages

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"podium/docs"
	"podium/internal/text/locale"
	"podium/internal/text/manual"
)

func TestEachExplanationJoinsAPageToAHeading(t *testing.T) {
	routes, err := fs.ReadFile(docs.Files, "routes.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range []map[string]string{explanations, courseExplanations} {
		for place, explained := range table {
			if !strings.Contains(string(routes), "GET "+place+"`") {
				t.Errorf("%s is no page", place)
			}
			file, anchor, anchored := strings.Cut(explained, "#")
			page, err := manual.Open(strings.TrimSuffix(file, ".md"), locale.English)
			if err != nil || anchored && !slices.ContainsFunc(page.Sections, func(s manual.Section) bool { return s.Anchor == anchor }) {
				t.Errorf("the manual lacks %s", explained)
			}
		}
	}
}
