package pages

import (
	"html/template"

	"podium/internal/text/markup"
)

type textKey struct{ markdown, files string }

var renderedTexts memo[textKey]

// renderText returns the HTML of a Markdown text, whose files lie under an address. Without one it has no files. A text
// that lost its colours to the load is tried again for the next reader.
func renderText(markdown, files string) template.HTML {
	return renderedTexts.get(textKey{markdown, files}, len(markdown), func() (template.HTML, bool) {
		var fileURL func(string) string
		if files != "" {
			fileURL = func(name string) string { return files + filePath(name) }
		}
		return markup.RenderInColour(markdown, fileURL)
	})
}
