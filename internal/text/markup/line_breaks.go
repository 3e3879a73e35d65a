package markup

import (
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// JoinUnspacedLines drops a paragraph's line break between two characters of Chinese or Japanese, where a browser would show
// a space. The library's own extension for that also drops it beside punctuation, emphasis, code and links in any language.
var JoinUnspacedLines = goldmark.WithParserOptions(parser.WithASTTransformers(util.Prioritized(unspacedLines{}, 500)))

type unspacedLines struct{}

func (unspacedLines) Transform(document *ast.Document, reader text.Reader, _ parser.Context) {
	var last rune
	// broken is the text that has just ended a line.
	var broken *ast.Text
	// The visitor returns no error.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		piece, isText := node.(*ast.Text)
		if !isText || !entering {
			return ast.WalkContinue, nil
		}
		if value := piece.Value(reader.Source()); len(value) > 0 {
			if first, _ := utf8.DecodeRune(value); broken != nil && isUnspaced(last) && isUnspaced(first) {
				broken.SetSoftLineBreak(false)
			}
			last, _ = utf8.DecodeLastRune(value)
			broken = nil
		}
		if piece.SoftLineBreak() {
			broken = piece
		}
		return ast.WalkContinue, nil
	})
}

// isUnspaced is true of wide characters but for Korean ones, whose words have spaces between them.
func isUnspaced(r rune) bool {
	width := util.EastAsianWidth(r)
	return (width == "W" || width == "F") && !unicode.Is(unicode.Hangul, r)
}
