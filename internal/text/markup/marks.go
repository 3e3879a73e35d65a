package markup

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"golang.org/x/text/width"
)

// doubleTilde strikes through only between two tildes on each side. A single one marks a range, as in 1~5.
type doubleTilde struct{ parser.InlineParser }

func (d doubleTilde) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return d.InlineParser.Parse(parent, block, context)
}

// unspacedEmphasis lets stars open and close beside punctuation in Chinese, Japanese and Korean, as in
// **输出：**答案. CommonMark wants a space on their other side, which those languages do not write.
type unspacedEmphasis struct{ parser.InlineParser }

func (unspacedEmphasis) Trigger() []byte { return []byte{'*'} }

func (u unspacedEmphasis) Parse(parent ast.Node, block text.Reader, context parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, _ := block.PeekLine()
	after, size := utf8.DecodeRune(bytes.TrimLeft(line, "*"))
	if size == 0 {
		after = ' '
	}
	node := u.InlineParser.Parse(parent, block, context)
	if stars, ok := node.(*parser.Delimiter); ok && (isWide(before) || isWide(after)) {
		stars.CanOpen, stars.CanClose = !unicode.IsSpace(after), !unicode.IsSpace(before)
	}
	return node
}

func isWide(char rune) bool {
	kind := width.LookupRune(char).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}
