package architecture

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// No formatter knows Go's templates, so this stands in for one.
func TestTemplateLinesAreShort(t *testing.T) {
	const columns = 200
	for file, text := range texts(t, ".html") {
		for i, line := range strings.Split(text, "\n") {
			if width := utf8.RuneCountInString(line); width > columns {
				t.Errorf("%s:%d has %d columns. Wrap it at %d, with {{- or -}} where a blank would show", file, i+1, width, columns)
			}
		}
	}
}
