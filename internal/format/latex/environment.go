package latex

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// codeLine starts each line of code until the end, so that empty ones are not squeezed out.
const codeLine = "\x00"

// maxColumns bounds the span of one cell.
const maxColumns = 100

var (
	floatParts  = regexp.MustCompile(`\\begin\{(figure|wrapfigure|table)\*?\}|\\label\{([^}]*)\}`)
	multicolumn = regexp.MustCompile(`\\multicolumn\s*\{(\d+)\}`)
)

// formulaEnvironments gives the environment under which KaTeX shows each in display mode.
var formulaEnvironments = map[string]string{
	"equation":    "",
	"displaymath": "",
	"align":       "aligned",
	"flalign":     "aligned",
	"eqnarray":    "aligned",
	"gather":      "gathered",
	"multline":    "gathered",
}

// boxes only lay out their content. The number is how many arguments they take.
var boxes = map[string]int{
	"center": 0, "flushleft": 0, "flushright": 0, "figure": 0, "table": 0, "small": 0, "footnotesize": 0, "samepage": 0, "CJK": 2,
	"minipage": 1, "subfigure": 1, "multicols": 1, "wrapfigure": 2, "wraptable": 2,
}

// numberFigures gives each label the number of the figure or table that it follows.
func numberFigures(source string) map[string]int {
	numbers, counts, kind := map[string]int{}, map[string]int{}, ""
	for _, match := range floatParts.FindAllStringSubmatch(source, -1) {
		if match[1] != "" {
			kind = strings.TrimPrefix(match[1], "wrap")
			counts[kind]++
		} else if kind != "" {
			numbers[match[2]] = counts[kind]
		}
	}
	return numbers
}

func (c *converter) environment(s *scanner, name string) string {
	if slices.Contains(verbatimEnvironments, name) {
		return verbatimBlock(name, &scanner{s.until(`\end{` + name + "}")})
	}
	content, _ := s.upTo(`\end`)
	s.argument()
	body := &scanner{content}
	name = strings.TrimSuffix(name, "*")
	if inner, found := formulaEnvironments[name]; found {
		if inner != "" {
			content = fmt.Sprintf(`\begin{%s}%s\end{%[1]s}`, inner, strings.ReplaceAll(content, `\nonumber`, ""))
		}
		return displayFormula(content)
	}
	body.option()
	switch name {
	case "math":
		return inlineFormula(content)
	case "itemize", "enumerate", "description", "compactitem", "compactenum", "shortitems", "shortnums":
		return c.list(body.rest, strings.Contains(name, "num"))
	case "tabular", "tabularx", "longtable":
		if name == "tabularx" {
			body.argument()
		}
		body.argument()
		return c.table(body.rest)
	case "quote", "quotation", "verse":
		return block("> " + strings.ReplaceAll(c.tight(body.rest), "\n", "\n> "))
	case "Input", "Output", "Interaction":
		return block("## "+name) + block(c.convert(content))
	case "problem":
		// Polygon gives the title, the two files and the two limits.
		c.Title = c.plain(body.argument())
		for range 4 {
			body.argument()
		}
	case "example":
		// The samples are tests, and are shown after the statement.
		return ""
	case "tikzpicture", "pspicture", "picture":
		c.warn("A drawing in %s is left out; give it as a picture file.", name)
		return ""
	default:
		count, known := boxes[name]
		if !known {
			c.warn("The environment %s is not understood.", name)
		}
		for range count {
			body.argument()
			body.option()
		}
	}
	return block(c.convert(body.rest))
}

// tight converts source to blocks with one empty line between them and none around.
func (c *converter) tight(source string) string {
	return strings.TrimSpace(blankLines.ReplaceAllString(c.convert(source), "\n\n"))
}

func verbatimBlock(name string, body *scanner) string {
	language := ""
	if name != "verbatim" && strings.HasPrefix(body.rest, "[") {
		body.option()
	}
	switch name {
	case "comment":
		return ""
	case "minted":
		language = body.argument()
	}
	return fenced(language, body.rest)
}

func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += fence
	}
	code = strings.TrimLeft(strings.TrimRight(code, " \t\n"), "\n")
	return block(fence + language + strings.ReplaceAll("\n"+code, "\n", "\n"+codeLine) + "\n" + fence)
}

func (c *converter) list(content string, numbered bool) string {
	var items []string
	for i, source := range split(content, `\item`)[1:] {
		marker, item := "- ", &scanner{source}
		if numbered {
			marker = strconv.Itoa(i+1) + ". "
		}
		text := ""
		if label, found := item.option(); found {
			text = c.styled("strong", label) + " "
		}
		text += c.tight(item.rest)
		items = append(items, marker+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(marker))))
	}
	return block(strings.Join(items, "\n"))
}

// table makes the first row the header, which Markdown cannot do without.
func (c *converter) table(content string) string {
	var rows [][]string
	width := 0
	for _, source := range split(content, `\\`, `\tabularnewline`) {
		row := &scanner{source}
		if strings.HasPrefix(source, "[") {
			row.option()
		}
		var cells []string
		for _, cell := range split(row.rest, "&") {
			cells = append(cells, c.line(cell))
			if match := multicolumn.FindStringSubmatch(cell); match != nil {
				span, _ := strconv.Atoi(match[1])
				cells = append(cells, make([]string, min(max(span, 1), maxColumns)-1)...)
			}
		}
		if len(cells) > 1 || cells[0] != "" {
			rows, width = append(rows, cells), max(width, len(cells))
		}
	}
	var table strings.Builder
	for i, cells := range rows {
		if i == 0 {
			cells = append(cells, make([]string, width-len(cells))...)
		}
		table.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", width) + "|\n")
		}
	}
	return block(table.String())
}
