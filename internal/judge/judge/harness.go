package judge

import (
	"bytes"
	"slices"
	"strings"

	"podium/internal/model/spec"
)

// HarnessIn returns what a problem adds to submissions in the language.
func (d Declared) HarnessIn(revision spec.Revision) spec.Harness {
	harness, own := revision.Harness[d.ID]
	if !own {
		harness = revision.Harness[d.DialectOf]
	}
	if len(harness.Files) == 0 {
		harness.Files = revision.Harness[spec.AnyLanguage].Files
	}
	return harness
}

// surround puts the setter's hidden code around a source, each part on lines of its own.
func surround(harness spec.Harness, source []byte) []byte {
	if harness.Before == "" && harness.After == "" {
		return source
	}
	var whole []byte
	for _, part := range [][]byte{[]byte(harness.Before), source, []byte(harness.After)} {
		whole = append(whole, part...)
		if len(part) > 0 && !bytes.HasSuffix(part, []byte("\n")) {
			whole = append(whole, '\n')
		}
	}
	return whole
}

// concealer holds the lines of hidden code, which compilers and tracebacks would quote.
type concealer []string

func newConcealer(harness spec.Harness, source []byte) concealer {
	// Shorter lines, such as a lone brace, tell nothing and occur in any message.
	const telling = 6
	var lines concealer
	for line := range strings.Lines(harness.Before + "\n" + harness.After) {
		line = strings.TrimSpace(line)
		if len(line) >= telling && !bytes.Contains(source, []byte(line)) {
			lines = append(lines, line)
		}
	}
	// A long line goes first, or a short one within it would leave the rest standing.
	slices.SortFunc(lines, func(a, b string) int { return len(b) - len(a) })
	return lines
}

func (c concealer) apply(text string) string {
	for _, line := range c {
		text = strings.ReplaceAll(text, line, "[hidden]")
	}
	return text
}
