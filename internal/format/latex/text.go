package latex

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	ligatures = [][2]string{{"---", "—"}, {"--", "–"}, {"``", "“"}, {"''", "”"}, {"`", "‘"}, {"<<", "«"}, {">>", "»"}}
	escaper   = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "$", `\$`, "#", `\#`, "|", `\|`, "~", `\~`, "<", `\<`, ">",
		`\>`, "&", `\&`)
	escaped = regexp.MustCompile(`\\([[:punct:]])`)
	// listLike is a line that Markdown would take for a list item or the underline of a heading.
	listLike   = regexp.MustCompile(`^(\d{0,9})([-+=]|[.)])(\s|$|=)`)
	blockStart = regexp.MustCompile(`^(#+|-|>|\d+\.) `)
	// notInKaTeX has what formulas need for KaTeX to take them.
	notInKaTeX = strings.NewReplacer(`\mbox`, `\text`, `\ensuremath`, "", `\xspace`, "", `\t{`, `\texttt{`, `\textsc`, `\text`, `\textsl`,
		`\textit`, "</", "< /")
	labels = regexp.MustCompile(`\\label\{[^}]*\}`)
)

// convert returns the Markdown of expanded source.
func (c *converter) convert(source string) string {
	if !c.enter(source) {
		return ""
	}
	defer c.leave()
	var out strings.Builder
	for s := (&scanner{source}); s.rest != ""; {
		piece := c.piece(s)
		if written := out.String(); piece == " " && (strings.HasSuffix(written, "\n") || strings.HasSuffix(written, " ")) {
			continue
		}
		out.WriteString(piece)
	}
	return out.String()
}

func (c *converter) piece(s *scanner) string {
	switch s.rest[0] {
	case '\\':
		return c.command(s, s.command())
	case '{':
		return c.convert(s.argument())
	case '$':
		if s.accept("$$") {
			return displayFormula(s.until("$$"))
		}
		s.take(1)
		tex, _ := s.upTo("$")
		return inlineFormula(tex)
	case ' ', '\t', '\n':
		return space(s)
	}
	for _, ligature := range ligatures {
		if !c.literal && s.accept(ligature[0]) {
			return ligature[1]
		}
	}
	switch char := s.char(); {
	case char == "}":
		return ""
	case char == "~":
		return "\u00A0"
	case char == "'" && !c.literal:
		return "’"
	case char == "]" && s.accept("("):
		// Escaping the parenthesis with a backslash would start a formula.
		return "]&#40;"
	default:
		return escaper.Replace(char)
	}
}

// space reads white space. Lines within a paragraph are joined, so none can start a list.
func space(s *scanner) string {
	if strings.Count(s.take(len(s.rest)-len(strings.TrimLeft(s.rest, " \t\n"))), "\n") < 2 {
		return " "
	}
	if match := listLike.FindStringSubmatch(s.rest); match != nil {
		s.take(len(match[1]) + 1)
		return "\n\n" + match[1] + map[string]string{"-": `\-`, "+": `\+`, "=": `\=`, ".": `\.`, ")": "&#41;"}[match[2]]
	}
	return "\n\n"
}

func cleanFormula(tex string) string {
	tex = strings.Join(strings.Fields(notInKaTeX.Replace(labels.ReplaceAllString(tex, ""))), " ")
	if trimmed := strings.TrimRight(tex, `\`); (len(tex)-len(trimmed))%2 == 1 {
		tex = tex[:len(tex)-1]
	}
	return tex
}

func inlineFormula(tex string) string {
	switch tex = cleanFormula(tex); {
	case tex == "":
		return ""
	case strings.Contains(tex, "$"):
		return `\(` + tex + `\)`
	}
	return "$" + tex + "$"
}

func displayFormula(tex string) string {
	tex = cleanFormula(tex)
	if tex == "" {
		return ""
	}
	return block("$$" + tex + "$$")
}

func block(markdown string) string { return "\n\n" + strings.TrimSpace(markdown) + "\n\n" }

// line converts source that must fit on one line of Markdown.
func (c *converter) line(source string) string {
	return strings.Join(strings.FieldsFunc(c.convert(source), func(r rune) bool { return r == ' ' || r == '\n' }), " ")
}

// plain converts source for a place that takes no Markdown.
func (c *converter) plain(source string) string {
	defer func(was bool) { c.unstyled = was }(c.unstyled)
	c.unstyled = true
	text := strings.ReplaceAll(c.line(source), "<br>", " ")
	return strings.TrimSpace(html.UnescapeString(escaped.ReplaceAllString(text, "$1")))
}

// styled puts an HTML element around converted source, paragraph by paragraph. It uses Markdown's
// own marks where those are sure to be read as such.
func (c *converter) styled(tag, source string) string {
	if tag == "code" {
		defer func(was bool) { c.literal = was }(c.literal)
		c.literal = true
	}
	paragraphs := strings.Split(c.convert(source), "\n\n")
	for i, paragraph := range paragraphs {
		text := strings.TrimSpace(paragraph)
		if text == "" || c.unstyled || strings.Contains(text, "\n") || len(paragraphs) > 1 && blockStart.MatchString(text) {
			continue
		}
		paragraphs[i] = strings.Replace(paragraph, text, wrap(tag, text), 1)
	}
	return strings.Join(paragraphs, "\n\n")
}

func wrap(tag, text string) string {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	simple := !strings.ContainsAny(text, "*`<$") && isWordChar(first) && isWordChar(last)
	switch bare := escaped.ReplaceAllString(text, ""); {
	case tag == "code" && strings.Contains(bare, "$"):
		// A formula inside <code> would be shown as its source.
		return "<tt>" + text + "</tt>"
	case tag == "code" && !strings.ContainsAny(bare, "*`<&["):
		return codeSpan(escaped.ReplaceAllString(text, "$1"))
	case tag == "strong" && simple:
		return "**" + text + "**"
	case tag == "em" && simple:
		return "*" + text + "*"
	}
	return "<" + tag + ">" + text + "</" + tag + ">"
}

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func codeSpan(text string) string {
	if text == "" || strings.ContainsAny(text, "`|\n") {
		return "<code>" + escaper.Replace(text) + "</code>"
	}
	return "`" + text + "`"
}
