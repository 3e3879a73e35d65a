package draft

import (
	"html"
	"strings"
)

// Fence returns Markdown that shows text as it is.
func Fence(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + strings.Trim(text, "\n") + "\n" + fence + "\n"
}

// SamplePair returns Markdown for a sample that is not a test.
func SamplePair(input, output string) string {
	return "<table><tr><th>Input</th><th>Output</th></tr>\n<tr>" + cell(input) + cell(output) + "</tr></table>\n"
}

// Interaction returns Markdown for a dialogue whose lines start with < where the submission reads
// and > where it writes.
func Interaction(log string) string {
	var table strings.Builder
	table.WriteString("<table><tr><th>Read</th><th>Write</th></tr>\n")
	for line := range strings.Lines(log) {
		switch line[0] {
		case '<':
			table.WriteString("<tr>" + cell(line[1:]) + "<td></td></tr>\n")
		case '-':
			// Three dashes part the passes of a multi-pass problem.
			table.WriteString("<tr><td><hr></td><td><hr></td></tr>\n")
		case '>':
			table.WriteString("<tr><td></td>" + cell(line[1:]) + "</tr>\n")
		}
	}
	return table.String() + "</table>\n"
}

// cell has no line break of its own, since an empty line would end the table in Markdown.
func cell(text string) string {
	return "<td><pre>" + strings.ReplaceAll(html.EscapeString(strings.TrimRight(text, "\n")), "\n", "&#10;") + "</pre></td>"
}
