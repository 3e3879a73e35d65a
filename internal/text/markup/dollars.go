package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// KeepDollars takes Markdown from a system that has no formulas, and escapes its dollar signs so that
// Render shows them. Otherwise a hash such as $2y$10$abc would lose some. Code and addresses stay as they are.
func KeepDollars(markdown string) string {
	if strings.Count(markdown, "$") < 2 || len(markdown) > MaxBytes || !isTame(markdown) {
		return markdown
	}
	escapes := map[int]string{}
	escapeWithin := func(segment text.Segment, escape string) {
		for at := segment.Start; at < segment.Stop; at++ {
			if markdown[at] == '$' && !isEscaped(markdown[:at]) {
				escapes[at] = escape
			}
		}
	}
	document := markdownEngine.Parser().Parse(text.NewReader([]byte(markdown)))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) { // The walker returns no error.
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			escapeWithin(node.Segment, `\$`)
		case *ast.HTMLBlock:
			for i := range node.Lines().Len() {
				escapeWithin(node.Lines().At(i), "&#36;")
			}
			escapeWithin(node.ClosureLine, "&#36;")
		}
		return ast.WalkContinue, nil
	})
	var kept strings.Builder
	for at := range len(markdown) {
		if escape, found := escapes[at]; found {
			kept.WriteString(escape)
		} else {
			kept.WriteByte(markdown[at])
		}
	}
	return kept.String()
}
