// Package latex converts the LaTeX of problem statements, as Kattis and Polygon packages have it,
// to Markdown with formulas. It is no TeX engine: it knows the usual commands, keeps the text of
// the others and names them. It reads no file itself.
package latex

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	// maxDepth bounds groups, environments, macros and inputs within each other.
	maxDepth = 64
	// maxWork bounds the bytes that are scanned, counting each expansion.
	maxWork = 32 << 20
)

// Files gives the converter what a statement refers to.
type Files struct {
	// Text returns the content of a file, given as the statement names it.
	Text func(name string) (text string, found bool)
	// Picture publishes a picture and returns the name under which it did, or "" if it is missing.
	Picture func(name string) string
}

// Result is a converted statement.
type Result struct {
	Title    string
	Markdown string
	// Warnings name what was not converted.
	Warnings []string
}

type converter struct {
	Result
	files     Files
	macros    map[string]macro
	warned    map[string]bool
	footnotes []string
	captions  []string
	// figures numbers the labels of figures and tables.
	figures map[string]int
	depth   int
	work    int
	// literal is set in typewriter text, where dashes and quotes stay as they are typed.
	literal bool
	// unstyled is set in a title, which takes no Markdown.
	unstyled bool
}

var blankLines = regexp.MustCompile(`[ \t]*\n(?:[ \t]*\n)+`)

// Convert converts one statement.
func Convert(source string, files Files) Result {
	c := &converter{files: files, macros: map[string]macro{}, warned: map[string]bool{}}
	source = c.expand(strings.ReplaceAll(source, codeLine, ""))
	if _, body, found := strings.Cut(source, `\begin{document}`); found {
		source, _, _ = strings.Cut(body, `\end{document}`)
	}
	c.figures = numberFigures(source)
	markdown := c.convert(source)
	for _, caption := range c.captions {
		markdown += block("<small>" + caption + "</small>")
	}
	for i, note := range c.footnotes {
		markdown += fmt.Sprintf("\n\n[^%d]: %s", i+1, note)
	}
	markdown = blankLines.ReplaceAllString(markdown, "\n\n")
	c.Markdown = strings.ReplaceAll(strings.TrimSpace(markdown), codeLine, "") + "\n"
	return c.Result
}

func (c *converter) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !c.warned[warning] {
		c.warned[warning] = true
		c.Warnings = append(c.Warnings, warning)
	}
}

// enter accounts for scanning text one level further down. If it agrees, leave must follow.
func (c *converter) enter(text string) bool {
	c.work += len(text) + 256
	if c.work > maxWork || c.depth >= maxDepth {
		c.warn("It nests or expands too far, so part of it is left out.")
		return false
	}
	c.depth++
	return true
}

func (c *converter) leave() { c.depth-- }
