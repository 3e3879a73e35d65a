package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

const (
	// MaxBytes is the longest text that is rendered as Markdown.
	MaxBytes = 512 << 10
	// maxPrefix bounds the quote marks, bullets and indentation before a line's text.
	maxPrefix = 200
	// maxMarkWork bounds the marks of a paragraph times its length, summed over the text: each mark
	// that is never closed makes the parser search the rest of its paragraph.
	maxMarkWork = 200 << 20
	// maxCells bounds table cells, which short rows are filled up with.
	maxCells = 200_000
	// maxFootnotes bounds footnotes and references to them together, since each reference searches them all.
	maxFootnotes = 2000
)

// isTame reports whether Markdown can be parsed in time and memory that its length justifies.
func isTame(markdown string) bool {
	work, cells := 0, 0
	for block := range strings.SplitSeq(markdown, "\n\n") {
		marks, columns, rows := 0, 0, 0
		for line := range strings.Lines(block) {
			prefix := line[:len(line)-len(strings.TrimLeft(line, ">-+*.)0123456789 \t"))]
			if len(prefix) > maxPrefix && containers(prefix) > maxPrefix/4 {
				return false
			}
			for _, mark := range []string{"*", "_", "~", "[", "`", "<!", "<?"} {
				marks += strings.Count(line, mark)
			}
			if strings.Trim(line, "|:-> \t\n") == "" {
				columns = max(columns, strings.Count(line, "|"))
			}
			rows++
		}
		work, cells = work+marks*len(block), cells+columns*rows
	}
	return work <= maxMarkWork && cells <= maxCells && strings.Count(markdown, "[^") <= maxFootnotes
}

// containers counts the quotes and lists that a line's prefix opens.
func containers(prefix string) int {
	count := strings.Count(prefix, ">")
	for word := range strings.FieldsSeq(prefix) {
		if strings.ContainsAny(word[len(word)-1:], "-+*.)") {
			count++
		}
	}
	return count
}

// linkBytes adds up the addresses of links, since one long reference can be used many times.
func linkBytes(node ast.Node) int {
	total := 0
	switch link := node.(type) {
	case *ast.Link:
		total = len(link.Destination) + len(link.Title)
	case *ast.Image:
		total = len(link.Destination) + len(link.Title)
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		total += linkBytes(child)
	}
	return total
}
