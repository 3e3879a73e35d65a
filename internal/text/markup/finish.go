package markup

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// finisher adds to sanitised HTML what users may not write themselves.
type finisher struct {
	formulas    map[string]formula
	fileURL     func(name string) string
	highlighter *highlighter
}

func (f finisher) finish(parent *html.Node, inCode bool) {
	for _, node := range slices.Collect(parent.ChildNodes()) {
		if node.Type == html.TextNode {
			f.placeFormulas(node, inCode)
			continue
		}
		for i := range node.Attr {
			node.Attr[i].Val = f.restore(node.Attr[i].Val)
		}
		f.finish(node, inCode || node.DataAtom == atom.Code || node.DataAtom == atom.Pre)
		switch node.DataAtom {
		case atom.A:
			f.finishLink(node)
		case atom.Img:
			f.finishPicture(node)
		case atom.Pre:
			f.finishCode(node)
		}
	}
}

// take gives out each formula once, since a mark can be forged with character references.
func (f finisher) take(mark string) formula {
	taken := f.formulas[mark]
	delete(f.formulas, mark)
	return taken
}

// restore puts formulas back as they were written.
func (f finisher) restore(text string) string {
	return markPattern.ReplaceAllStringFunc(text, func(mark string) string { return f.take(mark).written })
}

func (f finisher) placeFormulas(node *html.Node, inCode bool) {
	if inCode {
		node.Data = f.restore(node.Data)
		return
	}
	done := 0
	for _, span := range markPattern.FindAllStringIndex(node.Data, -1) {
		node.Parent.InsertBefore(textNode(node.Data[done:span[0]]), node)
		node.Parent.InsertBefore(formulaNode(f.take(node.Data[span[0]:span[1]])), node)
		done = span[1]
	}
	node.Data = node.Data[done:]
}

func formulaNode(of formula) *html.Node {
	span := &html.Node{Type: html.ElementNode, Data: "span", Attr: []html.Attribute{{Key: "class", Val: "math"}}}
	if of.display {
		span.Attr[0].Val = "math display"
	}
	span.AppendChild(textNode(of.tex))
	return span
}

// resolve returns where an address leads, or "" if nowhere, and whether that is off this site.
func (f finisher) resolve(address string) (target string, foreign bool) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || address == "" || strings.Contains(address, `\`):
		return "", false
	case parsed.Scheme != "" || strings.HasPrefix(address, "//"):
		return address, true
	case address[0] == '/' || address[0] == '#':
		return address, false
	}
	name := path.Clean(parsed.Path)
	if f.fileURL == nil || name == "." || name == ".." || strings.HasPrefix(name, "../") {
		return "", false
	}
	return f.fileURL(name), false
}

func (f finisher) finishLink(link *html.Node) {
	target, foreign := f.resolve(takeAttribute(link, "href"))
	if target != "" {
		link.Attr = append(link.Attr, html.Attribute{Key: "href", Val: target})
	}
	if foreign {
		link.Attr = append(link.Attr, html.Attribute{Key: "rel", Val: "nofollow noreferrer"})
	}
}

func (f finisher) finishPicture(picture *html.Node) {
	address := takeAttribute(picture, "src")
	target, foreign := f.resolve(address)
	if target != "" && !foreign {
		picture.Attr = append(picture.Attr, html.Attribute{Key: "src", Val: target})
		return
	}
	replacement := textNode(cmp.Or(takeAttribute(picture, "alt"), address))
	if foreign && picture.Parent.DataAtom != atom.A {
		link := &html.Node{Type: html.ElementNode, Data: "a", Attr: []html.Attribute{{Key: "href", Val: target}}}
		link.AppendChild(replacement)
		f.finishLink(link)
		replacement = link
	}
	replace(picture, replacement)
}

func (f finisher) finishCode(block *html.Node) {
	code := block.FirstChild
	if code == nil || code.DataAtom != atom.Code || code.NextSibling != nil {
		return
	}
	language := strings.TrimPrefix(takeAttribute(code, "class"), "language-")
	if language == "" || code.FirstChild == nil || code.FirstChild.Type != html.TextNode || code.FirstChild.NextSibling != nil {
		return
	}
	if language == "math" {
		replace(block, formulaNode(formula{tex: strings.TrimSpace(code.FirstChild.Data), display: true}))
		return
	}
	replace(block, &html.Node{Type: html.RawNode, Data: string(f.highlighter.highlight(code.FirstChild.Data, language, blockFormatter))})
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func replace(old, with *html.Node) {
	old.Parent.InsertBefore(with, old)
	old.Parent.RemoveChild(old)
}

// takeAttribute removes every attribute of that name, and returns the last one's value.
func takeAttribute(node *html.Node, key string) (value string) {
	node.Attr = slices.DeleteFunc(node.Attr, func(attribute html.Attribute) bool {
		if attribute.Key == key {
			value = attribute.Val
		}
		return attribute.Key == key
	})
	return value
}
