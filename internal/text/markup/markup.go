// Package markup turns what users write into HTML that is safe to put in a page: Markdown with
// formulas, and source code. Its output has no scripts or inline styles and loads nothing from
// another host. It knows nothing of pages or of where files are kept.
//
// Formulas are lifted out first, since Markdown would read their stars, bars and underscores. The
// rest is rendered and sanitised. Only then are formulas, highlighting and file addresses put in,
// so a user can forge none of their classes.
package markup

import (
	"bytes"
	"html/template"
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var markdownEngine = goldmark.New(goldmark.WithExtensions(
	extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	extension.Linkify, extension.Footnote,
), JoinUnspacedLines, goldmark.WithParserOptions(parser.WithInlineParsers(
	// The library's own parser of stars has the priority 500, and the lowest goes first.
	util.Prioritized(unspacedEmphasis{parser.NewEmphasisParser()}, 499),
	util.Prioritized(doubleTilde{extension.NewStrikethroughParser()}, 500),
)), goldmark.WithRendererOptions(
	goldhtml.WithUnsafe(),
	renderer.WithNodeRenderers(util.Prioritized(extension.NewStrikethroughHTMLRenderer(), 500)),
))

var policy = newPolicy()

func newPolicy() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "div", "span", "center", "blockquote", "pre", "code", "h1", "h2", "h3", "h4", "h5", "h6",
		"b", "strong", "i", "em", "u", "s", "del", "ins", "mark", "small", "sub", "sup", "kbd", "samp", "tt", "var",
		"ul", "ol", "li", "dl", "dt", "dd", "details", "summary", "figure", "figcaption",
		"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td")
	p.AllowAttrs("href", "title").OnElements("a")
	p.AllowAttrs("src", "alt", "title").OnElements("img")
	p.AllowAttrs("width", "height").Matching(regexp.MustCompile(`^\d{1,4}%?$`)).OnElements("img")
	p.AllowAttrs("colspan", "rowspan").Matching(regexp.MustCompile(`^\d{1,2}$`)).OnElements("td", "th")
	p.AllowAttrs("align").Matching(regexp.MustCompile(`^(left|center|right)$`)).OnElements("td", "th", "p", "div", "img")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^language-[\w+#.-]{1,40}$`)).OnElements("code")
	p.AllowAttrs("id").Matching(regexp.MustCompile(`^fn(ref\d*)?:\d+$`)).OnElements("sup", "li")
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowRelativeURLs(true)
	return p
}

// Render returns the HTML of a Markdown text. Formulas become <span class="math"> or
// <span class="math display"> around their TeX.
//
// fileURL gives the address of a file that the text names relatively. If it is nil or returns "",
// the picture or link is reduced to its text. A picture on another host becomes a link.
//
// A text past MaxBytes, or nested past what anyone writes, is shown as plain text.
func Render(markdown string, fileURL func(name string) string) template.HTML {
	return render(markdown, fileURL, newHighlighter())
}

// RenderInColour is Render, and also says whether there was time for all the colours of its code.
func RenderInColour(markdown string, fileURL func(name string) string) (rendered template.HTML, whole bool) {
	colours := newHighlighter()
	return render(markdown, fileURL, colours), !colours.hurried
}

func render(markdown string, fileURL func(name string) string, colours *highlighter) template.HTML {
	if len(markdown) > MaxBytes {
		return plain(markdown[:MaxBytes] + "…")
	}
	lifted, formulas := liftFormulas(normalise(markdown))
	if !isTame(lifted) {
		return plain(markdown)
	}
	source := []byte(lifted)
	document := markdownEngine.Parser().Parse(text.NewReader(source))
	var raw bytes.Buffer
	if linkBytes(document) > 4*MaxBytes || markdownEngine.Renderer().Render(&raw, source, document) != nil {
		return plain(markdown)
	}

	// Parsing closes what the text left open, and drops end tags that would close the page's own.
	root := &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div}
	nodes, err := html.ParseFragment(policy.SanitizeReader(&raw), root)
	if err != nil {
		return plain(markdown)
	}
	for _, node := range nodes {
		root.AppendChild(node)
	}
	f := finisher{formulas: formulas, fileURL: fileURL, highlighter: colours}
	f.finish(root, false)
	var out strings.Builder
	for node := range root.ChildNodes() {
		if html.Render(&out, node) != nil {
			return plain(markdown)
		}
	}
	return template.HTML(out.String())
}

func normalise(text string) string {
	text = strings.ToValidUTF8(strings.TrimPrefix(text, "\uFEFF"), "\uFFFD")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD", markStart, "\uFFFD").Replace(text)
}

func plain(text string) template.HTML {
	return template.HTML("<pre>" + html.EscapeString(normalise(text)) + "</pre>")
}

// Files returns the names of the files that a text shows or links.
func Files(markdown string) map[string]bool {
	names := map[string]bool{}
	Render(markdown, func(name string) string {
		names[name] = true
		return ""
	})
	return names
}
