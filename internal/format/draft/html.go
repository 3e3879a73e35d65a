package draft

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
)

var (
	dataPicture = regexp.MustCompile(`^data:image/(png|jpeg|jpg|gif|webp|svg|bmp)[^,]*;base64,`)
	// bracket matches a whole tag or the start of a comment, or else a lone less-than sign.
	bracket = regexp.MustCompile(`<(?:/?[A-Za-z][\w:-]*(?:\s*/?|\s+[\w:-]+\s*=(?:[^<>"]|"[^"]*")*|(?:\s+[a-z]+)+)>|!)?`)
	// tidy drops scripts and the styles that make up most of what an HTML editor saves. It is not
	// what keeps pages safe: markup sanitises every statement when it is shown.
	tidy = bluemonday.UGCPolicy().AllowElements("center", "u", "tt")
)

// HTML returns Markdown that shows an HTML text: one block of HTML with no empty line in it.
// pictures gives the attachment for each address that the package holds a copy of.
func (d *Draft) HTML(source string, pictures map[string]string) string {
	var relinked strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(escapeStrayBrackets(source))); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.StartTagToken && hasClass(token, "katex") {
			token = html.Token{Type: html.TextToken, Data: formulaSource(tokens, token.Data)}
		}
		for i, attribute := range token.Attr {
			if token.Data == "img" && attribute.Key == "src" {
				token.Attr[i].Val = d.pictureAddress(attribute.Val, pictures)
			}
		}
		relinked.WriteString(token.String())
	}
	text := strings.NewReplacer("&#39;", "'", "&#13;", "").Replace(tidy.Sanitize(relinked.String()))
	text = strings.TrimSpace(text)
	if text == "" {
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

// escapeStrayBrackets keeps "1<n<10" from being read as a tag, which would swallow the text after it.
func escapeStrayBrackets(source string) string {
	return bracket.ReplaceAllStringFunc(source, func(match string) string {
		if match == "<" {
			return "&lt;"
		}
		return match
	})
}

func hasClass(token html.Token, class string) bool {
	return slices.Contains(token.Attr, html.Attribute{Key: "class", Val: class})
}

// formulaSource reads past a formula that was pasted as KaTeX had rendered it, and returns its TeX,
// or its text if it no longer holds that.
func formulaSource(tokens *html.Tokenizer, element string) string {
	var text strings.Builder
	tex, inSource := "", false
	for depth := 1; depth > 0 && tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && inSource:
			tex = "$" + token.Data + "$"
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case token.Data == "annotation":
			inSource = token.Type == html.StartTagToken
		case token.Data == element && token.Type == html.StartTagToken:
			// What comes before the visible part is a copy for screen readers.
			depth++
			if hasClass(token, "katex-html") {
				text.Reset()
			}
		case token.Data == element && token.Type == html.EndTagToken:
			depth--
		}
	}
	return cmp.Or(tex, text.String())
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
