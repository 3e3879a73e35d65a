// Package manual renders and searches the manual that is built into the binary. Its text is the project's own, so unlike
// that of package markup it is trusted.
package manual

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"podium/docs"
	"podium/internal/text/fault"
	"podium/internal/text/locale"
)

// Root is the address of the manual's first page, whose topic is Contents.
const (
	Root     = "/help"
	Contents = "README"
)

// Page is one file of the manual.
type Page struct {
	Topic, Title string
	Language     locale.Language
	HTML         template.HTML
	Sections     []Section
}

// Section is the text under one heading.
type Section struct{ Anchor, Title, text string }

// Address returns where the site serves a place in the manual, which is written as "judging.md#results".
func Address(place string) string {
	file, anchor, anchored := strings.Cut(place, "#")
	address := Root + "/" + strings.TrimSuffix(path.Base(file), ".md")
	if path.Base(file) == Contents+".md" {
		address = Root
	}
	if anchored {
		address += "#" + anchor
	}
	return address
}

var engine = goldmark.New(goldmark.WithExtensions(
	extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	extension.NewCJK(extension.WithEastAsianLineBreaks(extension.EastAsianLineBreaksCSS3Draft)),
))

// pages holds each page by its file. They are rendered when the first is asked for, since most servers never are.
var pages = sync.OnceValue(func() map[string]*Page {
	rendered := map[string]*Page{}
	err := fs.WalkDir(docs.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := docs.Files.ReadFile(file)
		if err == nil {
			rendered[file], err = render(file, source)
		}
		return err
	})
	if err != nil {
		panic(fmt.Errorf("rendering the manual: %w", err))
	}
	return rendered
})

// Open returns a page in the reader's language, or else in English.
func Open(topic string, language locale.Language) (*Page, error) {
	for _, file := range []string{string(language) + "/" + topic + ".md", topic + ".md"} {
		if page := pages()[file]; page != nil {
			return page, nil
		}
	}
	return nil, fault.NotFound("topic_not_found", "The manual has no such page.")
}

func render(file string, source []byte) (*Page, error) {
	page := &Page{Topic: strings.TrimSuffix(path.Base(file), ".md"), Language: locale.English}
	if folder := path.Dir(file); folder != "." {
		page.Language = locale.Language(folder)
	}
	document := engine.Parser().Parse(text.NewReader(source))
	for block := document.FirstChild(); block != nil; block = block.NextSibling() {
		if words := wordsOf(block, source); block.Kind() == ast.KindHeading {
			page.Sections = append(page.Sections, Section{Anchor: anchorOf(words), Title: words})
			block.SetAttributeString("id", anchorOf(words))
		} else if last := len(page.Sections) - 1; last >= 0 {
			page.Sections[last].text += words + " "
		}
	}
	if len(page.Sections) == 0 {
		return nil, fmt.Errorf("%s has no title", file)
	}
	page.Title = page.Sections[0].Title
	for _, link := range linksOf(document) {
		relink(link, file)
	}
	var html bytes.Buffer
	err := engine.Renderer().Render(&html, source, document)
	// A table or a listing that is wider than a phone scrolls, and so must be reachable by keyboard.
	page.HTML = template.HTML(strings.NewReplacer("<table>", `<table tabindex="0">`, "<pre>", `<pre tabindex="0">`).Replace(html.String()))
	return page, err
}

// anchorOf is GitHub's rule, so that one link works there and here.
func anchorOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func descend(node ast.Node, visit func(ast.Node)) {
	visit(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		descend(child, visit)
	}
}

func wordsOf(block ast.Node, source []byte) string {
	var words []byte
	descend(block, func(node ast.Node) {
		if node.Type() == ast.TypeBlock {
			words = append(words, ' ')
		}
		if piece, isText := node.(*ast.Text); isText {
			words = append(words, piece.Value(source)...)
			if piece.SoftLineBreak() {
				words = append(words, ' ')
			}
		} else if node.IsRaw() {
			words = append(words, node.Lines().Value(source)...)
		}
	})
	return strings.Join(strings.Fields(string(words)), " ")
}

func linksOf(document ast.Node) (links []*ast.Link) {
	descend(document, func(node ast.Node) {
		if link, isLink := node.(*ast.Link); isLink {
			links = append(links, link)
		}
	})
	return links
}

// relink leads a link between files to the page. One into the source, which the binary does not hold, becomes its text.
func relink(link *ast.Link, from string) {
	place := string(link.Destination)
	file, _, _ := strings.Cut(place, "#")
	if file == "" || strings.Contains(file, "://") {
		return
	}
	if _, err := fs.Stat(docs.Files, path.Join(path.Dir(from), file)); err == nil {
		link.Destination = []byte(Address(place))
		return
	}
	for link.HasChildren() {
		link.Parent().InsertBefore(link.Parent(), link, link.FirstChild())
	}
	link.Parent().RemoveChild(link.Parent(), link)
}
