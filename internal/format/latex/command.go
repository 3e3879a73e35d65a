package latex

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

func (c *converter) command(s *scanner, name string) string {
	if name == "verb" {
		s.accept("*")
		return codeSpan(s.until(s.char()))
	}
	if name != "" && isLetter(name[0]) {
		s.skipSpace()
	}
	if symbol, found := symbols[name]; found {
		return symbol
	}
	if mark, found := accents[name]; found {
		return c.accent(name, mark, s.argument())
	}
	if tag, found := styles[name]; found {
		return c.styled(tag, s.argument())
	}
	if tag, found := switches[name]; found {
		return c.styled(tag, s.take(len(s.rest)))
	}
	if heading, found := headings[name]; found {
		return block("## " + heading)
	}
	if count, found := layout[name]; found {
		if count > 0 || strings.HasPrefix(name, "subf") || name == "makebox" {
			s.accept("*")
			s.option()
		}
		for range count {
			s.argument()
		}
		return ""
	}
	return c.structure(s, name)
}

func (c *converter) accent(name, mark, argument string) string {
	letter := strings.NewReplacer("ı", "i", "ȷ", "j").Replace(c.convert(argument))
	if letter == "" {
		return escaper.Replace(name)
	}
	return norm.NFC.String(letter + mark)
}

// structure converts the commands that need code of their own.
func (c *converter) structure(s *scanner, name string) string {
	switch name {
	case "begin":
		return c.environment(s, s.argument())
	case "(":
		return inlineFormula(s.until(`\)`))
	case "[":
		return displayFormula(s.until(`\]`))
	case "ensuremath":
		return inlineFormula(s.argument())
	case `\`, "newline", "linebreak":
		return lineBreak(s)
	case "problemname":
		c.Title = c.plain(s.argument())
		return ""
	case "section", "subsection", "subsubsection", "paragraph":
		s.accept("*")
		s.option()
		level := map[string]int{"section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 4}[name]
		return block(strings.Repeat("#", level) + " " + c.line(s.argument()))
	case "href", "url":
		return c.link(s, name == "href")
	case "footnote":
		note := c.line(s.argument())
		c.footnotes = append(c.footnotes, note)
		return fmt.Sprintf("[^%d]", len(c.footnotes))
	case "ref", "autoref", "cref", "Cref", "eqref":
		return c.reference(s.argument())
	case "caption":
		s.option()
		return block(c.styled("em", strings.TrimSpace(s.argument())))
	case "epigraph":
		return block("> " + c.line(s.argument()) + "\n>\n> — " + c.line(s.argument()))
	case "includegraphics":
		s.accept("*")
		options, _ := s.option()
		return c.picture(s.argument(), widthOf(options))
	case "illustration":
		return c.illustration(s)
	case "displaysample":
		return c.sample(s.argument())
	case "verbatiminput", "lstinputlisting":
		s.option()
		return c.listing(s.argument())
	}
	c.warn(`The command \%s is not understood.`, name)
	return ""
}

func lineBreak(s *scanner) string {
	s.accept("*")
	if strings.HasPrefix(s.rest, "[") {
		s.option()
	}
	s.skipSpace()
	if s.rest == "" || s.rest[0] == '\n' {
		return ""
	}
	return "<br>"
}

func (c *converter) link(s *scanner, hasText bool) string {
	address := escaped.ReplaceAllString(strings.TrimSpace(s.argument()), "$1")
	text := escaper.Replace(address)
	if hasText {
		text = c.line(s.argument())
	}
	return "[" + text + "](" + strings.NewReplacer(" ", "%20", "\n", "", "(", "%28", ")", "%29").Replace(address) + ")"
}

func (c *converter) reference(label string) string {
	number, found := c.figures[label]
	if !found {
		c.warn("The reference to %s is not resolved.", label)
		return "?"
	}
	return strconv.Itoa(number)
}

// widthOf returns the width attribute for the options of \includegraphics.
func widthOf(options string) string {
	for option := range strings.SplitSeq(strings.ReplaceAll(options, " ", ""), ",") {
		length, found := strings.CutPrefix(option, "width=")
		if !found {
			continue
		}
		unit := strings.TrimLeft(length, "0123456789.")
		number, err := strconv.ParseFloat(strings.TrimSuffix(length, unit), 64)
		if err != nil {
			number = 1
		}
		if pixels, known := map[string]float64{"cm": 37.8, "mm": 3.78, "in": 96, "pt": 1.33, "px": 1, "em": 16}[unit]; known {
			return fmt.Sprintf(` width="%.0f"`, number*pixels)
		}
		return fmt.Sprintf(` width="%.0f%%"`, min(number, 1)*100)
	}
	return ""
}

// picture returns HTML, since Markdown has no way to give a width.
func (c *converter) picture(name, attributes string) string {
	published := c.files.Picture(strings.TrimSpace(name))
	if published == "" {
		c.warn("The picture %s is missing.", name)
		return ""
	}
	address := html.EscapeString((&url.URL{Path: published}).String())
	switch strings.ToLower(path.Ext(published)) {
	case ".pdf", ".eps", ".ps", ".mps":
		c.warn("Browsers cannot show %s inline, so it is linked; a PNG or SVG of the same name would be shown.", published)
		return `<a href="` + address + `">` + html.EscapeString(published) + "</a>"
	}
	return `<img src="` + address + `" alt=""` + attributes + ">"
}

// illustration floats a picture to the right. Its caption, mostly a credit, goes to the end.
func (c *converter) illustration(s *scanner) string {
	width, name, caption := s.argument(), s.argument(), c.line(s.argument())
	picture := c.picture(name, widthOf("width="+width)+` align="right"`)
	if picture != "" && strings.TrimSpace(caption) != "" {
		c.captions = append(c.captions, caption)
	}
	return block(picture)
}

func (c *converter) sample(base string) string {
	return c.listing(base+".in") + c.listing(base+".ans")
}

func (c *converter) listing(name string) string {
	if !c.enter("") {
		return ""
	}
	defer c.leave()
	text, found := c.files.Text(name)
	c.work += len(text)
	if !found {
		c.warn("The file %s is missing.", name)
		return ""
	}
	return fenced("", text)
}
