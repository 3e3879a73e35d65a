// Package manual renders and searches the manual that is built into the binary. Its text is the project's own, so unlike
// that of package markup it is trusted.
package manual

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"slices"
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
	"podium/internal/text/markup"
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
), markup.JoinUnspacedLines)

// book is the whole manual.
type book struct {
	// pages holds each by its file.
	pages map[string]*Page
	// attachments holds the pictures and examples that pages refer to, by their names under FilesPath.
	attachments map[string][]byte
}

// built is made when the first page is asked for, since on most servers none ever is.
var built = sync.OnceValue(func() *book {
	b := &book{pages: map[string]*Page{}, attachments: map[string][]byte{}}
	err := fs.WalkDir(docs.Files, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(file) != ".md" {
			return err
		}
		source, err := docs.Files.ReadFile(file)
		if err == nil {
			b.pages[file], err = b.render(file, source)
		}
		return err
	})
	if err != nil {
		panic(fmt.Errorf("rendering the manual: %w", err))
	}
	return b
})

var errNoPage = fault.NotFound("topic_not_found", "The manual has no such page.")

// Open returns a page in the reader's language, or else in English.
func Open(topic string, language locale.Language) (*Page, error) {
	for _, folder := range []string{string(language) + "/", "guides/", ""} {
		if page := built().pages[folder+topic+".md"]; page != nil {
			return page, nil
		}
	}
	return nil, errNoPage
}

func (b *book) render(file string, source []byte) (*Page, error) {
	page := &Page{Topic: strings.TrimSuffix(path.Base(file), ".md"), Language: locale.English}
	if language := locale.Language(path.Dir(file)); slices.Contains(locale.Languages(), language) {
		page.Language = language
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
	b.relink(document, file)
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
