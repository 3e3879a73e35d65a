package draft

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
)

var (
	dataPicture = regexp.MustCompile(`^data:image/(png|jpeg|jpg|gif|webp|svg|bmp)[^,]*;base64,`)
	// tidy drops scripts and the styles that make up most of what an HTML editor saves. It is not
	// what keeps pages safe: markup sanitises every statement when it is shown.
	tidy = bluemonday.UGCPolicy().AllowElements("center", "u", "tt")
)

// HTML returns Markdown that shows an HTML text: one block of HTML with no empty line in it.
// pictures gives the attachment for each address that the package holds a copy of.
func (d *Draft) HTML(source string, pictures map[string]string) string {
	var relinked strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(source)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		for i, attribute := range token.Attr {
			if token.Data == "img" && attribute.Key == "src" {
				token.Attr[i].Val = d.pictureAddress(attribute.Val, pictures)
			}
		}
		relinked.WriteString(token.String())
	}
	text := strings.NewReplacer("&#39;", "'", "&#13;", "").Replace(tidy.Sanitize(relinked.String()))
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	var block strings.Builder
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			line = "&#10;"
		}
		block.WriteString(line)
	}
	return "<div>" + block.String() + "</div>\n"
}

func (d *Draft) pictureAddress(address string, pictures map[string]string) string {
	if name, found := pictures[address]; found {
		return (&url.URL{Path: name}).String()
	}
	if match := dataPicture.FindStringSubmatch(address); match != nil {
		return d.AttachBase64(fmt.Sprintf("picture-%d.%s", len(d.Attachments)+1, match[1]), address[len(match[0]):])
	}
	if strings.Contains(address, "//") || strings.HasPrefix(address, "/") {
		d.Warn("The picture %.200s is not in the package, and is not shown.", address)
	}
	return address
}

// AttachBase64 publishes encoded content, and returns its name, or "" if it cannot be decoded.
func (d *Draft) AttachBase64(name, encoded string) string {
	content, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(encoded), ""), "="))
	if err != nil || len(content) == 0 {
		d.Warn("The picture %s is damaged, and is not shown.", name)
		return ""
	}
	return d.Attach(name, d.Put(content))
}
