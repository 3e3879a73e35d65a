package manual

import (
	"io/fs"
	"path"
	"strings"

	"github.com/yuin/goldmark/ast"

	"podium/docs"
	"podium/examples"
)

// FilesPath is where the site serves the manual's pictures, and the examples that its guides use.
const FilesPath = Root + "/files/"

// Attachment returns a picture or an example that a page refers to.
func Attachment(name string) ([]byte, error) {
	if content, found := built().attachments[name]; found {
		return content, nil
	}
	return nil, errNoPage
}

// destinationsOf returns each link and picture with where it leads.
func destinationsOf(document ast.Node) map[ast.Node]*[]byte {
	found := map[ast.Node]*[]byte{}
	descend(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.Link:
			found[node] = &node.Destination
		case *ast.Image:
			found[node] = &node.Destination
		}
	})
	return found
}

// relink turns references between files into addresses of the site. One into the source, which the binary does not hold,
// becomes its text.
func (b *book) relink(document ast.Node, from string) {
	for node, destination := range destinationsOf(document) {
		if address := b.addressOf(string(*destination), from); address != "" {
			*destination = []byte(address)
			// On a phone a picture is too small to read, so it leads to itself.
			if node.Kind() == ast.KindImage {
				link := ast.NewLink()
				link.Destination = *destination
				node.Parent().ReplaceChild(node.Parent(), node, link)
				link.AppendChild(link, node)
			}
			continue
		}
		for node.HasChildren() {
			node.Parent().InsertBefore(node.Parent(), node, node.FirstChild())
		}
		node.Parent().RemoveChild(node.Parent(), node)
	}
}

// addressOf returns "" for what the binary does not hold. An example that is a folder is served as a zip.
func (b *book) addressOf(place, from string) string {
	file, _, _ := strings.Cut(place, "#")
	if file == "" || strings.Contains(file, "://") {
		return place
	}
	name := path.Join(path.Dir(from), file)
	content, err := docs.Files.ReadFile(name)
	if err == nil && path.Ext(name) == ".md" {
		return Address(place)
	}
	if example, isExample := strings.CutPrefix(name, "../examples/"); isExample {
		name = "examples/" + example
		if content, err = fs.ReadFile(examples.Files, example); err != nil {
			name += ".zip"
			content, err = examples.Zip(example)
		}
	}
	if err != nil {
		return ""
	}
	b.attachments[name] = content
	return FilesPath + name
}
